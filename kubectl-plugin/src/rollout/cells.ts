// The small pieces that every view of roll-outs is made of.
import {
  formatDuration,
  type RevisionView,
  type RolloutPodView,
  type RolloutView,
} from '@mcad/core';
import { paint, type Screen, type Style } from '../terminal/screen';

export type CanaryView = NonNullable<RolloutView['canary']>;

const STATE_LOOKS: Record<
  RolloutView['state'],
  { glyph: string; style: Style }
> = {
  'Up to date': { glyph: '✓', style: 'green' },
  Pending: { glyph: '◐', style: 'cyan' },
  Updating: { glyph: '◐', style: 'cyan' },
  'Canary starting': { glyph: '◐', style: 'cyan' },
  'Canary running': { glyph: '●', style: 'cyan' },
  'Awaiting promotion': { glyph: '●', style: 'yellow' },
  'At a gate': { glyph: '●', style: 'yellow' },
  'Awaiting verdict': { glyph: '●', style: 'yellow' },
  'Waiting for jobs': { glyph: '◐', style: 'yellow' },
  'Waiting for deletion': { glyph: '◐', style: 'yellow' },
  'Canary paused': { glyph: '‖', style: 'yellow' },
  Paused: { glyph: '‖', style: 'yellow' },
  Frozen: { glyph: '‖', style: 'yellow' },
  Stalled: { glyph: '!', style: 'red' },
  'Canary failed': { glyph: '✗', style: 'red' },
  'Update failed': { glyph: '✗', style: 'red' },
  'Nodes not restored': { glyph: '✗', style: 'red' },
  Invalid: { glyph: '✗', style: 'red' },
};

const ROLE_STYLES: Record<RevisionView['role'], Style> = {
  active: 'green',
  canary: 'cyan',
  failed: 'red',
  undone: 'yellow',
  superseded: 'dim',
  abandoned: 'dim',
};

export function stateGlyph({ state }: RolloutView, screen: Screen): string {
  const { glyph, style } = STATE_LOOKS[state];
  return paint(screen, style, glyph);
}

/** The state, its wave, and any hold that it does not tell of. */
export function stateWords(rollout: RolloutView, screen: Screen): string {
  const { state, frozen, paused, waves } = rollout;
  const wave = waves?.find(each => each.state === 'current');
  const holds = [
    wave && `wave ${wave.number} of ${waves?.length}`,
    paused && !/paused/i.test(state) && 'paused',
    frozen && state !== 'Frozen' && 'frozen',
  ].filter(Boolean);
  const words = paint(screen, STATE_LOOKS[state].style, state);
  return holds.length ? `${words} (${holds.join(', ')})` : words;
}

export function readyCount({ counts }: RolloutView): string {
  return `${counts.ready}/${counts.desired}`;
}

/** Counts down by the screen's clock, since no new report comes while a canary is healthy. */
export function timeLeft(
  { promotesAt, timeLeft: stopped }: CanaryView,
  { now }: Screen,
): string | undefined {
  const left = promotesAt ? Date.parse(promotesAt) - now : stopped;
  return left === undefined
    ? undefined
    : formatDuration(Math.ceil(left / 1000) * 1000);
}

/** `REVISION`, `ROLE`, `READY`, and `IMAGES`. */
export function revisionCells(revision: RevisionView, screen: Screen) {
  const { number, role, pods, images, failure } = revision;
  const isStopped = role === 'active' && failure;
  return {
    number: String(number),
    role: isStopped
      ? paint(screen, 'red', 'active, failed')
      : paint(screen, ROLE_STYLES[role], role),
    ready: pods ? `${pods.ready}/${pods.current}` : '-',
    images: images?.join(', ') ?? '-',
  };
}

export function podState(pod: RolloutPodView, screen: Screen): string {
  return pod.ready ? pod.state : paint(screen, 'yellow', pod.state);
}

/** `1/2`: the containers that are ready. */
export function readyContainers(pod: RolloutPodView): string {
  return `${pod.containers - pod.unreadyContainers.length}/${pod.containers}`;
}

export const commandFor = (verb: string, { name, namespace }: RolloutView) =>
  `kubectl mcad canary ${verb} ${name} -n ${namespace}`;
