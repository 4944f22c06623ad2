// An item's demand: inferred from its pod templates, or declared.
import { z } from 'zod';
import {
  isRecord,
  keyOfList,
  memoizeByObject,
  ONE,
  optional,
  parseQuantity,
  pick,
  sharedAnswers,
  trimmed,
  type Manifest,
  type PodResourceClaim,
  type PodSpec,
} from '../../kube';
import {
  addResources,
  describeResources,
  placesItself,
  podLimits,
  podRequests,
  readResources,
  extendedResourcesIn,
  toleratingResources,
  sumOf,
  type NodeRules,
  type Resources,
} from '../../placement';
import type { DeviceCost } from '../../devices/costs';
import type { DeclaredPods } from '../api';
import { exclusivesOfTemplate } from './exclusivePods';
import type { KindAdapter, PodRole } from './kinds';
import { formatPath, InvalidItem, valueAt, type Path } from './paths';
import type { PlacementWishes } from './placementWishes';

/** Pods of one size that may use the same nodes. */
export interface ItemPodSet {
  /** As its pods' label has it, or its item's index if it matches no template. */
  id?: string;
  /** Of its template and its item. */
  wishes?: PlacementWishes;
  count: number;
  /** How many pods must succeed before no more are made. */
  completions: number;
  requests: Resources;
  limits: Resources;
  /** What its size follows from, unless that is declared. It has only the fields that fit depends on. */
  spec?: PodSpec;
  /** A pod may use a node that any of these allow. */
  rules: NodeRules[];
  /** Equal for pod sets with equal rules. It is short, since hundreds of them may share large rules. */
  rulesKey: string;
  claims?: PodResourceClaim[];
  /** Once the cluster has been asked: what each pod's claims cost beyond its requests, and `once` those that its pods share. */
  devices?: DeviceCost & { once?: DeviceCost };
  priorityClassName?: string;
  hasDeadline: boolean;
  /** Its host ports and the like, which no two pods on a node can have. */
  exclusives?: string[];
  mostPerNode?: number;
  /** Its pods have preferences of their own, and are not steered. */
  placesItself?: boolean;
  /** Its pods keep off nodes whose GPUs are labelled unhealthy. */
  needsHealthyNodes?: boolean;
  /** The template that its pods come from, if we can tell. */
  path?: Path;
  role?: PodRole;
  /** `count` is then its present size. */
  elastic?: { min: number; max: number };
}

const amount = z
  .custom<string | number>(
    value =>
      (typeof value === 'string' || typeof value === 'number') &&
      (parseQuantity(value) ?? -1n) >= 0n,
    { error: ({ input }) => `${JSON.stringify(input)} is not a quantity` },
  )
  .nullable()
  .transform(value => value ?? 0);
const amounts = optional(z.record(z.string(), amount));
const requirements = optional(z.object({ requests: amounts, limits: amounts }));
const text = optional(z.string());
/** A fault in it is left for the API server to name. */
const lenient = <T extends z.ZodType>(schema: T) =>
  optional(schema).catch(undefined);
const port = optional(z.int());
const ports = z.array(
  z.object({ containerPort: port, hostPort: port, protocol: text }),
);
const containers = z.array(
  z.object({
    resources: requirements,
    restartPolicy: text,
    ports: lenient(ports),
  }),
);
const expressions = optional(
  z.array(
    z.object({
      key: z.string(),
      operator: z.string(),
      values: optional(z.array(z.string())),
    }),
  ),
);
const terms = z.array(
  z.object({ matchExpressions: expressions, matchFields: expressions }),
);
const nodeAffinity = z.object({
  requiredDuringSchedulingIgnoredDuringExecution: optional(
    z.object({ nodeSelectorTerms: optional(terms) }),
  ),
});
const names = optional(z.array(z.string()));
const selector = optional(
  z.object({
    matchLabels: optional(z.record(z.string(), z.string())),
    matchExpressions: expressions,
  }),
);
const podAntiAffinity = z.object({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(
    z.object({
      topologyKey: z.string(),
      labelSelector: selector,
      namespaceSelector: selector,
      namespaces: names,
      matchLabelKeys: names,
      mismatchLabelKeys: names,
    }),
  ),
});
const toleration = z.object({
  key: text,
  operator: text,
  value: text,
  effect: text,
});

/** Only what demand and fit depend on. The API server judges the rest. */
const podSpecSchema = z.object({
  containers,
  initContainers: optional(containers),
  overhead: amounts,
  resources: requirements,
  resourceClaims: optional(
    z.array(
      z.object({ resourceClaimName: text, resourceClaimTemplateName: text }),
    ),
  ),
  nodeName: text,
  nodeSelector: optional(z.record(z.string(), z.string())),
  affinity: optional(
    z.object({
      nodeAffinity: optional(nodeAffinity),
      podAntiAffinity: lenient(podAntiAffinity),
    }),
  ),
  hostNetwork: lenient(z.boolean()),
  tolerations: optional(z.array(toleration)),
  topologySpreadConstraints: optional(z.unknown()),
  priorityClassName: text,
  activeDeadlineSeconds: optional(z.number()),
});

function parse<T>(schema: z.ZodType<T>, value: unknown, path: Path): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = formatPath([...path, ...(issue?.path ?? [])]);
  throw new InvalidItem(`${field}: ${issue?.message}`);
}

