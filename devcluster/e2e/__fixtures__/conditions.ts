/** Matches a status that has this condition among others. */
export const withCondition = (type, reason, status = 'True') => ({
  conditions: expect.arrayContaining([
    expect.objectContaining({ type, reason, status }),
  ]),
});

/** Matches the status of a v1beta2 wrapper whose pods all run. */
export const PODS_READY = {
  phase: 'Running',
  ...withCondition('PodsReady', 'SufficientPodsReady'),
};

/** Matches the status of a v1beta1 wrapper that has completed. */
export const COMPLETED = {
  state: 'Completed',
  ...withCondition('Completed', 'PodsCompleted'),
};
