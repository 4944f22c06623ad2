import { z } from 'zod';
import { parseDuration, replaceWith } from '../../kube';

const GO_DURATION =
  /^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$/;
const LONGEST_GO_DURATION = 2 ** 63 / 1e6;

/** One of a CRD's rules in CEL. */
export interface CelRule {
  rule: string;
  message: string;
  fieldPath?: string;
}

/** The keyword that adds CEL rules to a schema. */
export function celRules(...rules: CelRule[]) {
  return { 'x-kubernetes-validations': rules };
}

/** The keywords that make a list a map by one field. */
export function keyedBy(field: string) {
  return {
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': [field],
  };
}

/** Strings, each at most once. */
export const stringSet = z
  .array(z.string())
  .meta({ 'x-kubernetes-list-type': 'set' });

/** A Go duration that is not negative, or one above zero. */
export function duration(bound: '>=' | '>' = '>=') {
  const message = `must be a duration${
    bound === '>' ? ' above zero' : ''
  }, such as 90s or 10m`;
  const isInRange = (text: string) => {
    const length = parseDuration(text) ?? NaN;
    return length < LONGEST_GO_DURATION && (bound === '>=' || length > 0);
  };
  return z
    .string(message)
    .max(64)
    .regex(GO_DURATION, { error: message, abort: true })
    .refine(isInRange, message)
    .meta(
      celRules({ rule: `duration(self) ${bound} duration('0s')`, message }),
    );
}

/** A whole number from `least` up, or a percentage. In a list, a rule that matches text would cost more than a CRD may. */
export function countOrPercentage(least: 0 | 1, { inList = false } = {}) {
  const message = `must be a whole number from ${least} up, or a percentage such as "10%"`;
  const percentage = least ? '^0*[1-9][0-9]*%$' : '^[0-9]+%$';
  const isPercentage = inList ? 'true' : `self.matches('${percentage}')`;
  const isValid = (value: number | string) =>
    typeof value === 'string'
      ? new RegExp(percentage).test(value)
      : Number.isInteger(value) && value >= least;
  return z
    .union([z.number(), z.string()], message)
    .refine(isValid, message)
    .meta(
      replaceWith({
        'x-kubernetes-int-or-string': true,
        ...(inList && { pattern: percentage }),
        ...celRules({
          rule: `type(self) == int ? self >= ${least} : ${isPercentage}`,
          message,
        }),
      }),
    );
}

const VALUES_MESSAGE =
  'In and NotIn need values; Exists and DoesNotExist take none';

/** A label selector for nodes. */
export const nodeSelectorSchema = z
  .object({
    matchLabels: z.record(z.string(), z.string()).optional(),
    matchExpressions: z
      .array(
        z
          .object({
            key: z.string(),
            operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
            values: z.array(z.string()).optional(),
          })
          .refine(
            ({ operator, values = [] }) =>
              operator.endsWith('In') === values.length > 0,
            VALUES_MESSAGE,
          )
          .meta(
            celRules({
              rule: "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
              message: VALUES_MESSAGE,
            }),
          ),
      )
      .max(256)
      .optional(),
  })
  .meta({ 'x-kubernetes-map-type': 'atomic' });
