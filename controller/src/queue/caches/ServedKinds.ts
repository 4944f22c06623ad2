import type { Discovery } from '@mcad/kube';
import type { Manifest, ResourceType, Wrapper } from '@mcad/core';

type ItemKind = Pick<Manifest, 'apiVersion' | 'kind'>;

const keyOfKind = ({ apiVersion, kind }: ItemKind) => `${apiVersion} ${kind}`;

/** Discovery's answers, kept where a scheduling cycle can read them without waiting. */
export class ServedKinds {
  private readonly known = new Map<string, ResourceType>();

  constructor(
    private readonly discovery: Discovery,
    private readonly onLearned: () => void,
  ) {}

  readonly isServed = (kind: ItemKind): boolean =>
    this.known.get(keyOfKind(kind))?.namespaced ?? false;

  /** The type of each item. A kind that was not served last time is asked for again. */
  typesOf(wrapper: Wrapper): Promise<(ResourceType | undefined)[]> {
    return Promise.all(wrapper.items.map(item => this.resolve(item.manifest)));
  }

  /** Its CRD may have been deleted. */
  forget(kind: ItemKind): void {
    this.known.delete(keyOfKind(kind));
    this.discovery.forget(kind.apiVersion);
  }

  private async resolve(kind: ItemKind): Promise<ResourceType | undefined> {
    const known = this.known.get(keyOfKind(kind));
    if (known) return known;
    const type = await this.discovery.resolve(kind.apiVersion, kind.kind);
    if (type) {
      this.known.set(keyOfKind(kind), type);
      this.onLearned();
    }
    return type;
  }
}
