import { clientOf, startServer } from '../__fixtures__/servers';
import { WrapperLogs } from './WrapperLogs';

const metadata = {
  namespace: 'a',
  name: 'train',
  uid: '1',
  resourceVersion: '1',
};
const wrapper = mcad => ({
  metadata,
  spec: { resources: {} },
  status: { mcad },
});
const pod = name => ({
  metadata: { ...metadata, name, uid: name },
  status: {
    containerStatuses: [
      { name: 'main', restartCount: 0, state: { running: {} } },
    ],
  },
});
const stamped = (second, text) => `2026-01-01T00:00:0${second}.5Z ${text}\n`;

/** Its caller may get the wrapper but not watch it, which has finished once a line says `end`. */
async function logsOf(pods, answerLog) {
  const lines = [];
  const problems = [];
  const { url } = await startServer(exchange => {
    const { path, query } = exchange;
    const phase = lines.includes('end') ? 'Finished' : 'Running';
    if (path.endsWith('/log')) answerLog(exchange);
    else if (path.endsWith('/train')) exchange.json(wrapper({ phase }));
    else if (!path.endsWith('/pods')) exchange.refuse(403);
    else if (query.watch) exchange.open();
    else exchange.json({ items: pods, metadata });
  });
  const logs = new WrapperLogs(clientOf(url), [wrapper({ phase: 'Running' })], {
    onLine: ({ text }) => lines.push(text),
    onProblem: message => problems.push(message),
  });
  return { logs, lines, problems };
}

describe("a wrapper's logs", () => {
  it('go on after a stream that breaks within a line, with no line lost or given twice', async () => {
    const { logs, lines } = await logsOf([pod('a')], ({ query, response }) => {
      if (query.sinceTime)
        response.write(
          stamped(1, 'one') + stamped(2, 'two') + stamped(3, 'end'),
        );
      else
        response.write(stamped(1, 'one') + stamped(2, 'two').slice(0, -2), () =>
          response.destroy(),
        );
    });
    await logs.follow();
    await logs.close();
    expect(lines).toEqual(['one', 'two', 'end']);
  });

  it('are read from the other pods when a node does not answer', async () => {
    const { logs, lines, problems } = await logsOf(
      [pod('a'), pod('b')],
      exchange => {
        if (exchange.path.includes('/pods/a/')) exchange.refuse(500);
        else exchange.response.end(stamped(1, '{"loss":1}'));
      },
    );
    expect(await logs.read(await logs.pods())).toEqual({ read: 1, unread: 1 });
    await logs.close();
    expect(lines).toEqual(['{"loss":1}']);
    expect(problems).toEqual(['the log of a/main cannot be read: no: 500']);
  });

  it('are not followed by someone who may not read them', async () => {
    const { logs } = await logsOf([pod('a')], exchange => exchange.refuse(403));
    await expect(logs.follow()).rejects.toMatchObject({ kind: 'Forbidden' });
    await logs.close();
  });
});
