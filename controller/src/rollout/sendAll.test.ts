import { ApiError } from '@mcad/kube';
import { RefusedWrites } from './RefusedWrites';
import { sendAll } from './sendAll';

/** Sends 100 writes that all get this answer. */
async function sendBatch(error, brake = { engaged: false }) {
  const seen = { sent: 0, mostAtOnce: 0 };
  let open = 0;
  const send = async () => {
    seen.sent++;
    seen.mostAtOnce = Math.max(seen.mostAtOnce, ++open);
    await new Promise(setImmediate);
    open--;
    if (error) throw error;
  };
  const writes = Array.from({ length: 100 }, () => ({ send }));
  const { errors } = await sendAll(writes, new RefusedWrites(), brake);
  return { ...seen, failed: errors.length };
}

it('sends every write, 32 at a time', async () => {
  expect(await sendBatch()).toEqual({ sent: 100, mostAtOnce: 32, failed: 0 });
});

it('spares a server that asks for less the rest of the batch', async () => {
  const seen = await sendBatch(new ApiError('Throttled', 'too many requests'));
  expect(seen).toMatchObject({ sent: 32, failed: 32 });
});

it('starts nothing more after ten failures in a row, or one with the brake engaged', async () => {
  const error = new Error('no answer');
  expect(await sendBatch(error)).toMatchObject({ sent: 32 + 9 });
  expect(await sendBatch(error, { engaged: true })).toMatchObject({ sent: 32 });
});
