import { clientOf, startServer } from '../__fixtures__/servers';
import { dryRunItems, refuseTypos } from './dryRunItems';

const job = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'j' },
  spec: { paralelism: 2 },
};
const wrapper = {
  metadata: { namespace: 'ml', name: 'train' },
  spec: { components: [{ template: job }] },
};

async function tryWhereCreatesGet(code, warning?) {
  const resources = [{ name: 'jobs', kind: 'Job', namespaced: true }];
  const server = await startServer(exchange =>
    exchange.request.method === 'GET'
      ? exchange.json({ resources })
      : exchange.json(
          {},
          code,
          warning && exchange.query.fieldValidation === 'Warn'
            ? { warning }
            : {},
        ),
  );
  return refuseTypos(clientOf(server.url), wrapper);
}

it('refuses an item with an unknown field', () =>
  expect(
    tryWhereCreatesGet(
      400,
      '299 - "it is old", 299 - "unknown field \\"spec.paralelism\\""',
    ),
  ).rejects.toThrow('refuse Job "j": unknown field "spec.paralelism"'));

it("lets a wrapper queue while its item's webhook is down", () =>
  expect(tryWhereCreatesGet(500)).resolves.toBeUndefined());

it("lets a wrapper queue whose item's webhook takes no dry run", async () => {
  const resources = [{ name: 'jobs', kind: 'Job', namespaced: true }];
  const message = 'admission webhook "old" does not support dry run';
  const server = await startServer(exchange =>
    exchange.request.method === 'GET'
      ? exchange.json({ resources })
      : exchange.json({ message }, 400),
  );
  const spec = { resources: { GenericItems: [{ generictemplate: job }] } };

  await expect(
    dryRunItems(clientOf(server.url), { ...wrapper, spec }),
  ).resolves.toBeUndefined();
});
