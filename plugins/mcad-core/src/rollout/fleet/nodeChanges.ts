import { sameJson, type Node } from '../../kube';
import { NODE_RESOURCES_PREFIX } from '../api/names';
import { nodeReadiness, sicknessOf } from './nodeState';

function whatMatters(node: Node) {
  const { uid, labels, annotations = {} } = node.metadata;
  const resources = Object.entries(annotations).filter(([key]) =>
    key.startsWith(NODE_RESOURCES_PREFIX),
  );
  return {
    uid,
    labels,
    resources: Object.fromEntries(resources),
    taints: node.spec?.taints,
    readiness: nodeReadiness(node),
    sickness: sicknessOf(node),
  };
}

/** Whether a node's arrival, change or departure could change a decision. A heartbeat cannot. */
export function nodeChangeAffectsRollouts(
  before: Node | undefined,
  after: Node | undefined,
): boolean {
  return (
    !before || !after || !sameJson(whatMatters(before), whatMatters(after))
  );
}
