import { screen } from '@testing-library/react';
import { cluster, lists, wrapper, wrapperPage } from '../__fixtures__/answers';
import { button, card, show } from '../__fixtures__/show';

const offers = (refusal = {}) =>
  ['cordon', 'uncordon', 'evacuate'].map(action => ({
    action,
    applies: true,
    allowed: true,
    ...refusal,
  }));

const member = (name, fields = {}) => ({
  name,
  uid: `uid-${name}`,
  labels: {},
  stage: 'Ready',
  reachable: true,
  nodes: 2,
  wrappers: 1,
  resources: cluster().capacity.pools[0].resources,
  actions: offers(),
  ...fields,
});

const overview = (members, routes = {}) =>
  show('/mcad?tab=cluster', {
    clusters: async () => ({
      clusters: [cluster({ name: 'hub', members })],
      notices: [],
    }),
    ...routes,
  });

const page = view =>
  show('/mcad/wrappers/hub/ml/train', {
    wrapper: async () => wrapperPage(wrapper('train', view)),
  });

it("shows each member's state and use, and where a wrapper runs", async () => {
  const lost = {
    stage: 'Unreachable',
    reachable: false,
    resources: [],
    message: 'No answer.',
  };
  const { user } = await overview(
    [member('north'), member('west', lost)],
    lists([wrapper('train', { stage: 'Unknown', member: 'west' })]),
  );

  const members = await card('Members of hub');
  expect(members.getByRole('meter', { name: 'GPU' })).toHaveAttribute(
    'aria-valuetext',
    '6 of 8',
  );
  expect(members.getByRole('row', { name: /west/ })).toHaveTextContent(
    /UnreachableNo answer\.Unknown/,
  );
  await user.click(screen.getByRole('tab', { name: 'Jobs' }));
  expect(
    (await card('Running')).getByRole('row', { name: /train/ }),
  ).toHaveTextContent(/on westUnknown/);
});

it('says that a hub has no members', async () => {
  await overview([]);
  expect(
    (await card('Members of hub')).getByText(/nothing can start/),
  ).toBeVisible();
});

it('evacuates a member that has no controller, once the risk has been shown', async () => {
  const stage = 'NoController';
  const { api, user } = await overview([
    member('north'),
    member('west', { stage, evacuationRisk: 'The hub deletes its jobs.' }),
  ]);

  await user.click(await button('Evacuate west'));
  expect(screen.getByRole('dialog')).toHaveTextContent('deletes its jobs');
  expect(screen.queryByLabelText('Evacuate north')).toBeNull();
  expect(api.actOnMember).not.toHaveBeenCalled();
  await user.click(await button('Evacuate'));

  expect(api.actOnMember).toHaveBeenCalledWith(
    { cluster: 'hub', name: 'west' },
    { action: 'evacuate', uid: 'uid-west', seen: { stage } },
  );
});

it('uncordons the member that was shown, and sends nothing without the permission', async () => {
  const { api, user } = await overview([
    member('north', {
      actions: offers({ allowed: false, reason: 'Not yours.' }),
    }),
    member('west', { cordoned: true }),
  ]);

  await user.click(await button('Cordon north'));
  await user.click(await button('Uncordon west'));

  expect(await button('Cordon north')).toHaveAccessibleDescription(
    'Not yours.',
  );
  expect(api.actOnMember.mock.calls).toEqual([
    [
      { cluster: 'hub', name: 'west' },
      { action: 'uncordon', uid: 'uid-west', seen: { stage: 'Ready' } },
    ],
  ]);
});

it('gives the reason for each member', async () => {
  const memberReasons = [
    { name: 'west', reason: 'Cordoned', message: 'It is cordoned.' },
  ];
  await page({ memberReasons });

  expect(
    (await card('Why no member takes it')).getByRole('row', { name: /west/ }),
  ).toHaveTextContent('It is cordoned.');
});

it('says where the pods are, and how to read their logs', async () => {
  await page({
    stage: 'Running',
    member: 'west',
    pods: { expected: 2, running: 1 },
  });

  const pods = await card('Pods');
  expect(pods.getByText('1 of 2')).toBeVisible();
  expect(pods.getByText('kubectl mcad logs train -n ml')).toBeVisible();
});
