import { readFileSync, writeFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { parse } from 'yaml';
import { REPOSITORY, useMcad } from '../__fixtures__/useMcad';
import { readBuiltInKinds } from './readBuiltInKinds';

const LINT = `${REPOSITORY}/kubectl-plugin/src/lint`;
const TABLE = `${LINT}/builtInKinds.json`;
const fixture = name =>
  readFileSync(`${LINT}/__fixtures__/${name}.yaml`, 'utf8');
const MISTAKES = parse(fixture('mistakes'));

const mcad = useMcad({ nodes: [], controller: false });

it('carries the kinds that the API server publishes (MCAD_UPDATE_KINDS=1 rewrites them)', async () => {
  const published = await readBuiltInKinds(mcad.client);
  if (process.env.MCAD_UPDATE_KINDS) {
    writeFileSync(TABLE, `${JSON.stringify(published, null, 2)}\n`);
  }
  expect(JSON.parse(readFileSync(TABLE, 'utf8'))).toEqual(published);
});

it.each(Object.keys(MISTAKES))(
  'agrees with kubectl apply on %s',
  async name => {
    const clean = fixture(`samples/${name}`);
    const disagreements = [];
    for (const { change, refused = false } of [
      { change: ['', ''] },
      ...MISTAKES[name],
    ]) {
      const { code, stderr } = await mcad.cluster.kubectl(
        ['apply', '--dry-run=server', '-f', '-'],
        { input: clean.replace(...change) },
      );
      if ((code !== 0) !== refused) disagreements.push({ change, stderr });
    }
    expect(disagreements).toEqual([]);
  },
);

describe('kubectl mcad lint', () => {
  const run = (input, ...flags) =>
    spawnSync('kubectl', ['mcad', 'lint', '-f', '-', ...flags], {
      input,
      encoding: 'utf8',
      env: { ...process.env, KUBECONFIG: '/nonexistent' },
    });

  it('needs no kubeconfig', () => {
    expect(run(fixture('samples/job'))).toMatchObject({
      status: 0,
      stdout: 'Checked 1 object: no problems.\n',
      stderr: '',
    });
  });

  it('exits with 3, and keeps control characters from the terminal', () => {
    const text = fixture('samples/job').replace('parallelism', '"\\e[2Jx"');
    const { status, stdout } = run(text, '--warnings-as-errors');
    expect(status).toBe(3);
    expect(stdout).toContain('spec.\\u001b[2Jx');
    expect(stdout).not.toContain('\u001b');
  });

  it('reports a file that it cannot read as JSON too', () => {
    const { status, stdout } = run('a:\n\tb: 1', '-o', 'json');
    expect(status).toBe(3);
    expect(JSON.parse(stdout)).toMatchObject({
      valid: false,
      findings: [{ rule: 'file', file: '<stdin>', line: 2 }],
    });
  });
});
