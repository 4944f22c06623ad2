import { LiveScreen } from './LiveScreen';
import { joinLines, type Presentation, type Renderer } from './present';
import { printableCopy } from './printable';
import { isTerminal, screenOf, type Output, type Screen } from './screen';
import { serialize, type DataFormat } from './serialize';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

interface Display<Result> {
  show(result: Result): void | Promise<void>;
  close?(): void;
}

function documents(format: DataFormat, output: Output): Display<unknown> {
  return {
    async show(result) {
      const marker = format === 'yaml' ? '---\n' : '';
      output.write(marker + (await serialize(result, format)));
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

/** Shows each result until they end or the user interrupts, and returns the last. */
export async function follow<Result>(
  watch: (signal: AbortSignal) => AsyncIterable<Result>,
  presentation: Presentation<Result>,
  output: Output = process.stdout,
): Promise<Result | undefined> {
  const display = displayFor(presentation, output);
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
