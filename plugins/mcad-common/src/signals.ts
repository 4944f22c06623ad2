/** The channel on which the backend says that it is time to fetch again. */
export const MCAD_SIGNAL_CHANNEL = 'mcad:changes';

/** Which pages a change concerns. */
export type SignalTopic = 'clusters' | 'wrappers' | 'rollouts';

/** A signal. It names no cluster, namespace or object. */
export type McadSignal = { topics: SignalTopic[] };

/**
 * Signals go to those who have made a request within this time, and only for what they
 * may read. So a page that listens must still fetch more often than this.
 */
export const SIGNAL_INTEREST_MS = 5 * 60_000;
