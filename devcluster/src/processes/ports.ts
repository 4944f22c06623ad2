import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import type { SupervisedProcess } from './SupervisedProcess';

/** The only address that the cluster listens on. */
export const LOOPBACK = '127.0.0.1';

// Below the range that Linux and macOS give to outgoing connections, so that none
// takes the API server's port while it is stopped.
const LOWEST_PORT = 20_000;
const HIGHEST_PORT = 32_000;
const PORTS_TO_TRY = 100;
const STARTS_TO_TRY = 5;

function isFree(port: number): Promise<boolean> {
  return new Promise(resolve => {
    const server = createServer();
    server.once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}

/** A loopback port that was free a moment ago. */
export async function freePort(): Promise<number> {
  for (let tried = 0; tried < PORTS_TO_TRY; tried++) {
    const port = randomInt(LOWEST_PORT, HIGHEST_PORT);
    if (await isFree(port)) return port;
  }
  throw new Error(`Found no free port on ${LOOPBACK}`);
}

/**
 * Starts a server and waits until it prints `listening`, so that nobody calls a
 * stranger who took the port first. When one did, it calls `start` again.
 */
export async function startListening(
  start: () => Promise<SupervisedProcess>,
  listening: RegExp,
): Promise<SupervisedProcess> {
  for (let attempt = 1; ; attempt++) {
    const server = await start();
    try {
      await server.waitForOutput(listening);
      return server;
    } catch (error) {
      server.kill('SIGKILL');
      const taken = /address already in use/i.test(server.output());
      if (!taken || attempt === STARTS_TO_TRY) throw error;
    }
  }
}
