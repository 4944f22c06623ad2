import {
  isRecord,
  LABEL_KEY,
  LABEL_VALUE,
  type Manifest,
  type Path,
} from '@mcad/core';
import { invalid, quoted, type LintIssue } from './finding';

const PART = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const NAME_FORMS = {
  subdomain: {
    pattern: new RegExp(`^${PART}(\\.${PART})*$`),
    allowed: 'lower-case letters, digits, "-" and "."',
    longest: 253,
  },
  label: {
    pattern: new RegExp(`^${PART}$`),
    allowed: 'lower-case letters, digits and "-"',
    longest: 63,
  },
};
type NameForm = (typeof NAME_FORMS)['label'];

/** A Job's name becomes a label of its pods. */
const KIND_NAMES = new Map([
  ['Job', { ...NAME_FORMS.subdomain, longest: 63 }],
  ['Service', NAME_FORMS.label],
]);

export function checkName(
  name: unknown,
  path: Path,
  { pattern, allowed, longest }: NameForm = NAME_FORMS.label,
): LintIssue[] {
  if (typeof name !== 'string' || !name) return [];
  if (name.length <= longest && pattern.test(name)) return [];
  const fix = `Use at most ${longest} ${allowed}, with a letter or digit at each end.`;
  return [invalid(path, `${quoted(name)} is not a valid name`, fix)];
}

export function checkLabels(labels: unknown, path: Path): LintIssue[] {
  const form =
    'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';
  return Object.entries(isRecord(labels) ? labels : {}).flatMap(
    ([key, value]) => {
      const report = (cause: string, fix: string) =>
        invalid([...path, key], cause, fix);
      if (!LABEL_KEY.test(key)) {
        const fix = `After an optional "domain/", use ${form}.`;
        return report(`${quoted(key)} is not a label key`, fix);
      }
      return typeof value === 'string' && !LABEL_VALUE.test(value)
        ? report(`${quoted(value)} is not a label value`, `Use ${form}.`)
        : [];
    },
  );
}

/** The name, namespace and labels of an object. Their types are checked elsewhere. */
export function checkMetadata({ kind, metadata }: Manifest): LintIssue[] {
  const { name, generateName, namespace, labels } = metadata ?? {};
  const at = (field: string) => ['metadata', field];
  const form = KIND_NAMES.get(kind) ?? NAME_FORMS.subdomain;
  const fix = 'Add metadata.name or metadata.generateName.';
  return [
    ...(name || generateName
      ? checkName(name, at('name'), form)
      : [invalid(at('name'), 'the object has no name', fix)]),
    ...checkName(namespace, at('namespace')),
    ...checkLabels(labels, at('labels')),
  ];
}
