// Makes the checks that cycles ask for, on workers of its own, and tells the queue what they find.
import type {
  StartCheck,
  StartFault,
  Wrapper,
  WrapperObservation,
} from '@mcad/core';
import { Discovery, isApiError, type KubeClient } from '@mcad/kube';
import type { Runtime } from '../../runtime/Component';
import { logFailure } from '../../runtime/logFailure';
import { WorkQueue } from '../../runtime/WorkQueue';
import { findStartFault, type CheckedCluster } from './findStartFault';
import { wrapperKey } from '../wrapperKey';

/** One failure is routine. After this many, the wrapper's status says that it cannot be checked. */
const FAILURES_WORTH_TELLING = 2;

export interface StartCheckParts {
  settingsOf(wrapper: Wrapper): WrapperObservation['settings'];
  clientOfMember(name: string): KubeClient | undefined;
  onOutcome(check: StartCheck, fault?: StartFault): void;
}

export class StartCheckLoop {
  readonly queue: WorkQueue;
  private readonly due = new Map<string, StartCheck>();

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: StartCheckParts,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 8, routine: 2 },
      work: (key, failures) => this.takeTurn(key, failures),
      onError: logFailure(runtime.log, 'wrapper'),
    });
  }

  add(check: StartCheck): void {
    const { object, record } = check.wrapper;
    // Capacity is set aside for a first check, and for no later one.
    const isRepeat = record.waiting?.reason === 'WouldNotStart';
    this.due.set(wrapperKey(object), check);
    this.queue.add(wrapperKey(object), isRepeat ? 'routine' : 'urgent');
  }

  private async takeTurn(key: string, failures: number): Promise<undefined> {
    const check = this.due.get(key);
    if (!check) return;
    const fault = await this.faultOf(check).catch(error => {
      if (!isApiError(error) || failures < FAILURES_WORTH_TELLING) throw error;
      return { cause: `its objects could not be checked: ${error.message}` };
    });
    if (this.due.get(key) === check) this.due.delete(key);
    this.parts.onOutcome(check, fault);
  }

  private async faultOf({ wrapper, cluster: name }: StartCheck) {
    const cluster = this.clusterNamed(name);
    return cluster
      ? findStartFault(cluster, wrapper, this.parts.settingsOf(wrapper))
      : { cause: 'its objects could not be checked: it cannot be reached' };
  }

  private clusterNamed(member: string): CheckedCluster | undefined {
    const { client, discovery } = this.runtime;
    if (!member) return { client, discovery, isMember: false };
    const theirs = this.parts.clientOfMember(member);
    return (
      theirs && {
        client: theirs,
        discovery: new Discovery(theirs),
        isMember: true,
      }
    );
  }
}
