import { sameJson, type Node } from '@mcad/core';

const withoutVersion = (node: Node | undefined) =>
  node && { ...node, metadata: { ...node.metadata, resourceVersion: '' } };

/** False for a heartbeat, which changes nothing of a slim node but its version. */
export function nodeChanged(previous?: Node, current?: Node): boolean {
  return !sameJson(withoutVersion(previous), withoutVersion(current));
}
