// The programs as people install them: outside the checkout, with nothing of it on their PATH.
import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { controllerKubeconfig } from '../../src';
import { gpuNodes, REPOSITORY, useMcad } from '../__fixtures__/useMcad';
import { job } from '../__fixtures__/wrappers';

const mcad = useMcad({ nodes: gpuNodes(1, 1), controller: false });

const run = async (cwd, [command, ...args], env = process.env) =>
  (await promisify(execFile)(command, args, { cwd, env })).stdout;
const inScratch = (...path) => join(mcad.cluster.directory, ...path);

async function npmInstall(prefix, ...packages) {
  const install = ['npm', 'install', '--global', `--prefix=${prefix}`];
  await run(inScratch(), [...install, ...packages]);
}

/** The working tree, and not the last commit, as a repository of its own. */
async function gitUrl() {
  const repository = inScratch('repository');
  const list = ['git', 'ls-files', '-z', '-co', '--exclude-standard'];
  const files = (await run(REPOSITORY, list)).split('\0').filter(Boolean);
  for (const file of files.filter(f => existsSync(join(REPOSITORY, f)))) {
    cpSync(join(REPOSITORY, file), join(repository, file));
  }
  const git = [
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=t@example.test',
  ];
  await run(repository, [...git, 'init']);
  await run(repository, [...git, 'add', '--all']);
  await run(repository, [...git, 'commit', '--no-gpg-sign', '-qm', 'All']);
  return `git+file://${repository}`;
}

async function tarballs() {
  const pack = async name => {
    const out = inScratch(`${name}.tgz`);
    const workspace = ['yarn', 'workspace', `@mcad/${name}`];
    await run(REPOSITORY, [...workspace, 'pack', '--out', out]);
    return out;
  };
  // With --offline, a dependency that was left in would fail the installation.
  return [await pack('controller'), await pack('kubectl-plugin'), '--offline'];
}

/** An environment whose PATH has only what npm installed, Node and kubectl. */
function environmentOf(prefix) {
  const tools = join(prefix, 'tools');
  mkdirSync(tools);
  for (const tool of ['node', 'kubectl']) {
    symlinkSync(join(dirname(process.execPath), tool), join(tools, tool));
  }
  return {
    PATH: `${prefix}/bin:${tools}`,
    HOME: prefix,
    KUBECONFIG: mcad.cluster.kubeconfig,
  };
}

it.each([
  ['tarballs', tarballs],
  ['git', async () => [await gitUrl()]],
])(
  'submits, waits and shows the status, installed from %s',
  async (name, packages) => {
    const prefix = inScratch(name);
    await npmInstall(prefix, ...(await packages()));
    const env = environmentOf(prefix);
    const plugin = (...args) => run(prefix, ['kubectl', 'mcad', ...args], env);
    const program = join(prefix, 'bin/mcad-controller');
    const controller = mcad.cluster.spawn(name, program, [
      `--kubeconfig=${await controllerKubeconfig(mcad.cluster)}`,
      '--metrics-bind-address=0',
      '--health-probe-bind-address=0',
    ]);
    const manifest = job(name, { gpus: 1, seconds: 0 });
    writeFileSync(join(prefix, 'job.yaml'), stringify(manifest));

    try {
      await plugin('submit', '-f', 'job.yaml');
      await plugin('wait', name, '--timeout=100s');

      expect((await mcad.get(name)).status.state).toBe('Completed');
      expect(await plugin('status')).toContain(name);
      expect(
        await run(prefix, ['kubectl', '__complete', 'mcad', 'subm'], env),
      ).toMatch(/^submit/);
      const bundle = join(realpathSync(program), '../../dist');
      expect(readFileSync(`${bundle}/LICENSES.txt`, 'utf8')).toMatch(
        /^==== undici /m,
      );
    } finally {
      controller.kill();
      await controller.exited;
    }
  },
  300_000,
);
