import { createInterface } from 'node:readline';
import { printable } from './printable';

/** Whether a person is there to see a question and answer it. */
export const canAsk = () =>
  process.stdin.isTTY === true && process.stderr.isTTY === true;

/** Asks on stderr. Anything but a yes, the end of input too, is a no. */
export async function ask(question: string): Promise<boolean> {
  // The terminal itself echoes and edits the line, and Ctrl-C ends the process as usual.
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${printable(question)} [y/N] `);
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim());
    process.stderr.write('\n');
    return false;
  } finally {
    lines.close();
  }
}
