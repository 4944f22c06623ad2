import { joinLines } from './present';
import { screenOf, type Output, type Screen } from './screen';

const CSI = '\u001b[';
/** The alternate screen, with no cursor and no wrapping: a line too long cannot scroll it. */
const ENTER = `${CSI}?1049h${CSI}?25l${CSI}?7l`;
const LEAVE = `${CSI}?7h${CSI}?25h${CSI}?1049l`;
const HOME = `${CSI}H`;
const ERASE_LINE = `${CSI}2K`;
const ERASE_BELOW = `${CSI}J`;
const USUAL_ROWS = 24;
/** Ages are shown in seconds. */
const TICK_MS = 1000;

/** Takes over a terminal and redraws it in place. On `close` the last frame stays in view. */
export class LiveScreen {
  private frame?: string[];
  private readonly ticker = setInterval(() => this.draw(), TICK_MS).unref();
  private readonly handlers = Object.entries({
    // Node's own listener, which comes first, has already updated the size.
    SIGWINCH: () => this.draw({ always: true }),
    SIGTSTP: () => {
      this.leave();
      process.kill(process.pid, 'SIGSTOP');
    },
    exit: () => this.leave(),
  });

  constructor(
    private readonly output: Output,
    private render: (screen: Screen) => string[],
  ) {
    for (const [event, handler] of this.handlers) process.on(event, handler);
    this.draw();
  }

  show(render: (screen: Screen) => string[]): void {
    this.render = render;
    this.draw();
  }

  close(): void {
    clearInterval(this.ticker);
    for (const [event, handler] of this.handlers) process.off(event, handler);
    const { frame = [] } = this;
    this.leave();
    this.output.write(joinLines(frame));
  }

  private draw({ always = false } = {}) {
    // The last row stays free for the cursor.
    const height = Math.max(1, (this.output.rows || USUAL_ROWS) - 1);
    const screen = { ...screenOf(this.output), height };
    const frame = this.render(screen).slice(0, height);
    if (!always && frame.join('\n') === this.frame?.join('\n')) return;
    const body = joinLines(frame.map(line => ERASE_LINE + line));
    this.output.write(`${this.frame ? '' : ENTER}${HOME}${body}${ERASE_BELOW}`);
    this.frame = frame;
  }

  private leave() {
    if (this.frame) this.output.write(LEAVE);
    this.frame = undefined;
  }
}
