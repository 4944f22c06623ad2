import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, startDevCluster } from '../../src';
import { Supervisor } from '../../src/processes/Supervisor';

const PROGRAM = join(__dirname, '../../bin/mcad-devcluster.mjs');

let temporary: string;
// Ends the programs under test if this test is itself killed.
let supervisor: Supervisor;

beforeAll(() => {
  const logs = mkdtempSync(join(tmpdir(), 'mcad-logs-'));
  supervisor = new Supervisor(logs, logs);
});
afterAll(() => supervisor.stop());

beforeEach(() => {
  temporary = mkdtempSync(join(tmpdir(), 'mcad-cleanup-'));
});
afterEach(() => rmSync(temporary, { recursive: true, force: true }));

/** `PID COMMAND` for each process. Small Linux images have no `ps`, and macOS has no /proc. */
function allProcesses(): string[] {
  if (!existsSync('/proc/self')) {
    const flags = ['-A', '-ww', '-o', 'pid=', '-o', 'args='];
    return execFileSync('ps', flags, { encoding: 'utf8' }).split('\n');
  }
  return readdirSync('/proc').map(pid => {
    try {
      return `${pid} ${readFileSync(`/proc/${pid}/cmdline`, 'utf8')}`;
    } catch {
      return '';
    }
  });
}

/** Every component, and the watchdog, has the cluster's directory in its arguments. */
const ourProcesses = () =>
  allProcesses().filter(line => line.includes(temporary));

/** Starts mcad-devcluster in a process group of its own. */
const run = (...args: string[]) =>
  supervisor.spawn('cli', process.execPath, [PROGRAM, ...args], {
    env: { TMPDIR: temporary },
  });

function expectNothingLeft() {
  expect(ourProcesses()).toEqual([]);
  expect(readdirSync(temporary).filter(name => /^mcad/.test(name))).toEqual([]);
}

describe('mcad-devcluster up', () => {
  it('serves until Ctrl-C, and leaves nothing', async () => {
    const up = run('up', '--nodes', '2', '--gpus', '4');
    const [, kubeconfig] = await up.waitForOutput(/^export KUBECONFIG=(.+)\n/m);
    const { stdout } = await supervisor.run(
      'kubectl',
      ['get', 'nodes', '-o', 'jsonpath={..allocatable.nvidia\\.com/gpu}'],
      {
        env: { KUBECONFIG: kubeconfig, KUBECACHEDIR: join(temporary, 'cache') },
      },
    );
    expect(stdout).toBe('4 4');
    expect(ourProcesses().length).toBeGreaterThanOrEqual(5);

    process.kill(-up.pid, 'SIGINT');
    expect(await up.exited).toMatchObject({ code: 0 });
    expectNothingLeft();
  });

  it('leaves nothing after kill -9 of its whole process group', async () => {
    const up = run('up');
    await up.waitForOutput(/KUBECONFIG/);
    process.kill(-up.pid, 'SIGKILL');
    await eventually(expectNothingLeft);
  });

  it.each(['SIGINT', 'SIGTERM', 'SIGKILL'])(
    'leaves nothing after a %s while it starts',
    async signal => {
      const up = run('up');
      await up.waitForOutput(/API server/);
      process.kill(up.pid, signal);
      await up.exited;
      await eventually(expectNothingLeft);
    },
  );

  it("fails with a component's log when that dies", async () => {
    const up = run('up', '--nodes', '0');
    await up.waitForOutput(/KUBECONFIG/);
    const etcd = ourProcesses().find(line => line.includes('--data-dir'))!;
    process.kill(parseInt(etcd, 10), 'SIGKILL');
    expect(await up.exited).toMatchObject({ code: 1 });
    expect(up.output()).toMatch(/etcd died \(SIGKILL\). Its log ends:\n.+/);
    expectNothingLeft();
  });

  it.each([
    [['up', '--nodes', 'many'], '--nodes must be a whole number'],
    [['up', '--colour'], '--colour'],
    [['down'], 'Unknown command down'],
  ])('refuses %j', async (args, message) => {
    const refused = run(...args);
    expect(await refused.exited).toMatchObject({ code: 2 });
    expect(refused.output()).toContain(message);
  });
});

describe('mcad-devcluster shell', () => {
  it("keeps out the user's .bashrc, and leaves nothing, not even a background job", async () => {
    writeFileSync(join(temporary, '.bashrc'), 'export KUBECONFIG=/dev/null\n');
    const typed = [
      'kubectl get nodes -o name',
      'tail -f "$CLUSTER_DIR/audit.log" >/dev/null &',
      'exit\n',
    ];
    // util-linux's script gives it a terminal.
    const { code, stdout } = await supervisor.run(
      'script',
      ['-qec', `'${process.execPath}' '${PROGRAM}' shell`, '/dev/null'],
      {
        env: { TMPDIR: temporary, HOME: temporary, SHELL: '/bin/sh' },
        input: typed.join('\n'),
      },
    );
    expect(stdout).toContain('(mcad) $ ');
    expect(stdout).toContain('node/node-3');
    expect(code).toBe(0);
    await eventually(expectNothingLeft);
  });
});

describe('startDevCluster', () => {
  it('stops what it started when it fails, and keeps the logs in a chosen directory', async () => {
    await expect(
      startDevCluster({ directory: temporary, manifests: ['absent.yaml'] }),
    ).rejects.toThrow(/absent\.yaml.* does not exist/);
    expect(ourProcesses()).toEqual([]);
    const files = readdirSync(temporary);
    expect(files).toContain('kube-apiserver.log');
    expect(files.filter(name => name.startsWith('state-'))).toEqual([]);
  });
});
