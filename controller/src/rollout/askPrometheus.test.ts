import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { tmpdir } from 'node:os';
import { askPrometheus } from './askPrometheus';

const success = (resultType, result, rest = {}) =>
  JSON.stringify({ status: 'success', data: { resultType, result }, ...rest });

it.each([
  [
    [0.5, NaN],
    200,
    success('vector', [{ value: [0, '0.5'] }, { value: [0, 'NaN'] }]),
  ],
  [[3], 200, success('scalar', [0, '3'])],
  ['must give a scalar or an instant vector', 200, success('matrix', [])],
  [
    [3],
    200,
    success('scalar', [0, '3'], {
      warnings: [
        'PromQL info: metric might not be a counter, name does not end in _total',
      ],
    }),
  ],
  [
    'got a partial answer',
    200,
    success('vector', [], {
      warnings: ['PromQL info: harmless', 'remote_read: down'],
    }),
  ],
  ['got a partial answer', 200, success('vector', [], { isPartial: true })],
  [
    'was refused: parse error',
    400,
    '{"errorType":"bad_data","error":"parse error"}',
  ],
  ['got an answer that is not from Prometheus', 200, '<html>'],
  ['got HTTP 307 from Prometheus', 307, ''],
  ['gave more than 1 MiB; aggregate it', 200, ' '.repeat(2 ** 21)],
])('answers %j after one request', async (answer, status, body) => {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(status, { Location: '/elsewhere' }).end(body);
  });
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
  try {
    const url = `http://127.0.0.1:${server.address().port}/base/`;
    const { signal } = new AbortController();
    expect(await askPrometheus({ url }, 'up', signal)).toEqual(answer);
    expect(paths).toEqual(['/base/api/v1/query']);
  } finally {
    server.closeAllConnections();
    server.close();
  }
});

it('trusts the given CA and sends the token that the file holds now, and names what is wrong with either', async () => {
  const directory = mkdtempSync(`${tmpdir()}/prometheus-`);
  const [keyFile, caFile, tokenFile] = ['key', 'ca', 'token'].map(
    name => `${directory}/${name}`,
  );
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=p -addext subjectAltName=IP:127.0.0.1`;
  execFileSync(
    'openssl',
    [...request.split(' '), '-keyout', keyFile, '-out', caFile],
    { stdio: 'pipe' },
  );
  const server = createSecureServer(
    { key: readFileSync(keyFile), cert: readFileSync(caFile) },
    ({ headers }, response) => {
      const status = headers.authorization === 'Bearer new' ? 200 : 401;
      response.writeHead(status).end(success('scalar', [0, '1']));
    },
  );
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
  const url = `https://127.0.0.1:${server.address().port}`;
  const ask = files =>
    askPrometheus({ url, ...files }, 'up', new AbortController().signal);
  try {
    expect(await ask({})).toMatch(/does not trust .* --prometheus-ca-file$/);
    expect(await ask({ caFile, tokenFile })).toMatch(
      /token-file is empty or cannot be read$/,
    );
    writeFileSync(tokenFile, 'old');
    expect(await ask({ caFile, tokenFile })).toMatch(/^got HTTP 401/);
    writeFileSync(tokenFile, 'new\n');
    expect(await ask({ caFile, tokenFile })).toEqual([1]);
  } finally {
    server.close();
    rmSync(directory, { recursive: true });
  }
});
