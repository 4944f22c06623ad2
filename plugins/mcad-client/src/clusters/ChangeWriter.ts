import {
  sameJson,
  type KubeObject,
  type Manifest,
  type ResourceType,
} from '@mcad/core';
import { ignoring, type KubeClient } from '@mcad/kube';

const FIELD_MANAGER = 'kubectl-mcad';

/** What was done to one object, or in a dry run would be. It never holds the object's data. */
export interface Change {
  /** `hub`, or `member`. */
  cluster: 'hub' | 'member';
  kind: string;
  namespace?: string;
  name: string;
  outcome: 'created' | 'configured' | 'unchanged' | 'deleted';
}

/** What adding or removing a member takes. */
export interface ChangeOptions {
  dryRun?: boolean;
  /** Is told of each change as it is made. */
  onChange?(change: Change): void;
  /** Is told what the person should know, though it stops nothing. */
  onWarning?(message: string): void;
}

type WithMetadata = { metadata?: Manifest['metadata'] };

const refOf = ({ metadata }: WithMetadata) => ({
  namespace: metadata?.namespace,
  name: metadata?.name ?? '',
});

/** Without what the server keeps for itself, which may move though nothing else does. */
const contentOf = (object?: KubeObject) =>
  object && {
    ...object,
    metadata: {
      ...object.metadata,
      resourceVersion: undefined,
      managedFields: undefined,
    },
    status: undefined,
  };

/** Writes to one of the two clusters, and tells of each write. A dry run changes nothing. */
export class ChangeWriter {
  constructor(
    readonly client: KubeClient,
    private readonly cluster: Change['cluster'],
    private readonly options: ChangeOptions,
  ) {}

  /** Makes an object so, by server-side apply. */
  async apply(type: ResourceType, manifest: WithMetadata): Promise<void> {
    await this.write(type, manifest, dryRun =>
      this.client.patch(type, refOf(manifest), manifest, {
        strategy: 'apply',
        fieldManager: FIELD_MANAGER,
        force: true,
        dryRun,
      }),
    );
  }

  /**
   * Runs `send`, which creates or changes the object. A dry run gives undefined, and has the server
   * try only a change: what is new may need others that are not there yet.
   */
  async write<T extends KubeObject>(
    type: ResourceType,
    object: WithMetadata,
    send: (dryRun: boolean) => Promise<T>,
  ): Promise<T | undefined> {
    const { dryRun = false } = this.options;
    const before = await this.client.find(type, refOf(object));
    const after = dryRun && !before ? undefined : await send(dryRun);
    const isSame = sameJson(contentOf(before), contentOf(after));
    const ifThere = isSame ? 'unchanged' : 'configured';
    this.tell(type, object, before ? ifThere : 'created');
    return dryRun ? undefined : after;
  }

  /** The garbage collector may be quicker, which is no failure. */
  async delete(type: ResourceType, object: KubeObject): Promise<void> {
    const { uid } = object.metadata;
    if (!this.options.dryRun)
      await this.client
        .delete(type, refOf(object), { uid })
        .catch(ignoring('NotFound'));
    this.tell(type, object, 'deleted');
  }

  private tell(
    { kind }: ResourceType,
    object: WithMetadata,
    outcome: Change['outcome'],
  ) {
    const { cluster } = this;
    this.options.onChange?.({ cluster, kind, ...refOf(object), outcome });
  }
}
