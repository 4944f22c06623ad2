// What the API server fills into a DaemonSet's template or a pod, and a CRD does not.
import { isRecord } from '../../kube';

type PodFields = Record<string, unknown>;

const under = (parents: string[], defaults: PodFields) =>
  parents.flatMap(parent =>
    Object.entries(defaults).map(
      ([field, value]) => [`${parent}.${field}`, value] as const,
    ),
  );

const CONTAINERS = ['containers', 'initContainers'];

const FIXED_DEFAULTS = new Map([
  ...under(['spec'], {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    terminationGracePeriodSeconds: 30,
    enableServiceLinks: true,
    volumeMode: 'Filesystem',
  }),
  ...under(CONTAINERS, {
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  }),
  ...under(['livenessProbe', 'readinessProbe', 'startupProbe'], {
    timeoutSeconds: 1,
    periodSeconds: 10,
    successThreshold: 1,
    failureThreshold: 3,
  }),
  ...under(['httpGet'], { path: '/', scheme: 'HTTP' }),
  ...under(['ports'], { protocol: 'TCP' }),
  ...under(['fieldRef'], { apiVersion: 'v1' }),
  ...under(['fileKeyRef'], { optional: false }),
  ...under(['secret', 'configMap', 'downwardAPI', 'projected'], {
    defaultMode: 0o644,
  }),
  ...under(['serviceAccountToken'], { expirationSeconds: 3600 }),
  ...under(['azureDisk'], {
    cachingMode: 'ReadWrite',
    fsType: 'ext4',
    kind: 'Shared',
  }),
  ...under(['iscsi'], { iscsiInterface: 'default' }),
  ...under(['rbd'], {
    keyring: '/etc/ceph/keyring',
    pool: 'rbd',
    user: 'admin',
  }),
  ...under(['scaleIO'], { fsType: 'xfs', storageMode: 'ThinProvisioned' }),
]);

/** Whether a field holds what it would get if it were left out. */
export function isFixedDefault(parent: string, field: string, value: unknown) {
  return FIXED_DEFAULTS.get(`${parent}.${field}`) === value;
}

function pullPolicyFor(image: unknown): string {
  const [name = '', digest] = String(image).split('@');
  const tag = /:([^:/]+)$/.exec(name)?.[1] ?? (digest ? '' : 'latest');
  return tag === 'latest' ? 'Always' : 'IfNotPresent';
}

const without = (fields: PodFields, name: string, value: unknown) =>
  fields[name] === value ? { ...fields, [name]: undefined } : fields;

const each = (list: unknown, change: (item: PodFields) => PodFields) =>
  Array.isArray(list)
    ? list.map(item => (isRecord(item) ? change(item) : item))
    : list;

function plainVolume(volume: PodFields): PodFields {
  const { image } = volume;
  if (isRecord(image)) {
    const policy = pullPolicyFor(image.reference);
    return { ...volume, image: without(image, 'pullPolicy', policy) };
  }
  const hasSource = Object.values(volume).some(isRecord);
  return hasSource ? volume : { ...volume, emptyDir: {} };
}

/** A pod's spec in one spelling for the defaults that follow from other fields. */
export function withoutDerivedDefaults(podSpec: object): PodFields {
  const spec = podSpec as PodFields;
  const plainPort = (port: PodFields) =>
    spec.hostNetwork ? without(port, 'hostPort', port.containerPort) : port;
  const plainContainer = (container: PodFields) => ({
    ...without(container, 'imagePullPolicy', pullPolicyFor(container.image)),
    ports: each(container.ports, plainPort),
  });
  return {
    ...spec,
    serviceAccount: undefined,
    serviceAccountName: spec.serviceAccountName || spec.serviceAccount,
    containers: each(spec.containers, plainContainer),
    initContainers: each(spec.initContainers, plainContainer),
    volumes: each(spec.volumes, plainVolume),
  };
}
