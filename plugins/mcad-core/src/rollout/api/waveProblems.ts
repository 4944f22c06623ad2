import type { z } from 'zod';
import { formatDuration, parseDuration } from '../../kube';
import { AUTO_DEFAULTS, type daemonSetSpecSchema } from './specSchemas';

type Canary = NonNullable<
  z.output<typeof daemonSetSpecSchema>['strategy']['canary']
>;

const SHORTEST_INTERVAL = 1000;
const lengthOf = (text = '') => parseDuration(text) ?? 0;
const problemIf = (isWrong: boolean, field: string, message: string) =>
  isWrong ? [{ field: `spec.strategy.canary.${field}`, message }] : [];

function timingProblems({ waves = [], autoFail, ...canary }: Canary) {
  const isManual = canary.validationMode === 'manual';
  const usual = isManual ? '0' : (canary.duration ?? AUTO_DEFAULTS.duration);
  const total = waves
    .filter(wave => !wave.manual)
    .reduce((sum, wave) => sum + lengthOf(wave.duration ?? usual), 0);
  const timeout = autoFail.enabled ? autoFail.canaryTimeout : undefined;
  return [
    ...problemIf(
      isManual && waves.at(-1)?.duration !== undefined,
      `waves[${waves.length - 1}].duration`,
      'must not be set on the last wave when validationMode is manual',
    ),
    ...problemIf(
      total > 0 && timeout !== undefined && lengthOf(timeout) <= total,
      'autoFail.canaryTimeout',
      `must be longer than all waves together, which take ${formatDuration(total)}`,
    ),
  ];
}

/** What is wrong with waves and verdicts that no single field shows. */
export function waveProblems(canary: Canary | undefined) {
  if (!canary) return [];
  const queries = canary.verdicts?.prometheus ?? [];
  return [
    ...timingProblems(canary),
    ...queries.flatMap(({ name, min, max, interval }, index) => {
      const field = `verdicts.prometheus[${index}]`;
      const first = queries.findIndex(each => each.name === name);
      return [
        ...problemIf(first < index, `${field}.name`, 'is used twice'),
        ...problemIf(
          (min ?? -Infinity) > (max ?? Infinity),
          `${field}.min`,
          'must not be above max',
        ),
        ...problemIf(
          lengthOf(interval) < SHORTEST_INTERVAL,
          `${field}.interval`,
          'must be at least 1s',
        ),
      ];
    }),
  ];
}
