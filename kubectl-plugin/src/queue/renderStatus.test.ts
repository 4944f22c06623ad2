import { stripVTControlCharacters } from 'node:util';
import {
  cluster,
  finished,
  GPU_GAP,
  pool,
  report,
  running,
  screen,
  unwrapped,
  waiting,
} from '../__fixtures__/views';
import { widthOf } from '../terminal/text';
import { renderStatus } from './renderStatus';

const TAINT = 'dedicated=research:NoSchedule';
const LONG = `llama-${'fine-tuning-'.repeat(19)}run-17`;

const busy = report({
  cluster: cluster({
    pools: [pool(), pool(0, [TAINT])],
    nodes: { open: 2, tainted: 2, cordoned: 1, notReady: 2 },
  }),
  running: [
    running('train'),
    running('warm-up', {
      stage: 'Starting',
      message: 'Its items are being created.',
    }),
  ],
  waiting: [
    waiting('big', 1, { priority: 10 }),
    waiting('later', undefined, {
      stage: 'On hold',
      message: 'On hold: spec.suspend is true.',
    }),
  ],
  finished: [finished('prepare'), finished('typo', 'Item 1 was refused.')],
});

const many = (count: number) => Array.from({ length: count }, (_, i) => i + 1);
const crowded = report({
  ...busy.queue,
  running: many(40).map(i => running(`run-${i}`)),
  waiting: many(600).map(i => waiting(`wait-${i}`, i <= 500 ? i : undefined)),
  finished: many(30).map(i => finished(`done-${i}`)),
});

