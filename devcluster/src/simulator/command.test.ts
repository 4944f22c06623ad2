import { interpretCommand } from './command';

const shell = (script: string) =>
  interpretCommand({ command: ['sh', '-c', script] });

describe('interpretCommand', () => {
  it.each([
    [['sleep', '2'], undefined, 2000],
    [['/bin/sleep'], ['0.25'], 250],
    [undefined, ['sleep', '1m', '.5s'], 60_500],
    [['sleep', 'infinity'], undefined, Infinity],
    [['/bin/bash', '-c', '--'], ['sleep 3'], 3000],
    [['bash', '-o', 'pipefail', '-ec'], ['exec sleep 1', 'name'], 1000],
  ])('reads %j with arguments %j', (command, args, durationMs) => {
    expect(interpretCommand({ command, args })).toEqual({
      durationMs,
      exitCode: 0,
    });
  });

  it.each([
    ['sleep 1; exit 3', 1000, 3],
    ['sleep 1 && exit 1', 1000, 1],
    ['sleep 1 || exit 1', 1000, 0],
    ['false && sleep 5 || sleep 1', 1000, 0],
    ['sleep 1; false; exit', 1000, 1],
    ['exit 258; sleep 1', 0, 2],
    ['echo "a; exit 9" >&2; sleep "2"', 2000, 0],
    ['# exit 1\nsleep 1 &&\n  sleep 2\n', 3000, 0],
  ])('follows the script %j', (script, durationMs, exitCode) => {
    expect(shell(script)).toEqual({ durationMs, exitCode });
  });

  it.each([
    'python train.py; sleep 1',
    'while true; do sleep 1; done',
    'sleep 1 & sleep 2',
    'sleep $SECONDS',
    'sleep',
    'exit $?',
  ])('does not guess at %j', script => {
    expect(shell(script)).toBeUndefined();
  });

  it('knows nothing of a container with no command, or of a script file', () => {
    expect(interpretCommand({})).toBeUndefined();
    expect(interpretCommand({ command: ['sh', 'run.sh'] })).toBeUndefined();
  });
});
