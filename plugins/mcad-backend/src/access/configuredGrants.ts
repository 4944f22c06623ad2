import type { RootConfigService } from '@backstage/backend-plugin-api';
import {
  clusterReadPermission,
  mcadPermissions,
  rolloutReadPermission,
  wrapperReadPermission,
  type McadPermission,
} from '@mcad/common';
import { fullRef } from './Owners';
import { Places } from './Places';

/** What a grant allows, by default all of them. */
export const PRIVILEGES = ['actions', 'logs', 'contents'] as const;
/** One of {@link PRIVILEGES}. */
export type Privilege = (typeof PRIVILEGES)[number];

/** Any other permission needs a grant, so a new one starts closed. */
const OPEN = [
  clusterReadPermission,
  wrapperReadPermission,
  rolloutReadPermission,
].map(({ name }) => name);

/** The privilege that a permission belongs to. Undefined when it needs no grant. */
export function privilegeOf({
  name,
  attributes,
}: McadPermission): Privilege | undefined {
  if (OPEN.includes(name)) return undefined;
  if (attributes.action !== 'read') return 'actions';
  return name.endsWith('.logs') ? 'logs' : 'contents';
}

/** One entry of `mcad.grants`. */
export interface ConfiguredGrant {
  /** Every signed-in user, and no service. */
  everyone: boolean;
  /** Groups and users, as lower-case entity references. */
  people: string[];
  /** The subjects of service tokens. */
  services: string[];
  /** Privileges, and names of single permissions. */
  allow: readonly string[];
  places: Places;
}

const GRANTEES = ['groups', 'users', 'services'];
const LISTS = [...GRANTEES, 'namespaces', 'clusters', 'allow'];
const KEYS = ['everyone', ...LISTS];

/** A misspelt `allow` or `clusters` would widen the grant, so no key is passed over. */
function problemWith(entry: RootConfigService): string | undefined {
  const stray = entry.keys().find(key => !KEYS.includes(key));
  if (stray) return `there is no key "${stray}"; use ${KEYS.join(', ')}`;
  const empty = LISTS.find(
    key => entry.getOptionalStringArray(key)?.length === 0,
  );
  if (empty) return `${empty} is empty`;
  const named = GRANTEES.filter(key => entry.has(key));
  if (!entry.getOptionalBoolean('everyone')) {
    return named.length
      ? undefined
      : 'say whom it is for, with groups, users, services or everyone: true';
  }
  const needless = named.find(key => key !== 'services');
  return needless && `set either everyone or ${needless}`;
}

function peopleOf(entry: RootConfigService, key: string, kind: string) {
  return (entry.getOptionalStringArray(`${kind}s`) ?? []).map(reference => {
    const isWellFormed = /^([\w-]+:)?([\w.-]+\/)?[^\s:/*]+$/.test(reference);
    const full = isWellFormed ? fullRef(reference, kind) : '';
    if (full.startsWith(`${kind}:`)) return full;
    throw new Error(
      `${key}.${kind}s: "${reference}" is not a ${kind}; write NAME or ${kind}:default/NAME`,
    );
  });
}

function allowedBy(entry: RootConfigService, key: string) {
  const allow = entry.getOptionalStringArray('allow') ?? PRIVILEGES;
  const known = [
    ...PRIVILEGES,
    ...mcadPermissions.filter(privilegeOf).map(({ name }) => name),
  ];
  const bad = allow.find(each => !known.includes(each));
  if (bad === undefined) return allow;
  throw new Error(
    OPEN.includes(bad)
      ? `${key}.allow: ${bad} needs no grant; a permission policy limits it`
      : `${key}.allow: "${bad}" is none of ${known.join(', ')}`,
  );
}

function readGrant(entry: RootConfigService, index: number): ConfiguredGrant {
  const key = `mcad.grants[${index}]`;
  const problem = problemWith(entry);
  if (problem) throw new Error(`${key}: ${problem}`);
  return {
    everyone: entry.getOptionalBoolean('everyone') ?? false,
    people: ['group', 'user'].flatMap(kind => peopleOf(entry, key, kind)),
    services: entry.getOptionalStringArray('services') ?? [],
    allow: allowedBy(entry, key),
    places: Places.fromConfig(entry, key),
  };
}

/** `mcad.allowWithoutPermissions` is a grant to everyone that lapses when permissions are turned on. */
function grantWithoutPermissions(config: RootConfigService): ConfiguredGrant[] {
  const allow = ['actions', 'logs'].filter(privilege =>
    config.getOptionalBoolean(`mcad.allowWithoutPermissions.${privilege}`),
  );
  if (!allow.length || config.getOptionalBoolean('permission.enabled'))
    return [];
  const places = new Places(['*']);
  return [{ everyone: true, people: [], services: [], allow, places }];
}

/** Every grant in the configuration. It throws on an entry that is wrong. */
export function configuredGrants(config: RootConfigService): ConfiguredGrant[] {
  const entries = config.getOptionalConfigArray('mcad.grants') ?? [];
  return [...entries.map(readGrant), ...grantWithoutPermissions(config)];
}
