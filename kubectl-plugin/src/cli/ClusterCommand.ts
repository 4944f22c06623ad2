import type * as ClientApi from '@mcad/client';
import { Command } from '@oclif/core';
import { present, type Presentation } from '../terminal/present';
import { printable } from '../terminal/printable';
import { screenOf } from '../terminal/screen';
import { spellFlags } from './argv';
import { CLUSTER_FLAGS, type ClusterFlags } from './flags';

/** What a command needs to call the shared client. */
export interface ClusterAccess {
  api: typeof ClientApi;
  client: ClientApi.KubeClient;
  /** The namespace that the flags or the context name, or none with `-A`. */
  scope: ClientApi.QueueScope;
}

/** A command that parses, calls the client and prints. */
export abstract class ClusterCommand extends Command {
  static baseFlags = CLUSTER_FLAGS;

  private client?: ClientApi.KubeClient;

  protected async init(): Promise<void> {
    await super.init();
    this.argv = spellFlags(this.argv, { ...CLUSTER_FLAGS, ...this.ctor.flags });
  }

  protected async connect(flags: ClusterFlags): Promise<ClusterAccess> {
    // It takes longer to load than all the rest, and help has no need of it.
    const api = await import('@mcad/client');
    const { kubeconfig, context, namespace } = flags;
    const connection = await api.loadConnection({
      kubeconfig,
      context,
      namespace,
    });
    this.client = new api.KubeClient(connection, {
      userAgent: `kubectl-mcad/${this.config.version}`,
    });
    return {
      api,
      client: this.client,
      scope: flags['all-namespaces'] ? {} : { namespace: connection.namespace },
    };
  }

  /** Writes a result to stdout, and hands it back for `run` to return. */
  protected async print<Result>(
    result: Result,
    presentation: Presentation<Result>,
  ): Promise<Result> {
    const screen = screenOf(process.stdout);
    process.stdout.write(await present(result, presentation, screen));
    return result;
  }

  /** Says so on stderr if a list is empty, as kubectl does. */
  protected noteIfEmpty(
    { namespace, items }: { namespace?: string; items: unknown[] },
    what: string,
  ): void {
    if (items.length) return;
    const place = namespace ? ` in namespace ${printable(namespace)}` : '';
    process.stderr.write(`No ${what} found${place}.\n`);
  }

  protected async finally(): Promise<void> {
    await this.client?.close();
  }
}
