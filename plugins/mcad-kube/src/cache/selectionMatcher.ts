import { isRecord, type ApiObject, type ApiResource } from '../objects';
import type { Selection } from '../transport/options';

const asInteger = (text = '') => (/^[+-]?\d+$/.test(text) ? Number(text) : NaN);

function labelMatcher(term: string) {
  const [, key = '', operator, listed = ''] =
    /^([^\s!=<>]+)\s+(in|notin)\s*\((.*)\)$/.exec(term) ??
    /^([^\s!=<>]+)\s*(==|!=|[=<>])(.*)$/.exec(term) ??
    /^!?\s*(.*)$/.exec(term) ??
    [];
  const values = listed.split(',').map(value => value.trim());
  return ({ metadata: { labels = {} } }: ApiObject) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    if (!operator) return (value === undefined) === term.startsWith('!');
    if (operator === '>') return asInteger(value) > asInteger(values[0]);
    if (operator === '<') return asInteger(value) < asInteger(values[0]);
    const isListed = value !== undefined && values.includes(value);
    return isListed !== ['!=', 'notin'].includes(operator);
  };
}

function fieldMatcher(term: string) {
  const [, path = '', operator, escaped = ''] =
    /^(.*?)(!=|==|=)(.*)$/.exec(term) ?? [];
  const expected = escaped.replace(/\\(.)/g, '$1');
  return (object: ApiObject) => {
    const value = path
      .split('.')
      .reduce<unknown>(
        (at, key) => (isRecord(at) ? at[key] : undefined),
        object,
      );
    // JSON leaves out a field that has its zero value.
    const equal =
      value === undefined
        ? ['', 'false', '0'].includes(expected)
        : String(value) === expected;
    return equal === (operator !== '!=');
  };
}

function terms(selector: string | undefined, separator: RegExp): string[] {
  return (selector ?? '')
    .split(separator)
    .map(term => term.trim())
    .filter(Boolean);
}

/** Tells whether the server would count an object in a selection. */
export function selectionMatcher(
  type: ApiResource,
  { namespace, labelSelector, fieldSelector }: Selection,
): (object: ApiObject) => boolean {
  const labels = terms(labelSelector, /,(?![^(]*\))/).map(labelMatcher);
  const fields = terms(fieldSelector, /(?<!\\),/).map(fieldMatcher);
  const anyNamespace = !type.namespaced || namespace === undefined;
  return object =>
    (anyNamespace || object.metadata.namespace === namespace) &&
    labels.every(matches => matches(object)) &&
    fields.every(matches => matches(object));
}
