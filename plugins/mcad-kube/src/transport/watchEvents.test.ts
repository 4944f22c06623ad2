import { Readable } from 'node:stream';
import { watchEvents } from './watchEvents';

const read = (chunks: Buffer[]) =>
  Array.fromAsync(watchEvents(Readable.from(chunks)));

describe('watchEvents', () => {
  it('reads the same events wherever the chunks end', async () => {
    const events = ['é李', '🚀'].map(name => ({
      type: 'ADDED',
      object: { metadata: { name } },
    }));
    const bytes = Buffer.from(events.map(e => JSON.stringify(e)).join('\n\n'));
    for (let cut = 0; cut < bytes.length; cut++) {
      expect(await read([bytes.subarray(0, cut), bytes.subarray(cut)])).toEqual(
        events,
      );
    }
    expect(await read([...bytes].map(byte => Buffer.of(byte)))).toEqual(events);
  });

  it.each([
    ['{"type":"ERROR","object":{"code":410}}\n', 'Expired'],
    ['{"type":"ADDED","obj', 'Server'],
    ['{"type":"ADDED","object":{}}\n', 'Server'],
    ['null\n', 'Server'],
  ])('throws on %j', async (text, kind) => {
    await expect(read([Buffer.from(text)])).rejects.toMatchObject({ kind });
  });
});
