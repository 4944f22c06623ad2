import { z } from 'zod';
import { parseDuration, replaceWith } from '../../kube';

const GO_DURATION =
  /^(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$/;
const LONGEST_GO_DURATION = 2 ** 63 / 1e6;

/** A time in a status. */
export const time = z.string().meta({ format: 'date-time' });

/** A rule in two forms: in CEL for the CRD, and as a function for specs that the CRD never saw. */
interface SchemaRule<Value> {
  field?: string;
  message: string;
  cel: string;
  holds(value: Value): boolean;
}

/** The schema, with rules that its fields alone cannot state. */
export function withRules<Schema extends z.ZodType>(
  schema: Schema,
  ...rules: SchemaRule<z.output<Schema>>[]
): Schema {
  const validations = rules.map(({ field, message, cel }) => ({
    rule: cel,
    message,
    ...(field && { fieldPath: `.${field}` }),
  }));
  return rules
    .reduce(
      (checked, { field, message, holds }) =>
        checked.refine(holds, { path: field?.split('.'), message }),
      schema,
    )
    .meta({ 'x-kubernetes-validations': validations });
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
  const least = bound === '>' ? ' above zero' : '';
  const message = `must be a duration${least}, such as 90s or 10m`;
  const text = z.string(message).max(64);
  return withRules(text.regex(GO_DURATION, { error: message, abort: true }), {
    message,
    cel: `duration(self) ${bound} duration('0s')`,
    holds(value) {
      const length = parseDuration(value) ?? NaN;
      return length < LONGEST_GO_DURATION && (bound === '>=' || length > 0);
    },
  });
}

/** A whole number from `least` up, or a percentage. In a list, a rule that matches text would cost more than a CRD may. */
export function countOrPercentage(least: 0 | 1, { inList = false } = {}) {
  const message = `must be a whole number from ${least} up, or a percentage such as "10%"`;
  const percentage = least ? '^0*[1-9][0-9]*%$' : '^[0-9]+%$';
  const isPercentage = inList ? 'true' : `self.matches('${percentage}')`;
  const rule = `type(self) == int ? self >= ${least} : ${isPercentage}`;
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
        'x-kubernetes-validations': [{ rule, message }],
      }),
    );
}

const requirement = z.object({
  key: z.string(),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
  values: z.array(z.string()).optional(),
});

const checkedRequirement = withRules(requirement, {
  message: 'In and NotIn need values; Exists and DoesNotExist take none',
  cel: "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
  holds: ({ operator, values = [] }) =>
    operator.endsWith('In') === values.length > 0,
});

/** A label selector for nodes. */
export const nodeSelectorSchema = z
  .object({
    matchLabels: z.record(z.string(), z.string()).optional(),
    matchExpressions: z.array(checkedRequirement).max(256).optional(),
  })
  .meta({ 'x-kubernetes-map-type': 'atomic' });
