import {
  APP_WRAPPERS,
  manifestsOf,
  memoizeByObject,
  type AppWrapper,
} from '@mcad/core';
import type { ServedKind } from '../http/locate';
import { secretsIn } from '../redaction/scrub';

/** What no message about a wrapper may hold. */
export const wrapperSecrets = memoizeByObject((wrapper: AppWrapper) =>
  secretsIn([
    ...manifestsOf(wrapper),
    wrapper.metadata.namespace,
    wrapper.metadata.name,
  ]),
);

/** Where wrappers are kept. */
export const WRAPPER: ServedKind<AppWrapper> = {
  noun: 'wrapper',
  type: APP_WRAPPERS,
  feature: 'queue',
  cachesOf: link => link.queue.wrapperCaches,
  secretsOf: wrapperSecrets,
};
