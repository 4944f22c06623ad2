import { stripVTControlCharacters } from 'node:util';
import { parseAllDocuments } from 'yaml';
import { follow } from './follow';
import type { Output } from './screen';

const LEAVE_SCREEN = '\u001b[?1049l';

function capture(shape: Partial<Output> = {}) {
  const writes: string[] = [];
  const write = (text: string | Uint8Array) => writes.push(String(text)) > 0;
  return { writes, output: { ...shape, write } };
}

const results = [
  { shown: 'one', hidden: 1 },
  { shown: 'one', hidden: 2 },
  { shown: 'two', hidden: 2 },
];
async function* watch() {
  yield* results;
}
const render = ({ shown }: { shown: string }) => Array(30).fill(shown);

describe('following results', () => {
  beforeEach(() => jest.replaceProperty(process, 'env', { TERM: 'xterm' }));
  afterEach(() => jest.restoreAllMocks());

  it('prints a frame to a pipe only when more than the time has changed', async () => {
    let now = 0;
    jest.spyOn(Date, 'now').mockImplementation(() => (now += 1000));
    const { writes, output } = capture();
    await follow(
      watch,
      ({ shown }, screen) => [`${shown} ${screen.now}`],
      output,
    );
    expect(writes).toEqual([
      expect.stringMatching(/^one \d+\n$/),
      expect.stringMatching(/^\n─+\ntwo \d+\n$/),
    ]);
  });

  it('prints a document for each change', async () => {
    const yaml = capture();
    await follow(watch, 'yaml', yaml.output);
    expect(
      parseAllDocuments(yaml.writes.join('')).map(each => each.toJS()),
    ).toEqual(results);

    const json = capture();
    await follow(watch, 'json', json.output);
    expect(json.writes.map(text => JSON.parse(text))).toEqual(results);
  });

  it('redraws a terminal within its height, and leaves the last frame', async () => {
    const { writes, output } = capture({ isTTY: true, columns: 80, rows: 10 });
    await follow(watch, render, output);
    expect(writes.slice(0, 2).map(stripVTControlCharacters)).toEqual([
      'one\n'.repeat(9),
      'two\n'.repeat(9),
    ]);
    expect(writes.slice(2)).toEqual([
      expect.stringContaining(LEAVE_SCREEN),
      'two\n'.repeat(9),
    ]);
  });

  it('gives the terminal back when the watch fails', async () => {
    const { writes, output } = capture({ isTTY: true });
    async function* failing() {
      yield* results;
      throw new Error('broken');
    }
    await expect(follow(failing, render, output)).rejects.toThrow('broken');
    expect(writes.join('')).toContain(LEAVE_SCREEN);
  });
});
