import {
  childrenAt,
  EXTENDED_DAEMON_SETS,
  ROLLOUT_SETTINGS,
  validateRollout,
  validateRolloutSetting,
  valueAt,
  withoutNulls,
  type Manifest,
} from '@mcad/core';
import { builtInSchema } from './builtInKinds';
import { checkShape } from './checkShape';
import {
  doubt,
  invalid,
  isWellFormed,
  isWithin,
  quoted,
  under,
  type LintIssue,
} from './finding';
import { pathIn } from './objects';
import { checkPodTemplate, type PodTemplate } from './pods';
import { suggest } from '../../cli/suggestions';

const TEMPLATE = ['spec', 'template'];
const SETTING_CONTAINERS = ['spec', 'containers'];

/** The CRDs leave these parts open, so that they keep the fields of any Kubernetes. */
function checkOpenParts(manifest: Manifest): LintIssue[] {
  const isSetting = manifest.kind === ROLLOUT_SETTINGS.kind;
  const paths = isSetting
    ? childrenAt(manifest, SETTING_CONTAINERS).map(p => [...p, 'resources'])
    : [TEMPLATE];
  const type = isSetting ? 'ResourceRequirements' : 'PodTemplateSpec';
  return paths.flatMap(path => {
    const part = valueAt(manifest, path);
    if (!part) return [];
    const shape = checkShape(part, builtInSchema(`core.${type}`));
    const pods =
      !isSetting && isWellFormed(shape)
        ? checkPodTemplate(withoutNulls(part) as PodTemplate)
        : [];
    return under(path, [...shape, ...pods]);
  });
}

const ROLLING_UPDATE = ['spec', 'strategy', 'rollingUpdate'];

/** Fields that another one overrules, and a surge that could never start. */
function checkUpdateStrategy(manifest: Manifest): LintIssue[] {
  const at = (...path: (string | number)[]) => valueAt(manifest, path);
  const amount = (field: string) =>
    parseInt(String(at(...ROLLING_UPDATE, field)), 10);
  if (!(amount('maxSurge') > 0)) return [];
  const surge = [...ROLLING_UPDATE, 'maxSurge'];
  const either = 'Remove one of the two.';
  if (at('spec', 'strategy', 'type') === 'OnDelete') {
    return [doubt(surge, 'it has no effect with type OnDelete', either)];
  }
  const hasHostPort = childrenAt(manifest, [...TEMPLATE, 'spec', 'containers'])
    .flatMap(container => childrenAt(manifest, [...container, 'ports']))
    .some(
      port => at(...port, 'hostPort') || at(...TEMPLATE, 'spec', 'hostNetwork'),
    );
  return [
    // The default of 1 is in every stored object.
    amount('maxUnavailable') > 1 &&
      doubt(
        [...ROLLING_UPDATE, 'maxUnavailable'],
        'it has no effect, since maxSurge takes its place',
        either,
      ),
    hasHostPort &&
      doubt(
        surge,
        "a new pod cannot be scheduled while the old one holds the node's port",
        'Use maxUnavailable in its place, or give up the host port.',
      ),
  ].filter(each => each !== false);
}

/** An ExtendedDaemonSet or Setting, as its controller checks it. `shape` is what its CRD finds. */
export function checkRollout(
  manifest: Manifest,
  shape: LintIssue[],
): LintIssue[] {
  const inParts = checkOpenParts(manifest).filter(
    ({ rule, path }) =>
      rule === 'unknown-field' ||
      !shape.some(each => isWithin(path, each.path)),
  );
  const errors = [...shape, ...inParts].filter(f => f.severity === 'error');
  if (!isWellFormed(errors)) return inParts;
  const problems =
    manifest.kind === ROLLOUT_SETTINGS.kind
      ? validateRolloutSetting(manifest)
      : validateRollout(manifest);
  const further = problems
    .map(({ field, message }) => {
      const written = pathIn(field, manifest);
      const isDefault = !field.endsWith(String(written.at(-1)));
      const fix =
        isDefault && !field.endsWith(']')
          ? `Set ${field}, whose default does not fit.`
          : 'Change it: no pod is rolled out from an invalid spec.';
      const cause = message.replace(/^must /, 'it must ');
      return invalid(written, cause, fix);
    })
    .filter(({ path }) => !errors.some(each => isWithin(each.path, path)));
  return [...inParts, ...further, ...checkUpdateStrategy(manifest)];
}

const namesAt = (manifest: Manifest, path: string[]) =>
  childrenAt(manifest, path).map(each =>
    String(valueAt(manifest, [...each, 'name'])),
  );

/** A Setting's containers against those of its ExtendedDaemonSet, if that is among `others`. */
export function checkSettingTargets(
  setting: Manifest,
  others: readonly Manifest[],
): LintIssue[] {
  const name = valueAt(setting, ['spec', 'reference', 'name']);
  const known = others
    .filter(
      ({ kind, metadata }) =>
        kind === EXTENDED_DAEMON_SETS.kind &&
        metadata?.name === name &&
        metadata?.namespace === setting.metadata?.namespace,
    )
    .flatMap(each => namesAt(each, [...TEMPLATE, 'spec', 'containers']));
  if (!known.length) return [];
  return namesAt(setting, SETTING_CONTAINERS).flatMap((container, index) =>
    known.includes(container)
      ? []
      : doubt(
          [...SETTING_CONTAINERS, index, 'name'],
          `${quoted(name)} has no container ${quoted(container)}, so this changes nothing`,
          suggest(container, [...new Set(known)]),
        ),
  );
}
