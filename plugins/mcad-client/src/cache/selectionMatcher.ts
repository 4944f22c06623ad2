import {
  isRecord,
  meetsRequirement,
  type KubeObject,
  type ResourceType,
  type SelectorRequirement,
} from '@mcad/core';
import type { Selection } from '../transport/options';

const OPERATORS: Record<string, string> = {
  '=': 'In',
  '==': 'In',
  in: 'In',
  '!=': 'NotIn',
  notin: 'NotIn',
  '>': 'Gt',
  '<': 'Lt',
};

function labelRequirement(term: string): SelectorRequirement {
  const [, key, operator = '', values = ''] =
    /^([^\s!=<>]+)\s+(in|notin)\s*\((.*)\)$/.exec(term) ??
    /^([^\s!=<>]+)\s*(==|!=|[=<>])(.*)$/.exec(term) ??
    [];
  if (key) {
    return {
      key,
      operator: OPERATORS[operator] ?? operator,
      values: values.split(',').map(value => value.trim()),
    };
  }
  return term.startsWith('!')
    ? { key: term.slice(1).trim(), operator: 'DoesNotExist' }
    : { key: term, operator: 'Exists' };
}

function fieldMatcher(term: string) {
  const [, path = '', operator, escaped = ''] =
    /^(.*?)(!=|==|=)(.*)$/.exec(term) ?? [];
  const expected = escaped.replace(/\\(.)/g, '$1');
  return (object: KubeObject) => {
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
  type: ResourceType,
  { namespace, labelSelector, fieldSelector }: Selection,
): (object: KubeObject) => boolean {
  const labels = terms(labelSelector, /,(?![^(]*\))/).map(labelRequirement);
  const fields = terms(fieldSelector, /(?<!\\),/).map(fieldMatcher);
  const anyNamespace = !type.namespaced || namespace === undefined;
  return object =>
    (anyNamespace || object.metadata.namespace === namespace) &&
    labels.every(each => meetsRequirement(object.metadata.labels, each)) &&
    fields.every(matches => matches(object));
}
