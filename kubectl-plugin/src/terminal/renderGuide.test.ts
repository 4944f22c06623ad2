// The type checker holds the guide to the lists that have types. This also covers the reasons
// that are plain strings, by finding them in the core's source.
import { guideToWrapper } from '@mcad/core';
import { globSync, readFileSync } from 'node:fs';
import { renderGuide } from './renderGuide';

const read = path => readFileSync(`${__dirname}/../../../${path}`, 'utf8');
const sourceOf = folders =>
  globSync(`plugins/mcad-core/src/${folders}{,/**/*}.ts`, {
    cwd: `${__dirname}/../../..`,
  })
    .filter(
      path => !/\.test\.|__fixtures__|(Guide|Reasons|Events)\.ts$/.test(path),
    )
    .map(read)
    .join('\n');

const ENTRIES = [
  ...read('docs/reference/reasons.md').matchAll(/^### (.+?): (.+)$/gm),
].map(([heading, group, name]) => ({ heading, group, name }));

/** Where the source gives a reason or a condition: each is followed by one or more in quotes. */
const USES = [
  /\b(?:reason|type)(?::| =) [^\n]*/g,
  /\b(?:stalled|reconciling|stage)\)?\([^)]*/g,
  /\boneOf\(\s*'Why[^\]]*/g,
  /\bconst (?:[A-Z_]+) = '[A-Z][a-z][\w-]+';/g,
];

const NOT_REASONS = [
  // Of Events.
  ...['Normal', 'Warning', 'ClaimDeleted', 'PodsForced'],
  // A taint, and a note in a baseline.
  ...['ToBeDeletedByClusterAutoscaler', 'AgentDown'],
];

function wordsIn(source) {
  const uses = USES.flatMap(use => source.match(use) ?? []).join('\n');
  return new Set(uses.match(/(?<=')[A-Z][\w.-]+(?=')/g));
}

describe('the guide to reasons', () => {
  it.each([
    [
      '{appwrapper/api,appwrapper/lifecycle,views/wrapper}',
      /^(?!Roll-out|Canary)/,
    ],
    [
      'rollout/{api,busy,canary,parent,replicaSet,verdicts}',
      /^(Roll-out|Canary)/,
    ],
    [
      '{quota,workloads/quotaLeaves,queue/summarizeQuota,views/quota*}',
      /^(Quota|Waiting)/,
    ],
  ])('has an entry for each that %s gives', (folders, groups) => {
    const known = ENTRIES.filter(({ group }) => groups.test(group)).map(
      ({ name }) => name,
    );
    const words = [...wordsIn(sourceOf(folders))];

    expect(words.length).toBeGreaterThan(3);
    expect(
      words.filter(word => ![...known, ...NOT_REASONS].includes(word)),
    ).toEqual([]);
  });

  it('has no entry that nothing gives', () => {
    const source = sourceOf('*');
    const isGiven = name =>
      [`'${name}'`, ` ${name}: `].some(form => source.includes(form));

    expect(
      ENTRIES.filter(({ name }) => !isGiven(name)).map(
        ({ heading }) => heading,
      ),
    ).toEqual(['### Canary: Any other']);
  });
});

describe('renderGuide', () => {
  const screen = { width: 80, colour: false };
  const entry = guideToWrapper({ stage: 'Waiting', reason: 'Preempting' });

  it('quotes the entry and names its page while the docs have no address', () => {
    expect(renderGuide({ ...entry, url: undefined }, screen)).toEqual([
      'ABOUT Preempting',
      '  Other jobs are being evicted for it. Wait: it starts when their pods are gone.',
      '  docs/reference/reasons.md#waiting-preempting',
    ]);
  });

  it('gives only the link once they have one', () => {
    expect(
      renderGuide({ ...entry, url: 'https://example.test/a#b' }, screen),
    ).toEqual(['ABOUT Preempting', '  https://example.test/a#b']);
  });
});
