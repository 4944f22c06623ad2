import { cleanUp, folderWith } from '../__fixtures__/cleanUp';
import { startServer } from '../__fixtures__/servers';
import { MemberContexts } from './MemberContexts';

const EAST = { name: 'east', queueStatusUid: 'of-east' };
const EXEC = {
  apiVersion: 'client.authentication.k8s.io/v1',
  command: 'sign-in',
};

const cluster = uid => startServer(each => each.json({ metadata: { uid } }));

/** `servers` is by context. Those in `signsIn` have a user that runs a program. */
function contextsOf(servers, { context = undefined, signsIn = [] } = {}) {
  const names = Object.keys(servers);
  const config = JSON.stringify({
    clusters: names.map(name => ({
      name,
      cluster: { server: servers[name].url },
    })),
    users: names.map(name => ({
      name,
      user: signsIn.includes(name) ? { exec: EXEC } : {},
    })),
    contexts: names.map(name => ({
      name,
      context: { cluster: name, user: name },
    })),
  });
  const kubeconfig = folderWith({ config }).path('config');
  const contexts = new MemberContexts(
    { kubeconfig, context, env: {} },
    { userAgent: 'test' },
  );
  cleanUp(() => contexts.close());
  return contexts;
}

const chosen = async contexts =>
  (await contexts.reach(EAST)).connection.contextName;

it("asks no other cluster when the context has the member's name", async () => {
  const servers = { other: await cluster('x'), east: await cluster('of-east') };

  expect(await chosen(contextsOf(servers))).toBe('east');
  expect(servers.other.received).toEqual([]);
});

it('passes over a context that only has the name, and one that is refused', async () => {
  const servers = {
    east: await cluster('x'),
    old: await startServer(each => each.refuse(401)),
    prod: await cluster('of-east'),
  };

  expect(await chosen(contextsOf(servers))).toBe('prod');
});

it('tries a context that runs a program only if its name suggests the member', async () => {
  const servers = {
    prod: await cluster('of-east'),
    'eks/east': await cluster('of-east'),
  };
  const signsIn = Object.keys(servers);

  expect(await chosen(contextsOf(servers, { signsIn }))).toBe('eks/east');
  expect(servers.prod.received).toEqual([]);
});

it('refuses a given context that leads elsewhere, and says when there is none', async () => {
  const servers = {
    other: await cluster('x'),
    down: await startServer(each => each.refuse(503)),
  };

  await expect(
    chosen(contextsOf(servers, { context: 'other' })),
  ).rejects.toMatchObject({ reason: 'WrongContext' });
  await expect(chosen(contextsOf(servers))).rejects.toThrow(
    '(no answer from down). Name one with --member-context',
  );
});
