import { clientOf, startServer } from '../__fixtures__/servers';
import { watchQuotas } from './readQuotas';

const treeOf = (name, cpu) => ({
  name,
  resources: ['cpu'],
  nodes: [{ name: 'root', hard: true, quota: { cpu: '8' }, used: { cpu } }],
});
const statusWith = (resourceVersion, cpu) => ({
  metadata: { name: 'default', uid: 'uid', resourceVersion },
  status: { quotas: [treeOf('other', '0'), treeOf('teams', cpu)] },
});

it('follows the one tree that is named', async () => {
  const watching = Promise.withResolvers();
  const { url } = await startServer(exchange => {
    const first = statusWith('1', '2');
    if (exchange.query.watch) {
      exchange.open();
      watching.resolve(exchange.response);
    } else if (exchange.path.endsWith('/default')) exchange.json(first);
    else if (exchange.path.includes('/leases')) exchange.refuse(403);
    else exchange.json({ items: [first], metadata: { resourceVersion: '1' } });
  });
  const reports = watchQuotas(
    clientOf(url),
    'teams',
    new AbortController().signal,
  );
  const nextUse = async () =>
    (await reports.next()).value.trees.map(
      ({ nodes }) => nodes[0].resources[0].words,
    );

  expect(await nextUse()).toEqual(['2 of 8']);
  const event = { type: 'MODIFIED', object: statusWith('2', '5') };
  (await watching.promise).write(`${JSON.stringify(event)}\n`);
  expect(await nextUse()).toEqual(['5 of 8']);
  await reports.return();
});
