import { digest } from '../../kube';
import { addResources, keyOfAmounts } from '../../placement';
import { Follower } from './Journal';
import { isUsable, type NodeRoom } from './nodeRoom';

/** Changes whenever a usable node, or what kube-scheduler sees free on it, does. */
export class Fingerprint extends Follower {
  private sum = 0;
  private readonly parts = new Map<NodeRoom, number>();

  get value(): string {
    return this.catchUp().sum.toString(36);
  }

  protected clear(): void {
    this.sum = 0;
    this.parts.clear();
  }

  protected update(room: NodeRoom): void {
    const { name, node, agents } = room;
    this.sum -= this.parts.get(room) ?? 0;
    this.parts.delete(room);
    if (!node || !isUsable(node)) return;
    const free = addResources(new Map(room.free), agents.unclaimed());
    const state = [name, node.metadata.labels, node.spec, keyOfAmounts(free)];
    const part = digest(JSON.stringify(state));
    this.parts.set(room, part);
    this.sum += part;
  }
}
