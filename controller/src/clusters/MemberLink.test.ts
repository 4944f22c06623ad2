import { once } from 'node:events';
import { createServer } from 'node:http';
import { KubeClient } from '@mcad/kube';
import { MemberLink } from './MemberLink';

const AGENTS = /daemonset/;

const stops = [];
afterAll(() => Promise.all(stops.map(stop => stop())));

it.concurrent.each([
  ['may not list', 403],
  ['does not serve', 404],
])(
  'catches up with a member that was down at the start, and %s the kinds of agents',
  async (_, refusal) => {
    let isUp = false;
    // The agents' lists are answered only once the probe has been.
    const probed = Promise.withResolvers();
    const member = createServer(async ({ url }, response) => {
      const answer = (code, body = { kind: 'Status', code, message: 'no' }) =>
        response.writeHead(code).end(JSON.stringify(body));
      if (!isUp) return answer(503);
      if (AGENTS.test(url)) return probed.promise.then(() => answer(refusal));
      if (url.includes('watch=')) return response.flushHeaders();
      return answer(200, { metadata: { resourceVersion: '1' }, items: [] });
    });
    await once(member.listen(0, '127.0.0.1'), 'listening');
    const server = `http://127.0.0.1:${member.address().port}`;
    const current = Promise.withResolvers();
    const link = new MemberLink(
      new KubeClient(
        { server, credentials: { get: async () => ({}) } },
        { userAgent: 'test' },
      ),
      () => {
        if (link.outage) isUp = true;
        if (link.finding) probed.resolve();
        if (link.isCurrent) current.resolve();
      },
    );
    stops.push(async () => {
      await link.stop();
      member.close().closeAllConnections();
    });

    link.start();
    await current.promise;

    expect(link.outage).toBeUndefined();
  },
  20_000,
);
