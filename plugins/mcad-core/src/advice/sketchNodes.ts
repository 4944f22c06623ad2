// Stand-ins for the nodes that a person may not list, drawn from the shapes in QueueStatus.
import type { PodSet } from '../appwrapper/model';
import { ONE, type Taint } from '../kube';
import { addResources, readResources, type Resources } from '../placement';
import { Diagnosis } from '../queue/diagnosis';
import type { QueueSummary } from '../queue/queueStatus';
import { Nodes, Room, type NodeWithAgents } from '../queue/room';

export type Shape = QueueSummary['shapes'][number];

export interface Sketch {
  room: Room;
  diagnosis: Diagnosis;
}

function readTaint(text: string): Taint {
  const [, key = '', value, effect = ''] =
    /^([^=:]*)(?:=(.*))?:(\w+)$/.exec(text) ?? [];
  return { key, value, effect } as Taint;
}

/** What the node with this index has free, when `nodes` share `total` and the first has `most`. */
function shareOf(
  { total, most, nodes }: { total: bigint; most: bigint; nodes: number },
  index: number,
): bigint {
  const within = (amount: bigint, top: bigint) => {
    if (amount < 0n) return 0n;
    return amount > top ? top : amount;
  };
  if (index === 0) return most;
  // In whole units, because no node has a third of a GPU free.
  const others = BigInt(nodes - 1);
  const even = ((total - most) / others / ONE) * ONE;
  const rest = total - most - even * others;
  return within(even + within(rest - ONE * BigInt(index - 1), ONE), most);
}

/** What jobs can have of one node of a shape. */
export const roomOfShape = ({ allocatable, agents }: Shape): Resources =>
  addResources(readResources(allocatable), readResources(agents), -1);

function usesOf(shape: Shape): Resources[] {
  const [free, mostFree] = [shape.free, shape.mostFree].map(readResources);
  const sizes = [...roomOfShape(shape)];
  return Array.from({ length: shape.nodes }, (_, index) => {
    const used = sizes.map(([resource, size]) => {
      const total = free?.get(resource) ?? 0n;
      const most = mostFree?.get(resource) ?? 0n;
      const share = shareOf({ total, most, nodes: shape.nodes }, index);
      return [resource, size - share] as const;
    });
    return new Map(used);
  });
}

export function standInFor(shape: Shape, name: string): NodeWithAgents {
  const lasting = readResources(shape.agents);
  return {
    agents: shape.agents && {
      lasting,
      byAgent: new Map([['agents', lasting]]),
    },
    metadata: { name, uid: name, resourceVersion: '', creationTimestamp: '' },
    spec: { taints: shape.taints.map(readTaint) },
    status: {
      allocatable: shape.allocatable,
      conditions: [{ type: 'Ready', status: 'True' }],
    },
  };
}

/** A shape has only the sum and the most that is free. The rest is spread evenly, as kube-scheduler tends to. */
export function sketchNodes(shapes: Shape[]): Sketch {
  const room = new Room(new Nodes());
  const diagnosis = new Diagnosis(room);
  const uses = new Map<string, Resources>();
  for (const [kind, shape] of shapes.entries()) {
    for (const [index, use] of usesOf(shape).entries()) {
      const name = `${kind}-${index}`;
      const node = standInFor(shape, name);
      room.nodes.setNode(name, node);
      diagnosis.noteNode(name, node);
      uses.set(name, use);
    }
  }
  const shares = room.nodes.all().map(each => ({
    room: each,
    requests: uses.get(each.name) ?? new Map(),
    count: 1,
  }));
  room.nodes.occupy(shares, 1);
  return { room, diagnosis };
}

/** Whether it takes the labels or names of nodes to tell where these pods may go. */
export const picksNodes = ({ rules }: PodSet) =>
  rules.some(
    ({ nodeName, nodeSelector = {}, affinity }) =>
      nodeName ||
      Object.keys(nodeSelector).length > 0 ||
      affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution,
  );

/** The same pods with only the rules that a stand-in can be judged by. */
export function withoutPicks(set: PodSet): PodSet {
  const rules = set.rules.map(({ tolerations }) => ({ tolerations }));
  return { ...set, rules, rulesKey: JSON.stringify(rules) };
}
