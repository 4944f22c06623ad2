import { waitVerdict } from './waitVerdict';

const ended = result => ({ phase: 'Finished', ending: { result } });
const REQUEUED = { annotations: { 'mcad.dev/requeue': '1' } };

it.each([
  ['finished', ended('Succeeded'), {}, 'met'],
  ['finished', ended('Succeeded'), { gone: true }, 'met'],
  ['finished', ended('Failed'), {}, 'missed'],
  ['finished', ended('Failed'), { metadata: REQUEUED }, 'waiting'],
  ['finished', { phase: 'Queued' }, { gone: true }, 'missed'],
  ['failed', ended('Succeeded'), {}, 'missed'],
  ['running', ended('Succeeded'), {}, 'met'],
  ['running', { phase: 'Creating' }, {}, 'waiting'],
  ['admitted', { phase: 'Creating' }, {}, 'met'],
  ['admitted', { phase: 'Creating' }, { suspend: true }, 'waiting'],
  ['held', { phase: 'Queued' }, { suspend: true }, 'met'],
  ['deleted', ended('Failed'), {}, 'waiting'],
  ['deleted', ended('Failed'), { gone: true }, 'met'],
])('a wait for %s at %j with %j is %s', (goal, mcad, given, verdict) => {
  const { metadata, suspend, gone = false } = given;
  const object = {
    metadata: { name: 'a', ...metadata },
    spec: { resources: {}, suspend },
    status: { mcad },
  };
  expect(waitVerdict(goal, { object, gone })).toBe(verdict);
});
