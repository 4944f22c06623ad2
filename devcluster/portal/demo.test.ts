import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { REPOSITORY } from '../e2e/__fixtures__/useMcad';
import { eventually } from '../src';

async function addressIn(output) {
  for await (const line of createInterface(output)) {
    const match = /^Portal: (http:\/\/localhost:\d+)$/.exec(line);
    if (match) return match[1];
  }
  throw new Error('The demo ended without a portal');
}

it('prints the address of a portal that answers, and ends it with the demo', async () => {
  const demo = spawn('mcad-devcluster', ['demo'], {
    cwd: REPOSITORY,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(demo, 'exit');
  let url;
  try {
    url = await addressIn(demo.stdout);
    demo.stdout.resume();

    expect(await (await fetch(url)).text()).toContain('mcad example portal');
    expect((await fetch(`${url}/api/mcad/clusters`)).status).toBe(401);
    const session = await (await fetch(`${url}/api/auth/guest/refresh`)).json();
    const headers = {
      Authorization: `Bearer ${session.backstageIdentity.token}`,
    };
    await eventually(async () => {
      const answer = await fetch(`${url}/api/mcad/clusters`, { headers });
      expect(await answer.json()).toMatchObject({
        clusters: [{ name: 'demo', health: { state: 'Ready' } }],
        notices: [],
      });
    });
  } finally {
    demo.kill('SIGINT');
    await exited;
  }
  await expect(fetch(url)).rejects.toThrow();
});
