import { MARKUP, rollout, rolloutPage } from '../__fixtures__/answers';
import { card, show } from '../__fixtures__/show';

const open = (page, routes = {}) =>
  show('/mcad/rollouts/east/ops/agent', {
    rollout: async () => rolloutPage(rollout('agent'), page),
    ...routes,
  });

it('reads the logs only when asked, and shows what was kept as text', async () => {
  const log = {
    pod: 'agent-1',
    container: 'driver',
    node: 'node-2',
    kept: true,
    state: 'OOMKilled (exit code 137)',
    text: MARKUP,
  };
  const rolloutLogs = async () => ({ revision: 2, logs: [log], notes: [] });
  const { user, api } = await open({}, { rolloutLogs });
  const logs = await card('Logs');
  expect(api.rolloutLogs).not.toHaveBeenCalled();

  await user.click(logs.getByRole('button', { name: 'Show logs' }));
  expect(await logs.findByText(MARKUP)).toBeVisible();
  expect(logs.getByText(/exit code 137\)\. The pod is gone/)).toBeVisible();
});

it('says why there are none to read without a grant', async () => {
  await open({ logs: { allowed: false, reason: 'You have no grant.' } });
  const logs = await card('Logs');
  expect(logs.getByText('You have no grant.')).toBeVisible();
  expect(logs.queryByRole('button')).toBeNull();
});
