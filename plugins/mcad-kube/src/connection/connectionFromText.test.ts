import { connectionFromText } from './connectionFromText';

const SECRET = 'hunter2';
const server = 'https://member.example.test';

const text = (cluster, user, more = {}) =>
  JSON.stringify({
    contexts: [{ name: 'c', context: { cluster: 'it', user: 'me' } }],
    clusters: [{ name: 'it', cluster: { server, ...cluster } }],
    users: [{ name: 'me', user }],
    ...more,
  });

const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: SECRET };

it('reads the only context', async () => {
  const connection = await connectionFromText(text({}, { token: SECRET }), {
    env: {},
  });

  expect(connection.server).toBe(server);
  expect(await connection.credentials.get()).toMatchObject({
    authorization: `Bearer ${SECRET}`,
  });
});

it('takes a plugin where that is allowed', async () => {
  const connection = connectionFromText(text({}, { exec }), {
    allowLocal: true,
    env: {},
  });

  await expect(connection).resolves.toMatchObject({ server });
});

it.each([
  [{ 'token-file': __filename }, undefined],
  [
    {
      'auth-provider': {
        name: 'oidc',
        config: {
          'id-token': 'id',
          tokenFile: __filename,
          'cmd-path': SECRET,
          'refresh-token': 'r',
          'idp-certificate-authority': SECRET,
        },
      },
    },
    'Bearer id',
  ],
])(
  'acts on none of the further files and programs in %j',
  async (user, header) => {
    const { credentials } = await connectionFromText(text({}, user), {
      env: {},
    });

    expect((await credentials.get()).authorization).toBe(header);
  },
);

it.each([
  [text({}, { exec }), 'run a program (exec)'],
  [text({}, { token: 'a', tokenFile: SECRET }), 'read a file (tokenFile)'],
  [text({}, { 'client-key': SECRET }), 'read a file (client-key)'],
  [
    text({}, { 'client-certificate': SECRET }),
    'read a file (client-certificate)',
  ],
  [
    text({ 'certificate-authority': SECRET }, {}),
    'read a file (certificate-authority)',
  ],
  [text({ server: `https://me:${SECRET}@example.test` }, {}), 'holds a user'],
  [text({ server: `${server}/?token=${SECRET}` }, {}), 'or a query'],
  [text({ server: `ftp://me:${SECRET}@example.test` }, {}), 'not an https URL'],
  [
    text({ 'proxy-url': `x://me:${SECRET}@example.test` }, {}),
    'proxy-url is not',
  ],
  [text({}, { token: `${SECRET}\nmore` }), 'not one line'],
  [text({}, { 'auth-provider': { name: SECRET } }), 'gives no token'],
  [text({}, {}, { 'current-context': SECRET }), 'names no context'],
  [text({}, {}, { users: [] }), 'lacks a cluster or a user'],
  [`users:\n- user: { token: "${SECRET}\\q" }`, 'line 2 is not valid YAML'],
  [`token: *${SECRET}`, 'not valid'],
  [SECRET, 'not a kubeconfig'],
])('refuses %s, and does not quote it', async (kubeconfig, cause) => {
  const { message } = await connectionFromText(kubeconfig, { env: {} }).catch(
    error => error,
  );

  expect(message).toContain(cause);
  expect(message).not.toContain(SECRET);
});
