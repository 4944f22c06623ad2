import { LiveScreen } from './LiveScreen';
import { joinLines, type Presentation, type Renderer } from './present';
import { printableCopy } from './printable';
import { isTerminal, screenOf, type Output, type Screen } from './screen';
import { documentWriter, type DataFormat } from './serialize';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

interface Display<Result> {
  show(result: Result): void | Promise<void>;
  close?(): void;
}

function documents(format: DataFormat, output: Output): Display<unknown> {
  return {
    async show(result) {
      output.write((await documentWriter(format))(result));
    },
  };
}

function inPlace<Result>(
  render: Renderer<Result>,
  output: Output,
): Display<Result> {
  // Not before the first result: signing in may need the terminal, and may fail.
  let live: LiveScreen | undefined;
  return {
    show(result) {
      const safe = printableCopy(result);
      const draw = (screen: Screen) => render(safe, screen);
      if (live) live.show(draw);
      else live = new LiveScreen(output, draw);
    },
    close: () => live?.close(),
  };
}

function frames<Result>(
  render: Renderer<Result>,
  output: Output,
): Display<Result> {
  let last: Result | undefined;
  return {
    show(result) {
      const screen = screenOf(output);
      const safe = printableCopy(result);
      const frame = joinLines(render(safe, screen));
      // Both are drawn for the same moment, so that growing older is no change.
      if (last && frame === joinLines(render(last, screen))) return;
      output.write(last ? `\n${'─'.repeat(screen.width)}\n${frame}` : frame);
      last = safe;
    },
  };
}

function displayFor<Result>(
  presentation: Presentation<Result>,
  output: Output,
): Display<Result> {
  if (typeof presentation !== 'function')
    return documents(presentation, output);
  return (isTerminal(output) ? inPlace : frames)(presentation, output);
}

/** As `kubectl get -w`: the whole table, and from then on each row that is new or has changed. */
function rows<Result>(
  render: Renderer<Result>,
  output: Output,
): Display<Result> {
  const unaligned = (line: string) => line.replace(/ +/g, ' ');
  let last: Result | undefined;
  let hasHeading = false;
  return {
    show(result) {
      const screen = screenOf(output);
      const shown = new Set(last ? render(last, screen).map(unaligned) : []);
      last = printableCopy(result);
      const lines = render(last, screen).slice(hasHeading ? 1 : 0);
      hasHeading ||= lines.length > 0;
      output.write(
        joinLines(lines.filter(line => !shown.has(unaligned(line)))),
      );
    },
  };
}

type Watch<Result> = (signal: AbortSignal) => AsyncIterable<Result>;

async function showEach<Result>(
  watch: Watch<Result>,
  display: Display<Result>,
) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  let last;
  try {
    for await (last of watch(stopper.signal)) await display.show(last);
    return last;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    display.close?.();
  }
}

/** Shows each result until they end or the user interrupts, and returns the last. */
export function follow<Result>(
  watch: Watch<Result>,
  presentation: Presentation<Result>,
  output: Output = process.stdout,
): Promise<Result | undefined> {
  return showEach(watch, displayFor(presentation, output));
}

/** As `follow`, for a list that is rendered as a heading and a line for each item. */
export function followList<Item, Scope extends object>(
  watch: Watch<Item[]>,
  scope: Scope,
  presentation: Presentation<Scope & { items: Item[] }>,
  output: Output = process.stdout,
): Promise<(Scope & { items: Item[] }) | undefined> {
  async function* lists(signal: AbortSignal) {
    for await (const items of watch(signal)) yield { ...scope, items };
  }
  return typeof presentation === 'function'
    ? showEach(lists, rows(presentation, output))
    : follow(lists, presentation, output);
}
