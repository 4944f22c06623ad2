import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** All that rendering may depend on, besides the data. */
export interface Screen {
  width: number;
  /** How many lines a summary may take. */
  height: number;
  colour: boolean;
  now: number;
}

/** The part of stdout that we use. */
export type Output = Pick<NodeJS.WriteStream, 'write'> &
  Partial<Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'rows'>>;

const USUAL_WIDTH = 80;
const LEAST_WIDTH = 20;
/** What is printed once can be scrolled back to, so a low terminal need not shorten it. */
const LEAST_HEIGHT = 48;

/** Whether the output takes colours and cursor movements. */
export function isTerminal(output: Output, env = process.env): boolean {
  return output.isTTY === true && env.TERM !== 'dumb';
}

export function screenOf(output: Output, env = process.env): Screen {
  const width = output.columns || Math.floor(Number(env.COLUMNS));
  return {
    width: Math.max(width || USUAL_WIDTH, LEAST_WIDTH),
    height: Math.max((output.rows ?? 0) - 1, LEAST_HEIGHT),
    colour: isTerminal(output, env) && !env.NO_COLOR,
    now: Date.now(),
  };
}

export function paint({ colour }: Screen, style: Style, text: string): string {
  return colour && text
    ? styleText(style, text, { validateStream: false })
    : text;
}
