import type { Pod, PodSpec, ResourceRequirements } from '../../kube';
import { planRolloutAction } from '../actions/planRolloutAction';
import type {
  ExtendedDaemonSet,
  ExtendedDaemonsetSetting as Setting,
} from '../api/kinds';
import { isServing, nodeNameOf } from '../pods/podState';
import { viewRollout } from '../views/viewRollout';
import { imageOf, type Mishap } from './kubelet';
import {
  brisk,
  HOUR,
  nodeNames,
  template,
  type Spec,
  type StrategySpec,
} from './manifests';
import { World } from './World';

function must<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`There is no ${what}`);
  return value;
}

/** One ExtendedDaemonSet in a world, as an operator sees and changes it. */
export class Agent {
  private readonly created: ExtendedDaemonSet;

  constructor(
    readonly world: World,
    spec: Spec,
    metadata: Partial<ExtendedDaemonSet['metadata']> = {},
  ) {
    const manifest = {
      kind: 'ExtendedDaemonSet',
      metadata: { name: 'agent', namespace: 'ops', ...metadata },
      spec,
    };
    this.created = must(world.api.create(manifest, world.now), 'free name');
  }

  get object(): ExtendedDaemonSet {
    return must(this.world.api.current(this.created), 'ExtendedDaemonSet');
  }

  get status() {
    return must(this.object.status, 'status');
  }

  get pods(): Pod[] {
    const { namespace } = this.created.metadata;
    return this.world.api
      .list<Pod>('Pod')
      .filter(pod => pod.metadata.namespace === namespace);
  }

  get view() {
    const { now, replicaSets } = this.world;
    return viewRollout(this.object, now, { replicaSets, pods: this.pods });
  }

  get serving(): number {
    return this.pods.filter(isServing).length;
  }

  get uids(): string[] {
    return this.pods.map(pod => pod.metadata.uid).sort();
  }

  /** The reasons of the Events on the ExtendedDaemonSet. */
  get events(): string[] {
    return this.world.events
      .filter(({ on }) => on === 'ExtendedDaemonSet')
      .map(({ reason }) => reason);
  }

  replicaSet(image: string) {
    const found = this.world.replicaSets.find(
      ({ spec }) => spec.template.spec.containers[0]?.image === image,
    );
    return must(found, `replica set of ${image}`);
  }

  /** A condition of the ExtendedDaemonSet, or of the replica set of an image. */
  condition(type: string, image?: string) {
    const { status } = image ? this.replicaSet(image) : this.object;
    return status?.conditions?.find(each => each.type === type);
  }

  podOn(node: string): Pod {
    const found = this.pods.find(pod => nodeNameOf(pod) === node);
    return must(found, `pod on ${node}`);
  }

  nodesWith(image: string): string[] {
    return this.pods
      .filter(pod => imageOf(pod) === image)
      .map(pod => nodeNameOf(pod) ?? '')
      .sort();
  }

  /** From now on, gathers the nodes that ever run an image and the fewest pods that ever serve. */
  track(image = '') {
    const seen = { nodes: new Set<string>(), fewestServing: this.serving };
    this.world.watchers.push(() => {
      for (const node of this.nodesWith(image)) seen.nodes.add(node);
      seen.fewestServing = Math.min(seen.fewestServing, this.serving);
    });
    return seen;
  }

  patch(patch: object): this {
    this.world.api.patch(this.created, patch);
    return this;
  }

  annotate(annotations: Record<string, string | null>): this {
    return this.patch({ metadata: { annotations } });
  }

  setStrategy(strategy: object): this {
    return this.patch({ spec: { strategy } });
  }

  update(image: string, pod?: Partial<PodSpec>): this {
    const spec = { ...this.object.spec, template: template(image, pod) };
    this.world.api.update({ ...this.object, spec });
    return this;
  }

  act(action: Parameters<typeof planRolloutAction>[1]): this {
    const plan = planRolloutAction(this.object, action);
    if (!plan.applies) throw new Error(plan.reason);
    return this.patch(plan.patch);
  }

  befall(node: string, mishap: Mishap): this {
    this.world.mishaps.set(this.podOn(node).metadata.uid, mishap);
    this.world.tick();
    return this;
  }

  addSetting(
    name: string,
    matchLabels: Record<string, string>,
    resources: ResourceRequirements,
    reference = 'agent',
  ): Setting {
    const manifest = {
      kind: 'ExtendedDaemonsetSetting',
      metadata: { name, namespace: this.created.metadata.namespace },
      spec: {
        reference: { kind: 'ExtendedDaemonset', name: reference },
        nodeSelector: { matchLabels },
        containers: [{ name: 'agent', resources }],
      },
    };
    return must(this.world.api.create(manifest, this.world.now), 'free name');
  }

  wait(length: number): this {
    this.world.run(length);
    return this;
  }

  /** Waits for a state of the view, or for a test to hold. Returns how long that took. */
  until(goal: string | (() => boolean)): number {
    const isReached =
      typeof goal === 'string' ? () => this.view.state === goal : goal;
    const waited = this.world.run(HOUR, isReached);
    if (!isReached()) throw new Error(`Never reached: ${this.view.summary}`);
    return waited;
  }
}

/** An agent whose first version, `v1`, is ready on every node. */
export function installed(
  nodes: number | World,
  strategy: StrategySpec = {},
  pod?: Partial<PodSpec>,
): Agent {
  const world = typeof nodes === 'number' ? new World(nodeNames(nodes)) : nodes;
  const spec = { template: template('v1', pod), strategy: brisk(strategy) };
  const agent = new Agent(world, spec);
  agent.until('Up to date');
  return agent;
}
