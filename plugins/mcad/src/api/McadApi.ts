import { createApiRef } from '@backstage/core-plugin-api';
import type {
  ActionResponse,
  AgentLogs,
  AttemptLog,
  ClusterList,
  DiffQuery,
  LogQuery,
  MemberActionRequest,
  MemberAddress,
  ObjectAddress,
  PodLog,
  RolloutActionRequest,
  RolloutList,
  RolloutLogQuery,
  RolloutPage,
  RolloutQuery,
  TemplateDiff,
  WrapperActionRequest,
  WrapperList,
  WrapperPage,
  WrapperQuery,
} from '@mcad/common';

/** The backend's routes, one method each. A refusal is thrown as a `McadError`. */
export interface McadApi {
  clusters(): Promise<ClusterList>;
  actOnMember(
    at: MemberAddress,
    request: MemberActionRequest,
  ): Promise<ActionResponse>;
  wrappers(query: WrapperQuery): Promise<WrapperList>;
  wrapper(at: ObjectAddress): Promise<WrapperPage>;
  podLog(at: ObjectAddress, pod: string, query: LogQuery): Promise<PodLog>;
  attemptLog(at: ObjectAddress, attempt: number): Promise<AttemptLog>;
  actOnWrapper(
    at: ObjectAddress,
    request: WrapperActionRequest,
  ): Promise<ActionResponse>;
  rollouts(query: RolloutQuery): Promise<RolloutList>;
  rollout(at: ObjectAddress): Promise<RolloutPage>;
  rolloutDiff(at: ObjectAddress, query: DiffQuery): Promise<TemplateDiff>;
  rolloutLogs(at: ObjectAddress, query: RolloutLogQuery): Promise<AgentLogs>;
  actOnRollout(
    at: ObjectAddress,
    request: RolloutActionRequest,
  ): Promise<ActionResponse>;
}

/** Gives a component the {@link McadApi}. */
export const mcadApiRef = createApiRef<McadApi>({ id: 'plugin.mcad.service' });
