import type { z } from 'zod';
import {
  isRecord,
  parseQuantity,
  type Container,
  type LabelSelector,
  type ResourceRequirements,
} from '../../kube';
import { LONGEST_NAME } from './kinds';
import { daemonSetSpecSchema, settingSpecSchema } from './specSchemas';
import { waveProblems } from './waveProblems';

/** What is wrong with one field of a manifest. */
export interface RolloutProblem {
  /** Such as `spec.strategy.canary.duration`. */
  field: string;
  message: string;
}

/** A spec with its defaults, or all that is wrong with it. */
export interface Checked<Spec> {
  spec?: Spec;
  problems: RolloutProblem[];
}

const LABEL_NAME = '[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?';
export const LABEL_KEY = new RegExp(
  `^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?${LABEL_NAME}$`,
);
export const LABEL_VALUE = new RegExp(`^(${LABEL_NAME})?$`);

/** The API server drops a null field, so a manifest may hold one anywhere. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, each]) => each !== null)
      .map(([key, each]) => [key, withoutNulls(each)]),
  );
}

function check<Schema extends z.ZodType>(
  schema: Schema,
  spec: unknown,
  furtherProblems: (parsed: z.output<Schema>) => RolloutProblem[],
): Checked<z.output<Schema>> {
  const parsed = schema.safeParse(withoutNulls(spec));
  const problems = parsed.success
    ? furtherProblems(parsed.data)
    : parsed.error.issues.map(({ path, message }) => ({
        field: path.reduce<string>(
          (field, step) =>
            typeof step === 'number'
              ? `${field}[${step}]`
              : `${field}.${String(step)}`,
          'spec',
        ),
        message,
      }));
  return { spec: problems.length ? undefined : parsed.data, problems };
}

function selectorProblems(
  field: string,
  { matchLabels = {}, matchExpressions = [] }: LabelSelector = {},
): RolloutProblem[] {
  const keys = [
    ...Object.keys(matchLabels),
    ...matchExpressions.map(e => e.key),
  ];
  const values = [
    ...Object.values(matchLabels),
    ...matchExpressions.flatMap(each => each.values ?? []),
  ];
  return [
    ...keys
      .filter(key => !LABEL_KEY.test(key))
      .map(key => `"${key}" is not a label key`),
    ...values
      .filter(value => !LABEL_VALUE.test(value))
      .map(value => `"${value}" is not a label value`),
  ].map(message => ({ field, message }));
}

/** The requests and limits that are not amounts. */
export function quantityProblems(
  field: string,
  resources: ResourceRequirements = {},
): RolloutProblem[] {
  return (['requests', 'limits'] as const).flatMap(list =>
    Object.entries(resources[list] ?? {})
      .filter(([, quantity]) => (parseQuantity(quantity) ?? -1n) < 0n)
      .map(([name]) => ({
        field: `${field}.${list}.${name}`,
        message: 'must be a quantity such as 500m or 2Gi',
      })),
  );
}

function containerProblems(field: string, containers: Container[] = []) {
  return containers.flatMap(({ resources }, index) =>
    quantityProblems(`${field}[${index}].resources`, resources),
  );
}

/** What it takes to check a manifest, stored or not. */
export interface Unchecked {
  metadata?: { name?: string };
  spec?: unknown;
}

/** Completes an ExtendedDaemonSet's spec, or says what is wrong with it. */
export function checkDaemonSet({ metadata, spec }: Unchecked) {
  const tooLong = {
    field: 'metadata.name',
    message: `must be at most ${LONGEST_NAME} characters`,
  };
  const mayEnd = {
    field: 'spec.template.spec.restartPolicy',
    message: 'must be Always',
  };
  return check(
    daemonSetSpecSchema,
    spec,
    ({ selector, strategy, template }) => [
      ...((metadata?.name ?? '').length > LONGEST_NAME ? [tooLong] : []),
      ...((template.spec.restartPolicy || 'Always') === 'Always'
        ? []
        : [mayEnd]),
      ...selectorProblems('spec.selector', selector),
      ...selectorProblems(
        'spec.strategy.busyNodes.podSelector',
        strategy.busyNodes?.podSelector,
      ),
      ...selectorProblems(
        'spec.strategy.canary.nodeSelector',
        strategy.canary?.nodeSelector,
      ),
      ...(strategy.canary?.waves ?? []).flatMap((wave, index) =>
        selectorProblems(
          `spec.strategy.canary.waves[${index}].nodeSelector`,
          wave.nodeSelector,
        ),
      ),
      ...waveProblems(strategy.canary),
      ...selectorProblems('spec.template.metadata.labels', {
        matchLabels: template.metadata?.labels,
      }),
      ...(['containers', 'initContainers'] as const).flatMap(list =>
        containerProblems(`spec.template.spec.${list}`, template.spec[list]),
      ),
    ],
  );
}

/** All that is wrong with an ExtendedDaemonSet, whether or not the CRD can tell. */
export function validateRollout(manifest: Unchecked): RolloutProblem[] {
  return checkDaemonSet(manifest).problems;
}

/** All that is wrong with a Setting by itself. */
export function validateRolloutSetting({ spec }: Unchecked): RolloutProblem[] {
  return check(settingSpecSchema, spec, ({ nodeSelector, containers }) => [
    ...selectorProblems('spec.nodeSelector', nodeSelector),
    ...containerProblems('spec.containers', containers),
  ]).problems;
}

/** The first few problems in one line, for a status. */
export function describeProblems(problems: RolloutProblem[]): string {
  return problems
    .slice(0, 5)
    .map(({ field, message }) => `${field}: ${message}`)
    .join('; ');
}
