import * as client from '.';

const PROMISED = `
  ActionRefused actOnMember actOnRollout actOnWrapper actOnWrappers addMember
  adoptDaemonSet ApiError awaitMember backoffDelay ConfigError describeWrapper
  diagnose diffRollout Discovery explainWait findWrapper InvalidSubmission
  isApiError judgeFit keyOf KubeClient listMembers listRolloutPods
  listRollouts listWrappers loadConnection MemberContexts MemberError
  planRollouts PODS prepareSubmission QueueError readOverview readQueue
  readQuotas readRollout readRolloutHistory removeMember selectWrappers
  slimPod submitWrappers undoRollout waitForWrappers WatchCache watchMembers
  watchOverview watchQueue watchQuotas watchRollout watchRollouts
  watchWrappers workOnMember WrapperLogs`;

it('exports every name that the manual of 0.1.0 shows', () => {
  const names = PROMISED.trim().split(/\s+/);
  expect(Object.keys(client)).toEqual(expect.arrayContaining(names));
});
