import { eventually } from './eventually';

describe('eventually', () => {
  it('returns the first result that passes', async () => {
    let tries = 0;
    const result = await eventually(async () => {
      expect(++tries).toBe(3);
      return 'passed';
    });
    expect(result).toBe('passed');
  });

  it('throws the last failure', async () => {
    let last;
    const failure = await eventually(
      () => {
        last = new Error('not yet');
        throw last;
      },
      { timeoutMs: 30 },
    ).catch(error => error);
    expect(failure).toBe(last);
  });

  it('gives up when its signal says so', async () => {
    const controller = new AbortController();
    const waiting = eventually(
      () => {
        controller.abort(new Error('etcd died'));
        throw new Error('not yet');
      },
      { signal: controller.signal },
    );
    await expect(waiting).rejects.toThrow('etcd died');
  });
});
