import type { RevisionView, RolloutLog, RolloutView } from '@mcad/core';
import type { PortalAccess, ActionOffer, RolloutActionName } from './actions';
import type { ListPage, Placed, PortalNotice } from './clusters';

/** A roll-out in a list. */
export type RolloutRow = Placed &
  Omit<RolloutView, 'canary' | 'actions'> & { uid: string };

/** A page of roll-outs. The counts follow every filter but `state`. */
export interface RolloutList extends ListPage<RolloutRow> {
  states: Partial<Record<RolloutView['state'], number>>;
}

/** How the agent fares on a node. `Missing` is a node that should have a pod and has none. */
export type NodeHealth =
  'Ready' | 'Starting' | 'Failing' | 'Terminating' | 'Missing' | 'NodeDown';

/** Nodes that look alike on the map. Grouping keeps 5,000 nodes to little more than their names. */
export interface NodeMapGroup {
  /** Of the pod. Undefined without one, or for one that no revision made. */
  revision?: number;
  health: NodeHealth;
  /** Whether these are the canary's nodes. */
  canary: boolean;
  /** As `kubectl get pods` shows it, such as `CrashLoopBackOff`. */
  podState?: string;
  /** By name. */
  nodes: string[];
}

/** All that the roll-out's page shows, but for the diff. */
export interface RolloutPage extends Placed {
  uid: string;
  /** The times in `canary` are as of this answer. */
  rollout: RolloutView;
  /** Each node is in one group. */
  nodeMap: NodeMapGroup[];
  /** Oldest first. */
  history: RevisionView[];
  /** Every action, always in the same order. Send `rollout.latestRevision` with one. */
  actions: ActionOffer<RolloutActionName>[];
  /** Whether this user may have the diff. */
  contents: PortalAccess;
  /** What Undo and Restart would do, where they apply. */
  previews: Partial<Record<RolloutActionName, string>>;
  /** Whether this user may read `apiPaths.rolloutLogs`. */
  logs: PortalAccess;
  notices: PortalNotice[];
}

/** The logs of up to five pods of one revision, those in trouble first, with secrets redacted. */
export interface AgentLogs {
  revision?: number;
  logs: RolloutLog[];
  /** What is left out, or why there is nothing. */
  notes: string[];
}

/** A line of YAML, with secrets redacted. */
export interface DiffLine {
  change: 'same' | 'added' | 'removed';
  text: string;
}

/** An earlier template against the one in the spec, whole, or why there is nothing to compare. */
export type TemplateDiff =
  | { available: true; from: string; to: string; lines: DiffLine[] }
  | { available: false; reason: string };
