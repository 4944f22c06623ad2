import type {
  BackstageCredentials,
  BackstageServicePrincipal,
  BackstageUserPrincipal,
  LoggerService,
  PermissionsService,
  RootConfigService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { AuthorizeResult } from '@backstage/plugin-permission-common';
import type { McadPermission } from '@mcad/common';
import {
  configuredGrants,
  privilegeOf,
  type ConfiguredGrant,
} from './configuredGrants';
import { Grant, type Rulebook } from './Grant';
import { Denials } from './Denials';

/** The credentials of a user or a service. */
export type Caller = BackstageCredentials<
  BackstageUserPrincipal | BackstageServicePrincipal
>;

interface AuthorizerOptions extends Rulebook {
  config: RootConfigService;
  logger: LoggerService;
  permissions: PermissionsService;
  userInfo: UserInfoService;
}

/** Decides what a caller may do: what `mcad.grants` gives them, less what Backstage's policy denies. */
export class Authorizer {
  private readonly configured: ConfiguredGrant[];
  private readonly policyDecides: boolean;

  /** Throws when the configuration is wrong. */
  constructor(private readonly options: AuthorizerOptions) {
    const { config, logger } = options;
    this.configured = configuredGrants(config);
    this.policyDecides =
      config.getOptionalBoolean('mcad.policyDecides') ?? false;
    if (!this.policyDecides) {
      if (this.configured.length) return;
      logger.info(
        'mcad.grants is empty, so nobody can take actions or read logs and item contents',
      );
    } else if (!config.getOptionalBoolean('permission.enabled')) {
      throw new Error(
        'mcad.policyDecides needs permission.enabled: true; without that, Backstage asks no policy and allows everything',
      );
    } else if (this.configured.some(g => g.everyone || g.people.length)) {
      logger.warn(
        'mcad.policyDecides is set, so mcad.grants counts only for services',
      );
    }
  }

  /** A grant for each permission, from one request to the policy. */
  async grants(
    credentials: Caller,
    wanted: McadPermission[],
  ): Promise<Grant[]> {
    const { config, permissions } = this.options;
    const [decisions, held] = await Promise.all([
      permissions.authorizeConditional(
        wanted.map(permission => ({ permission })),
        { credentials },
      ),
      wanted.some(privilegeOf) ? this.heldBy(credentials) : [],
    ]);
    const denials = new Denials(config, credentials.principal);
    return wanted.map((permission, index) => {
      const privilege = privilegeOf(permission);
      const given =
        privilege &&
        held
          ?.filter(
            ({ allow }) =>
              allow.includes(privilege) || allow.includes(permission.name),
          )
          .map(({ places }) => places);
      const decision = decisions[index] ?? { result: AuthorizeResult.DENY };
      return new Grant(this.options, { permission, decision, given, denials });
    });
  }

  /** The entries that name a caller. Undefined when the policy alone decides. */
  private async heldBy(
    credentials: Caller,
  ): Promise<ConfiguredGrant[] | undefined> {
    const { principal } = credentials;
    // Backstage asks no policy about a service, and allows it everything.
    if (principal.type === 'service') {
      return this.configured.filter(({ services }) =>
        services.includes(principal.subject),
      );
    }
    if (this.policyDecides) return undefined;
    const { ownershipEntityRefs } =
      await this.options.userInfo.getUserInfo(credentials);
    const claims = new Set(
      [principal.userEntityRef, ...ownershipEntityRefs].map(claim =>
        claim.toLowerCase(),
      ),
    );
    return this.configured.filter(
      ({ everyone, people }) => everyone || people.some(ref => claims.has(ref)),
    );
  }
}
