import { z } from 'zod';
import type { CrdDefinition, KubeObject } from '../../kube';
import type { QueuedObjects } from '../queued/types';
import { APP_WRAPPERS } from './names';
import { wrapperSpecSchema, type AppWrapperSpec } from './specSchema';
import { wrapperStatusSchema, type AppWrapperStatus } from './statusSchema';

export interface AppWrapper extends KubeObject {
  spec: AppWrapperSpec;
  status?: AppWrapperStatus;
  /** Only from `asWrapper`. Such a wrapper is never stored. */
  queued?: QueuedObjects;
}

const WAS_DEPLOYED =
  'has(oldSelf.status) && has(oldSelf.status.mcad) && has(oldSelf.status.mcad.items)';

function unchanged(field: string, part = ''): string {
  const [now, before] = [`self.spec.${field}`, `oldSelf.spec.${field}`];
  return `has(${now}) == has(${before}) && (!has(${now}) || ${now}${part} == ${before}${part})`;
}

// The rules run at every write of a status too. Each step into the status costs the API server a
// copy of that part of the schema, so they look into it only once the spec has changed.
const frozenWhileDeployed = (rule: string) => ({
  rule: `!has(oldSelf.status) || (${rule}) || !(${WAS_DEPLOYED})`,
  message:
    'the items cannot change while they are deployed: delete the wrapper and submit it again, or, if it has not finished, set spec.suspend and wait until its items are gone',
});

const HOLDS_CAPACITY = `${WAS_DEPLOYED} && oldSelf.status.mcad.phase in ['Creating', 'Running', 'Resetting']`;

const limitOf = (version: string) =>
  `${version}.spec.?schedulingSpec.?dispatchDuration.?limit.orValue(0)`;

/** The admission policy does the same for v1beta2, whose annotation a CRD's rule cannot see. */
const limitStays = {
  rule: `${limitOf('oldSelf')} <= 0 || (${limitOf('self')} > 0 && ${limitOf('self')} <= ${limitOf('oldSelf')}) || !(${HOLDS_CAPACITY})`,
  message:
    'dispatchDuration.limit cannot be raised or removed after admission, since others are promised its resources by it: set spec.suspend, wait until its items are gone, and then change it',
};

const validations = [
  {
    rule: 'has(self.spec.resources) != has(self.spec.components)',
    message:
      'give exactly one of spec.resources (v1beta1) and spec.components (v1beta2)',
  },
  { rule: unchanged('managedBy'), message: 'spec.managedBy cannot change' },
  frozenWhileDeployed(
    `has(self.spec.resources) == has(oldSelf.spec.resources) && (!has(self.spec.resources) || (${unchanged(
      'resources.GenericItems',
    )}))`,
  ),
  frozenWhileDeployed(unchanged('components', '.map(c, c.template)')),
  frozenWhileDeployed(unchanged('components', '.map(c, c.?podSets)')),
  limitStays,
];

/** What a field selector may name, so that a reader need not list a long queue. */
export const WRAPPER_FIELDS = {
  phase: 'status.mcad.phase',
  trouble: 'status.mcad.trouble.reason',
  firstSeen: 'status.controllerfirsttimestamp',
};

/** One CRD serves both versions with one schema, so that neither needs converting. */
export const APP_WRAPPER_CRD: CrdDefinition = {
  type: APP_WRAPPERS,
  alsoServed: ['v1beta2'],
  shortNames: ['aw'],
  statusSubresource: true,
  selectable: Object.values(WRAPPER_FIELDS),
  schema: z
    .object({ spec: wrapperSpecSchema, status: wrapperStatusSchema.optional() })
    .meta({
      description:
        'A whole job: objects that are created together, once there is capacity for all their pods.',
      'x-kubernetes-validations': validations,
    }),
  // kubectl lists both dialects through one version, so both get the same columns.
  columns: [
    { name: 'Status', type: 'string', jsonPath: ".status['state','phase']" },
    {
      name: 'Reason',
      type: 'string',
      jsonPath: ".status.mcad['waiting','ending'].reason",
    },
    { name: 'Priority', type: 'integer', jsonPath: '.status.systempriority' },
    { name: 'Running', type: 'integer', jsonPath: '.status.running' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    {
      name: 'Member',
      type: 'string',
      jsonPath: '.status.mcad.placement.member',
      priority: 1,
    },
    {
      name: 'Message',
      type: 'string',
      jsonPath: '.status.message',
      priority: 1,
    },
  ],
};
