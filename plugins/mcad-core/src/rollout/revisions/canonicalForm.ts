// Two templates are one revision when they differ only in what a Go client or the server's defaults
// add or drop. The lists name what is known to mean nothing. Anything else counts as a change:
// a needless roll-out does less harm than a missed one.
import {
  isRecord,
  memoizeByObject,
  parseQuantity,
  type PodTemplateSpec,
} from '../../kube';
import { md5Hex } from './naming';
import { isFixedDefault, withoutDerivedDefaults } from './serverDefaults';

const words = (text: string) => new Set(text.trim().split(/\s+/));

const STRING_MAPS = words(
  'labels annotations nodeSelector matchLabels volumeAttributes options',
);
const QUANTITY_MAPS = words('requests limits overhead');
const QUANTITIES = words('sizeLimit divisor');
const NOTHING_WHEN_EMPTY = words(`
  metadata resources securityContext capabilities lifecycle
  affinity nodeAffinity podAffinity podAntiAffinity`);
const NOTHING_WHEN_ZERO = words(`
  hostNetwork hostPID hostIPC readOnly stdin stdinOnce tty hostPort divisor
  initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold`);

const isDataMap = (field: string) =>
  STRING_MAPS.has(field) || QUANTITY_MAPS.has(field);

function meansNothing(parent: string, field: string, value: unknown): boolean {
  if (value === null || value === undefined) return true;
  if (isDataMap(parent)) return false;
  if (Array.isArray(value)) return value.length === 0;
  if (isRecord(value)) {
    const isOptional = NOTHING_WHEN_EMPTY.has(field) || isDataMap(field);
    return isOptional && Object.keys(value).length === 0;
  }
  // An empty class asks for no class, and an absent one for the default.
  if (value === '') return field !== 'storageClassName';
  const isZero = NOTHING_WHEN_ZERO.has(field) && Number(value) === 0;
  return isZero || isFixedDefault(parent, field, value);
}

type Spelling = (quantity: string) => unknown;

function normalize(
  parent: string,
  field: string,
  value: unknown,
  spell: Spelling,
): unknown {
  if (Array.isArray(value)) {
    return value.map(each => normalize(parent, field, each, spell));
  }
  if (isRecord(value)) {
    return Object.fromEntries(
      Object.keys(value)
        .sort()
        .map(key => [key, normalize(field, key, value[key], spell)] as const)
        .filter(([key, each]) => !meansNothing(field, key, each)),
    );
  }
  if (value === null || value === undefined) return value;
  const isQuantity =
    QUANTITY_MAPS.has(parent) || (QUANTITIES.has(field) && !isDataMap(parent));
  return isQuantity ? spell(String(value)) : value;
}

const byValue: Spelling = text => parseQuantity(text)?.toString() ?? text;

/** A text that is the same for all spellings of a part of a pod. */
export function canonicalForm(part: object): string {
  return JSON.stringify(normalize('', '', part, byValue));
}

function plain(template: PodTemplateSpec): object {
  return {
    ...template,
    metadata: { ...template.metadata, name: undefined },
    spec: withoutDerivedDefaults(template.spec),
  };
}

/** A text that is the same for all templates of one revision. */
export function canonicalTemplate(template: PodTemplateSpec): string {
  return canonicalForm(plain(template));
}

/** Names a template on a pod, whichever replica set or cluster it came from. */
export const templateDigest = memoizeByObject((template: PodTemplateSpec) =>
  md5Hex(canonicalTemplate(template)),
);

/** A template for people to compare: in order, without what means nothing, its quantities as written. */
export function tidyTemplate(template: PodTemplateSpec): PodTemplateSpec {
  return normalize('', '', plain(template), text => text) as PodTemplateSpec;
}