export const withRules = (rules: NodeRules[]) => ({
  rules,
  rulesKey: keyOfList(rules),
});

const sizeOf = memoizeByObject((spec: PodSpec) => ({
  spec,
  requests: podRequests(spec),
  limits: podLimits(spec),
}));

/** The same pods, sized by another spec. */
export const withSpec = (set: ItemPodSet, spec: PodSpec): ItemPodSet => ({
  ...set,
  ...sizeOf(spec),
});

function readPod(written: unknown, path: Path) {
  const spec = parse(podSpecSchema, written, path) as unknown as PodSpec;
  const { nodeName, nodeSelector } = spec;
  const affinity = spec.affinity && pick(spec.affinity, 'nodeAffinity');
  const size = sizeOf(spec);
  const tolerations = toleratingResources(
    spec.tolerations,
    extendedResourcesIn(size.requests),
  );
  return {
    ...size,
    ...withRules([{ nodeName, nodeSelector, affinity, tolerations }]),
    ...(spec.resourceClaims?.length && { claims: spec.resourceClaims }),
    priorityClassName: spec.priorityClassName,
    hasDeadline: spec.activeDeadlineSeconds !== undefined,
    placesItself: placesItself(written as PodSpec),
  };
}

/** Most of a queue differs only in names and commands, so each demand is read once. */
const podsByDemand = sharedAnswers<ReturnType<typeof readPod>>();
const FIELDS_READ = Object.keys(podSpecSchema.shape);

const sizeOfContainer = (container: unknown) =>
  isRecord(container)
    ? { r: container.resources, p: container.restartPolicy, o: container.ports }
    : container;

function keyOfDemand(spec: Record<string, unknown>): string {
  return JSON.stringify(
    FIELDS_READ.map(field => {
      const value = spec[field];
      const isContainers = field === 'containers' || field === 'initContainers';
      return isContainers && Array.isArray(value)
        ? value.map(sizeOfContainer)
        : value;
    }),
  );
}

/** The pod sets of an item's templates. One that is absent is the API server's to refuse. */
export function inferPodSets(
  manifest: Manifest,
  adapter: KindAdapter,
  namespace: string,
): ItemPodSet[] {
  return adapter.templates(manifest).flatMap(({ added = [], ...use }) => {
    const specPath = [...use.path, 'spec'];
    const written = valueAt(manifest, specPath);
    if (!isRecord(written) || !written.containers) return [];
    const spec =
      added.length && Array.isArray(written.containers)
        ? { ...written, containers: [...written.containers, ...added] }
        : written;
    const pod = podsByDemand(keyOfDemand(spec), () => readPod(spec, specPath));
    const apart = exclusivesOfTemplate(pod.spec, {
      manifest,
      path: use.path,
      namespace,
    });
    return {
      ...use,
      path: trimmed(use.path),
      completions: use.completions ?? use.count,
      ...pod,
      ...apart,
    };
  });
}

/**
 * The pod sets that `custompodresources` declares. A declaration says nothing of nodes, so it
 * takes the rules of the template in the same position, or else of any of the item's templates.
 */
export function declaredPodSets(
  declarations: DeclaredPods[],
  inferred: ItemPodSet[],
): ItemPodSet[] {
  const paired = declarations.length === inferred.length;
  const anyRules = withRules(
    inferred.length ? inferred.flatMap(set => set.rules) : [{}],
  );
  return declarations.map((declared, index) => {
    const read = parse(requirements, declared, ['custompodresources', index]);
    const limits = readResources(read?.limits);
    const requested = [...readResources(read?.requests)].filter(
      ([, value]) => value > 0n,
    );
    const template = paired ? inferred[index] : undefined;
    const laterPods = template ? template.completions - template.count : 0;
    return {
      hasDeadline: false,
      placesItself: inferred.some(set => set.placesItself),
      ...anyRules,
      ...template,
      spec: undefined,
      count: declared.replicas,
      completions: declared.replicas + laterPods,
      requests: new Map([...limits, ...requested, ['pods', ONE]]),
      limits,
    };
  });
}

/** With the devices that they share, and those that only quota counts. */
export function totalRequests(podSets: readonly ItemPodSet[]): Resources {
  const total = new Map<string, bigint>();
  for (const { requests, count, devices } of podSets) {
    addResources(total, requests, count);
    if (!devices || count === 0) continue;
    addResources(total, sumOf(devices.charged), count);
    addResources(total, sumOf(devices.once?.takes, devices.once?.charged));
  }
  return total;
}

export function totalPods(podSets: readonly ItemPodSet[]): number {
  return podSets.reduce((total, set) => total + set.count, 0);
}

/** Says how a declaration differs from the templates; undefined when they agree. */
export function describeMismatch(
  declared: ItemPodSet[],
  inferred: ItemPodSet[],
): string | undefined {
  const difference = addResources(
    new Map(totalRequests(declared)),
    totalRequests(inferred),
    -1,
  );
  if ([...difference.values()].every(value => value === 0n)) return undefined;
  const describe = (sets: ItemPodSet[]) => {
    const pods = totalPods(sets);
    const total = describeResources(totalRequests(sets));
    return `${total} in ${pods} ${pods === 1 ? 'pod' : 'pods'}`;
  };
  return `custompodresources declares ${describe(
    declared,
  )}, but the templates ask for ${describe(inferred)}`;
}
