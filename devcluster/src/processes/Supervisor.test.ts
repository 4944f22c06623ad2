import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, LOOPBACK, startListening } from './ports';
import { Supervisor } from './Supervisor';

let directory: string;
let supervisor: Supervisor;

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "mcad it's "));
  supervisor = new Supervisor(directory, directory);
});
afterEach(() => supervisor.stop());

const shell = (script: string, env = {}) =>
  supervisor.spawn('script', 'sh', ['-c', script], { env });

describe('Supervisor', () => {
  it("gives the program's own PID, its output and its end", async () => {
    const program = shell('echo "$GREETING $$" >&2; exec sleep 600', {
      GREETING: 'hello',
    });
    const [, pid] = await program.waitForOutput(/hello (\d+)\n/);
    expect(Number(pid)).toBe(program.pid);
    program.kill();
    expect(await program.exited).toEqual({ code: null, signal: 'SIGTERM' });
  });

  it('keeps the output of each run apart, also after the stop', async () => {
    const runs = [shell('echo one'), shell('echo two')];
    await Promise.all(runs.map(run => run.exited));
    await supervisor.stop();
    expect(runs.map(run => run.output())).toEqual(['one\n', 'two\n']);
    expect(existsSync(directory)).toBe(false);
    expect(() => shell('true')).toThrow('the cluster has stopped');
  });

  it('quotes the log of a program that ends too early', async () => {
    await expect(
      shell('echo bad flag; exit 2').waitForOutput(/ready/),
    ).rejects.toThrow(/never printed .*exit code 2.*\nbad flag/);
  });

  it('runs a command with input, and ends one that outlasts the cluster', async () => {
    const script = 'cat; echo warning >&2; exit 3';
    expect(await supervisor.run('sh', ['-c', script], { input: 'hi' })).toEqual(
      { code: 3, stdout: 'hi', stderr: 'warning\n' },
    );
    const endless = supervisor.run('sh', ['-c', 'sleep 600 & wait'], {});
    await supervisor.stop();
    expect((await endless).code).toBe(1);
  });

  it('names a program that is not there', async () => {
    const absent = supervisor.spawn('server', 'mcad-absent', []);
    await expect(absent.waitForOutput(/ready/)).rejects.toThrow(
      /mcad-absent.*not found/,
    );
  });
});

describe('startListening', () => {
  it('tries again when the port was taken after it was chosen', async () => {
    const squatter = createServer().listen(0, LOOPBACK);
    await once(squatter, 'listening');
    const ports = [(squatter.address() as AddressInfo).port];
    const server = await startListening(async () => {
      const port = ports.pop() ?? (await freePort());
      return supervisor.spawn('server', process.execPath, [
        '--eval',
        `net.createServer().listen(${port}, '${LOOPBACK}', () => console.log('up'.toUpperCase()))`,
      ]);
    }, /^UP$/m).finally(() => squatter.close());
    expect(server.logFile).toMatch(/server\.\d\.log$/);
  });

  it('does not try again after any other failure', async () => {
    const start = jest.fn(async () => shell('echo bad flag; exit 2'));
    await expect(startListening(start, /ready/)).rejects.toThrow('bad flag');
    expect(start).toHaveBeenCalledTimes(1);
  });
});
