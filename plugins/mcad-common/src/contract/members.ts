import type { MemberView } from '@mcad/core';
import { z } from 'zod';
import type { ActionOffer } from './actions';

/** What the portal can do to a hub's member. */
export const MEMBER_ACTION_NAMES = ['cordon', 'uncordon', 'evacuate'] as const;
/** One of {@link MEMBER_ACTION_NAMES}. */
export type PortalMemberAction = (typeof MEMBER_ACTION_NAMES)[number];

/** A member of a hub. Its namespaces are left out, since they may be other teams'. */
export interface MemberRow extends Omit<MemberView, 'actions' | 'namespaces'> {
  /** Every action, always in the same order. */
  actions: ActionOffer<PortalMemberAction>[];
  /** What an evacuation risks. Absent unless its work can be moved now. */
  evacuationRisk?: string;
}

/** Where a member is: `cluster` is its hub. */
export interface MemberAddress {
  cluster: string;
  name: string;
}

/** The body of a POST to `apiPaths.memberActions`. */
export const memberActionSchema = z.strictObject({
  /** What to do. */
  action: z.enum(MEMBER_ACTION_NAMES),
  /** The UID that the user had before them. Another member of that name gives 409. */
  uid: z.string().min(1).max(128).optional(),
  /** `seenOfMember` of the row that the user had before them. Another state gives 409. */
  seen: z.strictObject({ stage: z.string().max(128) }).optional(),
});
/** See {@link memberActionSchema}. */
export type MemberActionRequest = z.infer<typeof memberActionSchema>;
