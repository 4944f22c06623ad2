import { Estimator } from './Estimator';

/** Runs an estimator until it has published once. */
async function untilPublished(scene, admitted = 0) {
  const leadership = new AbortController();
  const log = { error: jest.fn() };
  const estimator = new Estimator({
    log,
    scene,
    sceneVersion: () => 1,
    onForecast: () => leadership.abort(),
  });
  estimator.noteCycle(admitted, 1);
  await estimator.run(leadership.signal);
  const summary = estimator.addTo({
    queue: [{ uid: 'a', reason: 'Fragmentation' }],
  });
  return { estimate: summary.queue[0].estimate, log };
}

it('does not even look at the queue until a rush is over', async () => {
  const rushedAt = Date.now();
  let lookedAt;
  const { estimate } = await untilPublished(() => {
    lookedAt = Date.now();
    return 'TooLarge';
  }, 50);

  expect(lookedAt - rushedAt).toBeGreaterThanOrEqual(2000);
  expect(estimate).toEqual({ unknown: 'TooLarge' });
});

it('logs a fault of its own, and leaves no stale estimate behind', async () => {
  const { estimate, log } = await untilPublished(() => {
    throw new Error('broken');
  });

  expect(estimate).toEqual({ unknown: 'Pending' });
  expect(log.error).toHaveBeenCalledTimes(1);
});
