import { hasPodEnded, type Pod } from '../../kube';
import { wrapperKeyOfPod } from '../promises';

class Groups {
  private readonly groups = new Map<string, Set<Pod>>();

  get(key: string): Pod[] {
    return [...(this.groups.get(key) ?? [])];
  }

  keys(): Iterable<string> {
    return this.groups.keys();
  }

  change(key: string | undefined, pod: Pod, sign: 1 | -1): void {
    if (key === undefined) return;
    const group = this.groups.get(key) ?? new Set();
    if (sign > 0) group.add(pod);
    else group.delete(pod);
    if (group.size > 0) this.groups.set(key, group);
    else this.groups.delete(key);
  }
}

/** Every pod, by what a pass looks pods up by. */
export class Pods {
  readonly byWrapper = new Groups();
  /** Those that have not ended. */
  readonly byNamespace = new Groups();
  readonly terminating = new Set<Pod>();
  private readonly byUid = new Map<string, Pod>();

  /** Returns the version that it replaces. */
  set(uid: string, pod: Pod | undefined): Pod | undefined {
    const previous = this.byUid.get(uid);
    if (previous) this.file(previous, -1);
    if (pod) {
      this.file(pod, 1);
      this.byUid.set(uid, pod);
    } else {
      this.byUid.delete(uid);
    }
    return previous;
  }

  private file(pod: Pod, sign: 1 | -1): void {
    this.byWrapper.change(wrapperKeyOfPod(pod), pod, sign);
    if (hasPodEnded(pod)) return;
    this.byNamespace.change(pod.metadata.namespace, pod, sign);
    if (sign < 0) this.terminating.delete(pod);
    else if (pod.metadata.deletionTimestamp) this.terminating.add(pod);
  }
}
