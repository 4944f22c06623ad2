import { LogCursor } from './LogCursor';

const line = (fraction, text) => `2026-01-01T01:00:05${fraction}+01:00 ${text}`;

function reader() {
  const cursor = new LogCursor();
  return (...lines) => ({
    since: cursor.resume(),
    texts: lines.flatMap(each => cursor.take(each)?.text ?? []),
  });
}

describe('a log that is read again', () => {
  it('gives each line once, also of those with the same time', () => {
    const read = reader();
    const first = [line('.1', 'a'), line('.25', 'b'), line('.25', 'b')];
    expect(read(...first)).toEqual({ texts: ['a', 'b', 'b'] });
    expect(read(...first, line('.25', 'c'), line('.3', ''))).toEqual({
      since: '2026-01-01T00:00:05Z',
      texts: ['c', ''],
    });
  });

  it('keeps a line that is out of order, and the parts of a progress bar', () => {
    const read = reader();
    const lines = [line('.2', 'out'), line('.1', '10%'), '20%'];
    expect(read(...lines).texts).toEqual(['out', '10%', '20%']);
    expect(read(...lines, line('.3', 'more')).texts).toEqual(['more']);
  });
});
