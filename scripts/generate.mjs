// Writes the files that follow from others: CRDs from the zod schemas, and install.yaml from
// the chart. With --check it changes nothing, and fails if one is stale.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { emit as emitText, load } from './generated.mjs';
import { inRepository } from './repository.mjs';

const CHART = inRepository('controller/chart');
const NAMESPACE = 'mcad-system';
// The policy mcad-keep refuses to delete what has this label.
const KEPT = { 'mcad.dev/keep': 'true' };

function emit(path, source, objects) {
  // Kubernetes reads YAML 1.1, in which more words need quotes.
  const options = {
    version: '1.1',
    lineWidth: 0,
    aliasDuplicateObjects: false,
  };
  const documents = objects.map(object => stringify(object, options));
  const text = `# Generated from ${source} by \`yarn generate\`. Do not edit.\n${documents.join('---\n')}`;
  emitText(path, text);
}

const core = await load('plugins/mcad-core/src/testing.ts');

// Deleting a CRD deletes all its objects, and with them everything that they run.
function keptCrd(definition) {
  const crd = core.toCrd(definition);
  crd.metadata.labels = { ...crd.metadata.labels, ...KEPT };
  crd.metadata.annotations = {
    'helm.sh/resource-policy': 'keep',
    'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
  };
  return crd;
}

emit(
  'controller/chart/generated/queue-crds.yaml',
  "the core's schemas",
  [
    core.APP_WRAPPER_CRD,
    core.QUOTA_SUBTREE_CRD,
    core.FLAVOR_CRD,
    core.BOOKING_CRD,
    core.QUEUE_STATUS_CRD,
    core.MEMBER_CLUSTER_CRD,
    core.USAGE_RECORD_CRD,
  ].map(keptCrd),
);
emit(
  'controller/chart/generated/legacy-crds.yaml',
  "the core's schemas",
  [
    {
      ...core.APP_WRAPPER_CRD,
      selectable: undefined,
      type: core.LEGACY_APP_WRAPPERS,
      alsoServed: [],
      shortNames: undefined,
    },
    core.LEGACY_QUOTA_SUBTREE_CRD,
  ].map(keptCrd),
);
emit(
  'controller/chart/generated/rollout-crds.yaml',
  "the core's schemas",
  core.ROLLOUT_CRDS.map(keptCrd),
);
emit('controller/chart/generated/kept-log-crd.yaml', "the core's schemas", [
  keptCrd(core.KEPT_LOG_CRD),
]);

const healthCheck = ({ group, kind }) => [
  `resource.customizations.health.${group}_${kind}`,
  readFileSync(
    inRepository(`controller/argocd/${kind.toLowerCase()}.lua`),
    'utf8',
  ),
];
const checkedTypes = [
  core.APP_WRAPPERS,
  core.LEGACY_APP_WRAPPERS,
  core.EXTENDED_DAEMON_SETS,
];

// What the controller has written is no drift. Argo CD cannot tell that of what it has removed or
// put in a keyed list, nor of a `suspend: false` that the mutating policy has turned.
const GATE = '{"name": "mcad.dev/admission"}';
function ignoredDifferences({ group, kind, hasRunPolicy }) {
  const suspend = `.spec${hasRunPolicy ? '.runPolicy' : ''}.suspend | select(. == false)`;
  const jqPathExpressions = {
    Pod: [
      `.spec.schedulingGates | select(. == [${GATE}])`,
      `.spec.schedulingGates[]? | select(. == ${GATE})`,
    ],
    TrainJob: [
      suspend,
      '.spec.runtimePatches[]? | select(.manager == "mcad.dev/queue")',
    ],
  }[kind] ?? [suspend];
  return [
    `resource.customizations.ignoreDifferences.${group && `${group}_`}${kind}`,
    stringify(
      { managedFieldsManagers: ['mcad-controller'], jqPathExpressions },
      { lineWidth: 0 },
    ),
  ];
}
const queuedKinds = parse(readFileSync(`${CHART}/queued-kinds.yaml`, 'utf8'));
emit(
  'controller/argocd/argocd-cm.patch.yaml',
  "the Lua files beside it and the chart's queued-kinds.yaml",
  [
    {
      data: Object.fromEntries([
        ...checkedTypes.map(healthCheck),
        ...queuedKinds.map(ignoredDifferences),
      ]),
    },
  ],
);

const render = (...flags) =>
  parseAllDocuments(
    execFileSync(
      'helm',
      ['template', 'mcad', CHART, '-n', NAMESPACE, ...flags],
      {
        encoding: 'utf8',
        maxBuffer: 2 ** 26,
      },
    ),
    { version: '1.1' },
  )
    .map(document => document.toJS())
    .filter(Boolean);

// A cluster that does not serve it would refuse the whole file, so it is not in install.yaml.
for (const version of ['v1beta1', 'v1']) {
  emit(
    `controller/deploy/mutating-policy-${version}.yaml`,
    'controller/chart',
    render(
      `--api-versions=admissionregistration.k8s.io/${version}/MutatingAdmissionPolicy`,
      '--show-only=templates/queued-mutating-policy.yaml',
    ),
  );
}

const rendered = render();
// It warns of the Deployment's deletion, so it is deleted after that.
const isWarning = ({ metadata }) => metadata.name === 'mcad-uninstall';
// Policies go before the CRDs, so that nothing can be stored before they check it.
const isPolicy = ({ kind }) => kind.startsWith('ValidatingAdmissionPolicy');
// The queue's goes last of them: once it is in force, so are all.
const isQueues = ({ metadata }) => metadata.name === core.POLICY_NAMES.wrappers;
const policies = rendered.filter(each => isPolicy(each) && !isWarning(each));
emit('controller/deploy/install.yaml', 'controller/chart', [
  {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: NAMESPACE, labels: KEPT },
  },
  ...policies.filter(policy => !isQueues(policy)),
  ...policies.filter(isQueues),
  ...rendered.filter(object => !isPolicy(object)),
  ...rendered.filter(isWarning),
]);
