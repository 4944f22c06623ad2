import { HELP, readOptions } from './options';

it('has the documented defaults', () => {
  expect(readOptions([], {})).toMatchObject({
    metricsBindAddress: { host: undefined, port: 8080 },
    healthProbeBindAddress: { host: undefined, port: 8081 },
    enableQueue: true,
    enableRollouts: true,
    leaderElect: true,
    leaderElectLeaseDuration: 15_000,
    requirePolicy: true,
    trustExistingWrappers: false,
  });
});

it.each([
  [['--leader-elect=false'], { leaderElect: false }],
  [
    ['--trust-existing-wrappers', '--kubeconfig', 'a=b'],
    { trustExistingWrappers: true, kubeconfig: 'a=b' },
  ],
  [
    ['--leader-elect-lease-duration=1m30s'],
    { leaderElectLeaseDuration: 90_000 },
  ],
  [
    ['--metrics-bind-address', '127.0.0.1:0'],
    { metricsBindAddress: { host: '127.0.0.1', port: 0 } },
  ],
  [
    ['--metrics-bind-address=[::1]:9'],
    { metricsBindAddress: { host: '::1', port: 9 } },
  ],
  [['--metrics-bind-address=0'], { metricsBindAddress: undefined }],
])('reads %j', (argv, options) => {
  expect(readOptions(argv, {})).toMatchObject(options);
});

it('takes a variable for a flag that is not given', () => {
  const env = {
    MCAD_LEADER_ELECT: 'false',
    MCAD_LOG_LEVEL: 'warn',
    MCAD_REQUIRE_POLICY: '',
  };

  expect(readOptions(['--log-level=debug'], env)).toMatchObject({
    leaderElect: false,
    logLevel: 'debug',
    requirePolicy: true,
  });
});

it.each([
  [['--leader'], {}, 'unknown flag --leader'],
  [['--leader-elect', 'false'], {}, 'a switch takes its value as --name=false'],
  [
    ['--enable-queue=false'],
    { MCAD_ENABLE_ROLLOUTS: 'false' },
    'are both false',
  ],
  [
    ['--dispatcher', '--admit-by=quota'],
    {},
    'does not go with --admit-by=quota',
  ],
  [['--move-after=0'], {}, 'expected never, or a duration'],
  [['--kubeconfig'], {}, '--kubeconfig needs a value'],
  [['--leader-elect=no'], {}, '--leader-elect is "no": expected true or false'],
  [['--metrics-bind-address=8080'], {}, 'expected an address such as :8080'],
  [['--metrics-bind-address=:70000'], {}, 'expected an address'],
  [
    [],
    { MCAD_LEADER_ELECT_LEASE_DURATION: '15' },
    'MCAD_LEADER_ELECT_LEASE_DURATION is "15"',
  ],
])('names the mistake in %j %j', (argv, env, message) => {
  expect(() => readOptions(argv, env)).toThrow(message);
});

it('lists each flag with its default in the help', () => {
  expect(HELP).toContain('--health-probe-bind-address ADDRESS (default :8081)');
});
