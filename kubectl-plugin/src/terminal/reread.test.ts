import { reread } from './reread';

it('gives each result that differs, until it is stopped', async () => {
  const stopper = new AbortController();
  const results = [1, 1, 2, 2, 1];
  const read = async () => {
    if (results.length === 1) stopper.abort();
    return results.shift();
  };
  expect(await Array.fromAsync(reread(read, 0)(stopper.signal))).toEqual([
    1, 2, 1,
  ]);
});
