// How long kubectl mcad takes from start to exit, as a multiple of bare Node's start-up.
// `status` runs against the cluster that the demo leaves behind.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';

const WARM_UPS = 3;
const ROUNDS = 21;
const PLUGIN = 'kubectl-plugin/bin/kubectl-mcad.mjs';

const CASES = [
  { name: 'node -e 0', args: ['-e', '0'], limit: undefined },
  { name: '--help', args: [PLUGIN, '--help'], limit: 2.5 },
  { name: 'submit --help', args: [PLUGIN, 'submit', '--help'], limit: 2.5 },
  { name: 'status', args: [PLUGIN, 'status'], limit: 6 },
  { name: 'status -A', args: [PLUGIN, 'status', '-A'], limit: 6 },
];

const median = (values: number[]) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** By turns, so that a change in the machine's load meets every case alike. */
function measure(kubeconfig: string): number[] {
  // Node reads those certificates at every start, which would flatter each ratio.
  const env = {
    ...process.env,
    KUBECONFIG: kubeconfig,
    NODE_EXTRA_CA_CERTS: undefined,
  };
  const rounds = Array.from({ length: WARM_UPS + ROUNDS }, () =>
    CASES.map(({ args }) => {
      const start = performance.now();
      execFileSync(process.execPath, args, { env });
      return performance.now() - start;
    }),
  ).slice(WARM_UPS);
  return CASES.map((_, index) => median(rounds.map(round => round[index])));
}

function report(medians: number[]): void {
  console.log(`Medians of ${ROUNDS} runs each:`);
  CASES.forEach(({ name, limit }, index) => {
    const ratio = medians[index] / medians[0];
    const isMet = !limit || ratio <= limit;
    const verdict = limit ? `, ${isMet ? 'within' : 'OVER'} ${limit}` : '';
    console.log(
      `${name.padEnd(14)} ${medians[index].toFixed(0).padStart(4)} ms  ${ratio.toFixed(2)} times${verdict}`,
    );
    if (!isMet) process.exitCode = 1;
  });
}

async function main() {
  const demo = spawn('mcad-devcluster', ['demo', '--no-portal']);
  const exited = once(demo, 'exit');
  let output = '';
  const storyIsOver = new Promise<boolean>(resolve => {
    const take = (chunk: Buffer) => {
      output += chunk;
      if (output.includes('The cluster stays up')) resolve(true);
    };
    demo.stdout.on('data', take);
    demo.stderr.on('data', take);
  });
  try {
    const isUp = await Promise.race([storyIsOver, exited.then(() => false)]);
    const [, kubeconfig] = /KUBECONFIG='?([^'\s]+)/.exec(output) ?? [];
    if (!isUp || !kubeconfig) throw new Error(`The demo failed:\n${output}`);
    report(measure(kubeconfig));
  } finally {
    demo.kill('SIGINT');
    await exited;
  }
}

void main();
