import { createServer } from 'node:http';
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
    'got an answer with warnings, which may be partial',
    200,
    success('vector', [], { warnings: ['down'] }),
  ],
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
    const address = `http://127.0.0.1:${server.address().port}/base/`;
    const { signal } = new AbortController();
    expect(await askPrometheus(address, 'up', signal)).toEqual(answer);
    expect(paths).toEqual(['/base/api/v1/query']);
  } finally {
    server.closeAllConnections();
    server.close();
  }
});
