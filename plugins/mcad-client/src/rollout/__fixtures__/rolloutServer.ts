import {
  clientOf,
  startServer,
  type Exchange,
} from '../../__fixtures__/servers';

export const AGENT = { namespace: 'ops', name: 'agent' };

/** An ExtendedDaemonSet whose latest revision is a canary. */
export function inCanary({
  revision = 2,
  version = '1',
  generation = 1,
  uid = 'uid-1',
  annotations = {},
  reason = 'AwaitingPromotion',
} = {}) {
  const replicaSet = `agent-${revision}`;
  return {
    metadata: {
      ...AGENT,
      uid,
      generation,
      annotations,
      resourceVersion: version,
    },
    spec: { template: { spec: { containers: [{ name: 'a', image: 'a:2' }] } } },
    status: {
      observedGeneration: 1,
      activeReplicaSet: 'agent-1',
      canary: { replicaSet, nodes: ['node-1'] },
      revisions: [
        { number: 1, replicaSet: 'agent-1' },
        { number: revision, replicaSet },
      ],
      conditions: [{ type: 'Ready', status: 'False', reason }],
    },
  };
}

/** An answer is a body, or the status of a refusal. The last of a list is given for ever. */
export type Answers = Record<string, (object | number)[]>;

function requestName({ request, path, query }: Exchange) {
  const resource = path.replace(/^.*\/(v1\w*)\/(namespaces\/[^/]+\/)?/, '');
  return `${query.watch ? 'WATCH' : request.method} ${resource}`;
}

/** A server that answers requests such as `GET pods`, serves these kinds, and forbids the rest. */
export async function rolloutServer(
  answers: Answers,
  kinds = ['ExtendedDaemonSet'],
) {
  const { url, received } = await startServer(exchange => {
    const list = answers[requestName(exchange)] ?? [403];
    const answer = list.length > 1 ? list.shift() : list[0];
    if (/\/v1\w*$/.test(exchange.path)) {
      exchange.json({ resources: kinds.map(kind => ({ kind, name: kind })) });
    } else if (typeof answer === 'number') exchange.refuse(answer);
    else if (exchange.query.watch) exchange.open();
    else exchange.json(answer);
  });
  const writes = () =>
    received
      .filter(({ request }) => request.method !== 'GET')
      .map(exchange => ({
        request: requestName(exchange),
        body: exchange.body,
      }))
      .filter(({ request }) => !request.includes('accessreviews'));
  return { client: clientOf(url), writes };
}
