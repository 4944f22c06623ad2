import { parse } from 'yaml';
import { screen } from '../__fixtures__/views';
import { present } from './present';
import { screenOf } from './screen';

const CONTROLS = 'a\u001b[2J\u0007\u009b31m\u007f\u202eb\r\nc';
const data = { [CONTROLS]: [CONTROLS, 'only\u202ethis', 'two\nlines'] };

describe('presenting a result', () => {
  it('gives a renderer nothing that a terminal would obey', async () => {
    const text = await present(data, safe => Object.keys(safe), screen());
    expect(text).toBe('a\\u001b[2J\\u0007\\u009b31m\\u007f\\u202eb c\n');
  });

  it.each(['json', 'yaml'] as const)(
    'escapes control characters in %s, and loses none',
    async format => {
      const text = await present(data, format, screen());
      expect(text).toMatch(/^[ -~\n]*$/);
      expect(parse(text)).toEqual(data);
    },
  );

  it('writes YAML that means the same in version 1.1, with no aliases', async () => {
    const shared = { name: 'no', mode: '0755', time: '2026-01-01T00:00:00Z' };
    const text = await present([shared, shared], 'yaml', screen());
    expect(parse(text, { version: '1.1' })).toEqual([shared, shared]);
    expect(text).not.toContain('*');
  });
});

describe('the screen', () => {
  const pipe = { write: () => true };
  const terminal = { ...pipe, isTTY: true, columns: 132, rows: 60 };

  it('has colour only on a terminal that wants it', () => {
    expect(screenOf(terminal, {}).colour).toBe(true);
    expect(screenOf(terminal, { NO_COLOR: '1' }).colour).toBe(false);
    expect(screenOf(terminal, { TERM: 'dumb' }).colour).toBe(false);
    expect(screenOf(pipe, {}).colour).toBe(false);
  });

  it('is as wide as the terminal, else COLUMNS, else 80', () => {
    expect(screenOf(terminal, { COLUMNS: '100' }).width).toBe(132);
    expect(screenOf(pipe, { COLUMNS: '100' }).width).toBe(100);
    expect(screenOf(pipe, { COLUMNS: 'wide' }).width).toBe(80);
  });
});
