import type {
  BackstageServicePrincipal,
  BackstageUserPrincipal,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import type { GrantPlace } from './Places';

function describePlace(place?: GrantPlace): string {
  if (!place) return '';
  const { cluster, namespace } = place;
  return namespace
    ? ` in the namespace ${namespace} of ${cluster}`
    : ` in all namespaces of ${cluster}`;
}

/** Tells one caller what is missing, and who can give it. */
export class Denials {
  private readonly contact: string;

  constructor(
    config: RootConfigService,
    private readonly caller: BackstageUserPrincipal | BackstageServicePrincipal,
  ) {
    this.contact =
      config.getOptionalString('mcad.contact') ?? 'whoever runs this portal';
  }

  /** `what` is a permission's name, or privileges in words. */
  noGrant(what: string, place?: GrantPlace): string {
    const { caller, contact } = this;
    const grantee =
      caller.type === 'user'
        ? `${caller.userEntityRef}, or a group of yours,`
        : `the service ${caller.subject}`;
    return `You have no grant for ${what}${describePlace(place)}. Ask ${contact} to add ${grantee} to mcad.grants in app-config.yaml.`;
  }

  denied(what: string, place?: GrantPlace): string {
    const judge =
      this.caller.type === 'user'
        ? 'The permission policy does'
        : "Your token's accessRestrictions do";
    return `${judge} not allow you ${what}${describePlace(place)}. Ask ${this.contact} to change that.`;
  }
}
