import { childrenAt, valueAt } from '../appwrapper/model';
import type { Manifest } from '../kube';
import { EXTENDED_DAEMON_SETS, ROLLOUT_SETTINGS } from '../rollout';
import {
  validateRollout,
  validateRolloutSetting,
  withoutNulls,
} from '../rollout/api/validation';
import { builtInSchema, type BuiltInKinds } from './builtInKinds';
import { checkShape } from './checkShape';
import {
  error,
  isWellFormed,
  isWithin,
  quoted,
  under,
  warning,
  type Finding,
} from './finding';
import { pathIn } from './objects';
import { checkPodTemplate, type PodTemplate } from './pods';
import { suggest } from './spelling';

const TEMPLATE = ['spec', 'template'];
const SETTING_CONTAINERS = ['spec', 'containers'];

/** The CRDs leave these parts open, so that they keep the fields of any Kubernetes. */
function checkOpenParts(manifest: Manifest, builtIn: BuiltInKinds): Finding[] {
  const isSetting = manifest.kind === ROLLOUT_SETTINGS.kind;
  const paths = isSetting
    ? childrenAt(manifest, SETTING_CONTAINERS).map(p => [...p, 'resources'])
    : [TEMPLATE];
  const type = isSetting ? 'ResourceRequirements' : 'PodTemplateSpec';
  return paths.flatMap(path => {
    const part = valueAt(manifest, path);
    if (!part) return [];
    const shape = checkShape(part, builtInSchema(builtIn, `core.${type}`));
    const pods =
      !isSetting && isWellFormed(shape)
        ? checkPodTemplate(withoutNulls(part) as PodTemplate)
        : [];
    return under(path, [...shape, ...pods]);
  });
}

/** An ExtendedDaemonSet or Setting, as its controller checks it. `shape` is what its CRD finds. */
export function checkRollout(
  manifest: Manifest,
  shape: Finding[],
  builtIn: BuiltInKinds,
): Finding[] {
  const inParts = checkOpenParts(manifest, builtIn).filter(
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
      return error('invalid-value', written, cause, fix);
    })
    .filter(({ path }) => !errors.some(each => isWithin(each.path, path)));
  return [...inParts, ...further];
}

const namesAt = (manifest: Manifest, path: string[]) =>
  childrenAt(manifest, path).map(each =>
    String(valueAt(manifest, [...each, 'name'])),
  );

/** A Setting's containers against those of its ExtendedDaemonSet, if that is among `others`. */
export function checkSettingTargets(
  setting: Manifest,
  others: readonly Manifest[],
): Finding[] {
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
      : warning(
          'doubtful',
          [...SETTING_CONTAINERS, index, 'name'],
          `${quoted(name)} has no container ${quoted(container)}, so this changes nothing`,
          suggest(container, [...new Set(known)]),
        ),
  );
}
