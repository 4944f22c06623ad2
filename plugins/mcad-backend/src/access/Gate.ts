import type {
  BackstageCredentials,
  PermissionsService,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import {
  AuthorizeResult,
  type PolicyDecision,
} from '@backstage/plugin-permission-common';
import { wrapperLogsPermission, type McadPermission } from '@mcad/common';
import { Grant, type Rulebook } from './Grant';

const DENIED: PolicyDecision = { result: AuthorizeResult.DENY };

interface GateOptions extends Rulebook {
  config: RootConfigService;
  permissions: PermissionsService;
}

/** Asks Backstage's policy what a caller may do. */
export class Gate {
  constructor(private readonly options: GateOptions) {}

  /** A grant under each key of `wanted`, from one request to the policy. */
  async grants<Key extends string>(
    credentials: BackstageCredentials,
    wanted: Record<Key, McadPermission>,
  ): Promise<Record<Key, Grant>> {
    const entries = Object.entries<McadPermission>(wanted);
    const decisions = await this.options.permissions.authorizeConditional(
      entries.map(([, permission]) => ({ permission })),
      { credentials },
    );
    const grants = entries.map(([key, permission], index) => [
      key,
      this.grantOf(permission, decisions[index] ?? DENIED),
    ]);
    return Object.fromEntries(grants);
  }

  /** The grant of one permission. */
  async grant(
    credentials: BackstageCredentials,
    permission: McadPermission,
  ): Promise<Grant> {
    return (await this.grants(credentials, { permission })).permission;
  }

  private grantOf(permission: McadPermission, decision: PolicyDecision) {
    const lock = this.lockOn(permission);
    const refusal = `You do not have the permission ${permission.name} here. Ask whoever manages this portal's permission policy.`;
    return new Grant(this.options, lock ? DENIED : decision, lock ?? refusal);
  }

  /** With permissions off Backstage allows everything, which is too much for actions and logs. */
  private lockOn({ name, attributes }: McadPermission): string | undefined {
    const { config } = this.options;
    const isLogs = name === wrapperLogsPermission.name;
    if (attributes.action === 'read' && !isLogs) return undefined;
    const what = isLogs ? 'logs' : 'actions';
    const key = `mcad.allowWithoutPermissions.${what}`;
    if (
      config.getOptionalBoolean('permission.enabled') ||
      config.getOptionalBoolean(key)
    ) {
      return undefined;
    }
    return `Backstage's permissions are off, so ${what} are refused. An admin can set permission.enabled, or ${key} to allow them to everyone who is signed in.`;
  }
}
