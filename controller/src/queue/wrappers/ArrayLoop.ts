// Makes the tasks of each array, a few at a time, and counts them. It writes statuses through the wrapper loop.
import {
  APP_WRAPPERS,
  causeOfTask,
  isArray,
  lostArrayOf,
  needsItsArray,
  nextArrayStep,
  readWrapper,
  taskOf,
  typeOfWrapper,
  viewWrapper,
  type AppWrapper,
  type ArrayObservation,
  type TaskChange,
  type Wrapper,
} from '@mcad/core';
import { isApiError } from '@mcad/kube';
import type { Runtime } from '../../runtime/Component';
import { logFailure } from '../../runtime/logFailure';
import { WorkQueue } from '../../runtime/WorkQueue';
import type { AdmissionLoop } from '../admission/AdmissionLoop';
import type { WrapperCache } from '../caches/WrapperCache';
import { wrapperKey } from '../wrapperKey';
import type { WrapperLoop } from './WrapperLoop';

/** Requests of one array that are under way at once, so that others' writes do not wait behind them. */
const AT_ONCE = 5;
/** After this many rounds of changes, an array lets the others have a turn. */
const ROUNDS = 10;
const REST_MS = 1000;

export interface ArrayLoopParts {
  wrappers: WrapperCache;
  admissions: AdmissionLoop;
  statuses(): WrapperLoop;
}

const keyBeside = ({ apiVersion, metadata }: AppWrapper, name: string) =>
  wrapperKey({ apiVersion, metadata: { namespace: metadata.namespace, name } });

/** Tasks are made one by one, since that is the order in which they start. */
function* batchesOf(changes: TaskChange[]) {
  const others = changes.filter(each => each.do !== 'create');
  for (let at = 0; at < others.length; at += AT_ONCE)
    yield others.slice(at, at + AT_ONCE);
  for (const each of changes) if (each.do === 'create') yield [each];
}