describe('the status screen', () => {
  it.each([
    [
      'team-a',
      /^Namespace team-a: 40 running, over 500 waiting, 30 completed /,
    ],
    [undefined, /^All namespaces: \d+ running, \d+ in the queue /],
  ])(
    'claims no count for a list that was abridged, in %s',
    (namespace, head) => {
      const abridged = {
        ...report({
          ...crowded.queue,
          counts: { Running: 40, Waiting: 599, 'On hold': 1, Completed: 30 },
        }),
        namespace,
        moreThan: { waiting: 500 },
        notices: [{ reason: 'Abridged' as const, message: 'Too many.' }],
      };
      const text = unwrapped(renderStatus(abridged, screen({ height: 48 })));
      expect(text).toMatch(head);
      expect(text).toMatch(/… \d+ more: .* WAITING .* … many more: kubectl/);
    },
  );

  it('puts a job in trouble first, where a full screen does not hide it', () => {
    const sick = running('sick', {
      trouble: 'OOMKilled',
      message: 'Its cause.',
    });
    const queue = {
      ...crowded.queue,
      running: [...crowded.queue.running, sick],
    };
    const lines = renderStatus(report(queue), screen({ height: 30 }));
    expect(unwrapped(lines)).toMatch(/DEMAND ! sick OOMKilled .* Its cause\./);
  });

  it('shows capacity, what runs, the queue and what has ended', () => {
    expect(`\n${renderStatus(busy, screen()).join('\n')}\n`)
      .toMatchInlineSnapshot(`
     "
     Namespace team-a: 1 running, 1 starting, 1 waiting, 1 on hold, 1 completed,
     1 failed
     All namespaces: 1 running, 2 in the queue

     CAPACITY of 2 open nodes
       GPU     ██████████████████████████████░░░░░░░░░░  6 of 8
       CPU     ███░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░  4 of 64
       memory  ███░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░  16Gi of 256Gi
     CAPACITY of 2 nodes tainted dedicated=research:NoSchedule
       GPU     ░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░  0 of 8
       CPU     ███░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░  4 of 64
       memory  ███░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░  16Gi of 256Gi
     Not counted: 1 node cordoned, 2 nodes not ready.

     RUNNING      PODS       FOR    DEMAND
       ● train    2/2        3m20s  6 GPU, 4 CPU, 16Gi
       ◐ warm-up  2/2        3m20s  6 GPU, 4 CPU, 16Gi
         Starting: Its items are being created.

     WAITING      PRIORITY   AGE    DEMAND
       1 big      10         5m     8 GPU
         Needs 8 nvidia.com/gpu, with 2 free (6 short).
       ‖ later    0          5m     8 GPU
         On hold: spec.suspend is true.

     FINISHED     RESULT     AGO    DEMAND
       ✓ prepare  Completed  30s    6 GPU, 4 CPU, 16Gi
       ✗ typo     Failed     30s    6 GPU, 4 CPU, 16Gi
         Item 1 was refused.
     "
    `);
  });

  it('says who holds capacity with no pod on it', () => {
    const hold = { requests: { 'nvidia.com/gpu': '2' }, reason: 'Debugging' };
    const holder = { namespace: 'team-a', name: 'train' };
    const held = [{ ...hold, holder }, hold, hold, hold];

    const lines = renderStatus(report({ held }), screen());

    expect(lines.filter(line => line.startsWith('Held:'))).toEqual([
      'Held: team-a/train holds 2 GPU idle: it has failed, and is kept for debugging.',
      ...Array(2).fill(
        'Held: Another job holds 2 GPU idle: it has failed, and is kept for debugging.',
      ),
      'Held: … and 1 more, which -o json lists.',
    ]);
  });

  it('says so when there are no wrappers and no nodes', () => {
    const nodes = { open: 0, tainted: 0, cordoned: 1, notReady: 0 };
    const empty = report(
      { cluster: cluster({ pools: [], nodes }) },
      { namespace: undefined },
    );
    expect(renderStatus(empty, screen())).toEqual([
      'All namespaces: no jobs',
      '',
      'No node can take work. Not counted: 1 node cordoned.',
    ]);
  });

  it('shows the wrappers and the notice when there is no QueueStatus', () => {
    const notices = [
      { reason: 'NoQueueStatus' as const, message: 'Has it run?' },
    ];
    const lines = renderStatus(
      report(
        { cluster: undefined, waiting: [waiting('a', undefined)] },
        { notices },
      ),
      screen(),
    );
    expect(lines).toContain('! Has it run?');
    expect(unwrapped(lines)).toContain(GPU_GAP);
    expect(unwrapped(lines)).not.toContain('CAPACITY');
  });

  it('does not call a namespace empty when it could not be read', () => {
    const notices = [{ reason: 'WrappersForbidden' as const, message: 'No.' }];
    const text = unwrapped(renderStatus(report({}, { notices }), screen()));
    expect(text).not.toContain('no jobs');
    expect(text).toContain('All namespaces: 1 running, 2 in the queue');
    expect(text).toContain('6 of 8');
  });

  it('says only once why nothing is dispatched', () => {
    const message = 'The policy is missing.';
    const blocked = report(
      {
        cluster: cluster({ blocked: message }),
        waiting: many(3).map(i => waiting(`w${i}`, undefined, { message })),
      },
      { notices: [{ reason: 'Blocked', message }] },
    );
    expect(
      unwrapped(renderStatus(blocked, screen())).split(message),
    ).toHaveLength(2);
  });

  it.each([20, 32, 45, 60, 80, 200])(
    'keeps long names within %i columns, and each reason whole',
    width => {
      const resource = {
        ...pool().resources[0],
        label: `example.com/${'x'.repeat(60)}`,
      };
      const long = report(
        {
          cluster: cluster({
            pools: [pool(), { ...pool(0, [TAINT]), resources: [resource] }],
          }),
          running: [running(LONG, { demand: { [resource.label]: '1' } })],
          waiting: [waiting(LONG, 1)],
          finished: [finished('名', '幅の広い文字'.repeat(20))].map(each => ({
            ...each,
            name: 'wide',
          })),
        },
        { namespace: undefined },
      );
      const lines = renderStatus(long, screen({ width, height: 200 }));
      expect(lines.filter(line => widthOf(line) > width)).toEqual([]);
      expect(unwrapped(lines)).toContain(GPU_GAP);
      expect(unwrapped(lines)).toMatch(/1 team-a\/\S*…\S*run-17/);
    },
  );

  it.each([19, 23, 30, 48, 100])(
    'shortens a long queue to %i lines, and says how to see the rest',
    height => {
      const lines = renderStatus(crowded, screen({ height }));
      const shown = lines.filter(line => line.includes(' wait-')).length;
      expect(lines.length).toBeLessThanOrEqual(height);
      expect(shown).toBeGreaterThan(0);
      expect(lines.filter(line => line.includes(GPU_GAP))).toHaveLength(shown);
      expect(lines).toContain(
        `  … ${600 - shown} more: kubectl mcad list -n team-a`,
      );
      expect(lines.filter(line => line.includes(' done-')).length).toBeLessThan(
        4,
      );
    },
  );

  it('gives a long failure two lines', () => {
    const failed = report({
      finished: [finished('typo', 'Refused. '.repeat(99))],
    });
    expect(renderStatus(failed, screen()).slice(-3)).toEqual([
      expect.stringContaining('✗ typo'),
      expect.stringMatching(/Refused\.$/),
      expect.stringMatching(/Refused\. …$/),
    ]);
  });

  it('does not let many pools push the queue off the screen', () => {
    const pools = [
      pool(),
      ...many(50).map(i => pool(0, [`team=${i}:NoSchedule`])),
    ];
    const lines = renderStatus(
      report({ ...busy.queue, cluster: cluster({ pools }) }),
      screen({ height: 23 }),
    );
    expect(lines.length).toBeLessThanOrEqual(23);
    expect(unwrapped(lines)).toMatch(/and \d+ more tainted pools/);
    expect(unwrapped(lines)).toContain(GPU_GAP);
  });

  it.each([
    [0, /GPU +░+ /],
    [0.01, /GPU +█░+ /],
    [7.99, /GPU +█+░ /],
    [8, /GPU +█+ /],
  ])('never rounds a bar to empty or full (%d of 8)', (used, bar) => {
    const lines = renderStatus(
      report({ cluster: cluster({ pools: [pool(used)] }) }),
      screen(),
    );
    expect(unwrapped(lines)).toMatch(bar);
  });

  it('has the same layout in colour', () => {
    const coloured = renderStatus(busy, screen({ colour: true }));
    const plain = renderStatus(busy, screen());
    expect(coloured).not.toEqual(plain);
    expect(coloured.map(stripVTControlCharacters)).toEqual(plain);
  });
});
