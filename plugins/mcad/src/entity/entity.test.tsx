import { EntityProvider } from '@backstage/plugin-catalog-react';
import { screen } from '@testing-library/react';
import { lists, LONG_NAME, rollout, wrapper } from '../__fixtures__/answers';
import { refusal, show } from '../__fixtures__/show';
import { EntityCard } from './EntityCard';
import { EntityTab } from './EntityTab';

const ID = { 'backstage.io/kubernetes-id': 'model' };

function showFor(Component, annotations, routes = {}) {
  const entity = {
    kind: 'Component',
    metadata: { name: 'model', annotations },
  };
  return show(
    '/catalog/default/component/model?namespace=other',
    routes,
    <EntityProvider entity={entity}>
      <Component />
    </EntityProvider>,
  );
}

describe.each([
  ['the tab', EntityTab],
  ['the card', EntityCard],
])('%s', (_, Component) => {
  it('asks only for what the annotations select, and shows long names whole', async () => {
    const { api } = await showFor(
      Component,
      { ...ID, 'backstage.io/kubernetes-namespace': 'ml' },
      lists([wrapper(LONG_NAME)]),
    );
    expect(await screen.findByRole('link', { name: LONG_NAME })).toBeVisible();
    for (const [query] of [
      ...api.wrappers.mock.calls,
      ...api.rollouts.mock.calls,
    ]) {
      expect(query).toMatchObject({
        namespace: 'ml',
        labelSelector: 'backstage.io/kubernetes-id=model',
      });
    }
  });

  it('says which label work needs when there is none', async () => {
    await showFor(Component, ID);
    expect(
      await screen.findByText(/labels match backstage.io\/kubernetes-id=model/),
    ).toBeVisible();
  });

  it('says which annotation to add, and asks for nothing', async () => {
    const { api } = await showFor(Component, {});
    expect(screen.getByText(/Add the annotation/)).toBeVisible();
    expect(api.wrappers).not.toHaveBeenCalled();
  });

  it.each([
    [400, /Check this entity's/],
    [403, /mcad\.wrapper\.read/],
    [500, /keeps trying/],
  ])('says what to do after a %d', async (status, advice) => {
    await showFor(Component, ID, { wrappers: refusal(status, 'No') });
    expect(await screen.findByRole('alert')).toHaveTextContent(advice);
  });
});

it('counts on the card what it does not list', async () => {
  const many = Array.from({ length: 7 }, (_, i) => wrapper(`job-${i}`));
  await showFor(EntityCard, ID, lists(many, [rollout('agent')]));
  expect(await screen.findByText(/tab has 3 more/)).toBeVisible();
  expect(screen.getByText('agent')).toBeVisible();
});