export class ArrayLoop {
  readonly queue: WorkQueue;
  /** By the UID of their array, and then by index: the tasks that need it, and those that went before it had counted them. */
  private readonly tasks = new Map<string, Map<number, Wrapper>>();
  /** By the key of their array, and then by name: restored tasks that have no owner yet. */
  private readonly lost = new Map<string, Map<string, AppWrapper>>();

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: ArrayLoopParts,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 1, routine: 4 },
      work: key => this.takeTurn(key),
      onError: logFailure(runtime.log, 'wrapper'),
      brake: runtime.client.brake,
    });
  }

  /** Reads the tasks, and follows them until the function that it returns is called. */
  start(): () => void {
    const { wrappers } = this.parts;
    for (const each of wrappers.list()) this.note(undefined, each);
    return wrappers.onChange((was, is) => this.note(was, is));
  }

  /** True for an array, which then gets a turn here. */
  takes(object: AppWrapper): boolean {
    if (!isArray(readWrapper(object))) return false;
    this.queue.add(wrapperKey(object));
    return true;
  }

  private noteLost(task: AppWrapper, isPresent: boolean): void {
    const array = lostArrayOf(task);
    if (!array) return;
    const key = keyBeside(task, array);
    const lost = this.lost.get(key) ?? new Map<string, AppWrapper>();
    if (isPresent) lost.set(task.metadata.name, task);
    else lost.delete(task.metadata.name);
    if (lost.size) this.lost.set(key, lost);
    else this.lost.delete(key);
    this.queue.add(key);
  }

  private note(was?: AppWrapper, is?: AppWrapper): void {
    const object = is ?? was;
    if (!object) return;
    if (was) this.noteLost(was, false);
    if (is) this.noteLost(is, true);
    if (!is) this.tasks.delete(object.metadata.uid);
    const { array, index = 0 } = taskOf(object) ?? (was && taskOf(was)) ?? {};
    const key = array && keyBeside(object, array.name);
    if (!key || this.parts.wrappers.get(key)?.metadata.uid !== array.uid)
      return;
    const known = this.tasks.get(array.uid) ?? new Map<number, Wrapper>();
    this.tasks.set(array.uid, known.set(index, readWrapper(object)));
    this.queue.add(key);
  }

  private observe(array: Wrapper, refusal?: Error): ArrayObservation {
    const { wrappers, admissions, statuses } = this.parts;
    const named = (name: string) => {
      const found = wrappers.get(keyBeside(array.object, name));
      return found && readWrapper(found);
    };
    const known = this.tasks.get(array.uid);
    return {
      array,
      named,
      lastSeen: index => known?.get(index),
      open: [...(known?.values() ?? [])].filter(
        task => named(task.name) === task && needsItsArray(task),
      ),
      lost: [...(this.lost.get(wrapperKey(array.object))?.values() ?? [])],
      causeOf: task => causeOfTask(viewWrapper(task.object)),
      seen: statuses().observe(array),
      block: admissions.blockOfArray(array),
      refusal: refusal?.message,
    };
  }

  /** Steps until there is nothing to do. Resolves to when to look again. */
  private async takeTurn(key: string): Promise<number | undefined> {
    const statuses = this.parts.statuses();
    let refusal: Error | undefined;
    for (let round = 0; round < ROUNDS; round++) {
      const object = this.parts.wrappers.get(key);
      const array = object && readWrapper(object);
      if (!array || !isArray(array)) return undefined;
      const observed = this.observe(array, refusal);
      const step = statuses.withCheck(array, nextArrayStep(observed));
      if (step.do === 'changeTasks') {
        refusal = await this.changeAll(array, step.changes);
        continue;
      }
      if (step.do === 'write') await statuses.commit(array, step);
      else this.forgetCounted(observed);
      if (refusal) throw refusal;
      // A write wakes it again.
      return step.do === 'rest' ? step.wakeAt : undefined;
    }
    return Date.now() + REST_MS;
  }

  private forgetCounted({ array, open }: ArrayObservation): void {
    const [known, kept] = [this.tasks.get(array.uid), new Set(open)];
    for (const [index, task] of known ?? [])
      if (!kept.has(task)) known?.delete(index);
  }

  /** Resolves to the first failure, and sends no more after it. */
  private async changeAll(array: Wrapper, changes: TaskChange[]) {
    for (const batch of batchesOf(changes)) {
      const results = await Promise.allSettled(
        batch.map(each => this.change(array, each)),
      );
      const failure = results.find(each => each.status === 'rejected');
      if (failure) return failure.reason as Error;
    }
    return undefined;
  }

  /** Whatever comes of it, the cache then has the task as it is. */
  private async change({ object }: Wrapper, change: TaskChange) {
    const { client, caches } = this.runtime;
    const type = typeOfWrapper(object);
    const cache = caches
      .ofKind<AppWrapper>(APP_WRAPPERS.kind)
      .find(each => each.type.group === type.group);
    const ref = (change.do === 'create' ? change.manifest : change.task)
      .metadata;
    try {
      if (change.do !== 'delete') {
        cache?.noteWrite(await this.write(object, change));
        return;
      }
      await client.delete(type, ref, { uid: change.task.metadata.uid });
    } catch (error) {
      if (!isApiError(error, 'AlreadyExists', 'Conflict', 'NotFound'))
        throw error;
    }
    const current = await client.find<AppWrapper>(type, ref);
    if (current) cache?.noteWrite(current);
    else if (change.do !== 'create') cache?.noteDelete(change.task);
  }

  private write(
    array: AppWrapper,
    change: Exclude<TaskChange, { do: 'delete' }>,
  ): Promise<AppWrapper> {
    const { client } = this.runtime;
    const type = typeOfWrapper(array);
    if (change.do === 'create')
      return client.create(type, array.metadata.namespace, change.manifest);
    const { task, patch } = change;
    const { resourceVersion } = task.metadata;
    return client.patch(type, task.metadata, {
      ...patch,
      metadata: { ...patch.metadata, resourceVersion },
    });
  }
}
