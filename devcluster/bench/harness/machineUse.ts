// Who has the machine's cores: the benchmark with all that it has started, or others. From Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MS_PER_TICK, processStat } from './processUse';

/** A cluster at rest takes less than this share of a core. */
const QUIET = { cores: 0.15, forMs: 500, patienceMs: 20_000 };

function cpuMsOfOwnProcesses(): number {
  const all = readdirSync('/proc')
    .filter(name => /^\d+$/.test(name))
    .flatMap(name => {
      try {
        return { pid: Number(name), ...processStat(Number(name)) };
      } catch {
        // It has just ended.
        return [];
      }
    });
  const withChildren = (one): number =>
    all
      .filter(({ parent }) => parent === one.pid)
      .reduce((sum, child) => sum + withChildren(child), one.cpuMs);
  return withChildren(all.find(({ pid }) => pid === process.pid));
}

/** With the time that a hypervisor has taken. */
function cpuMsOfMachine(): number {
  const [user, nice, system, , , irq, softIrq, steal] = readFileSync(
    '/proc/stat',
    'utf8',
  )
    .match(/\d+/g)
    .map(Number);
  return (user + nice + system + irq + softIrq + steal) * MS_PER_TICK;
}

/** Gives a function that tells how many cores each side has used since, in the mean. */
export function meterCores() {
  const read = () => [
    performance.now(),
    cpuMsOfOwnProcesses(),
    cpuMsOfMachine(),
  ];
  const before = read();
  return () => {
    const [ms, own, all] = read().map((value, index) => value - before[index]);
    return { own: own / ms, others: Math.max(0, all - own) / ms };
  };
}

/** A control plane works on after its start, a change to a CRD and a burst. */
export async function untilQuiet(): Promise<void> {
  for (let waited = 0; waited < QUIET.patienceMs; waited += QUIET.forMs) {
    const cores = meterCores();
    await sleep(QUIET.forMs);
    if (cores().own < QUIET.cores) return;
  }
  console.log('The cluster has not come to rest.');
}
