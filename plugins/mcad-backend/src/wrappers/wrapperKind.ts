import { APP_WRAPPERS, memoizeByObject, type AppWrapper } from '@mcad/core';
import type { Kind } from '../http/locate';
import { secretsIn } from '../redaction/scrub';

/** Where wrappers are kept. */
export const WRAPPER: Kind<AppWrapper> = {
  noun: 'wrapper',
  type: APP_WRAPPERS,
  half: 'queue',
  cachesOf: link => link.queue.wrapperCaches,
};

/** The wrapped manifests of either dialect, with their secrets. */
export function manifestsOf({ spec }: AppWrapper): unknown[] {
  return (
    spec.resources?.GenericItems?.map(item => item.generictemplate) ??
    spec.components?.map(component => component.template) ??
    []
  );
}

/** What no message about a wrapper may hold. */
export const wrapperSecrets = memoizeByObject((wrapper: AppWrapper) =>
  secretsIn([
    ...manifestsOf(wrapper),
    wrapper.metadata.namespace,
    wrapper.metadata.name,
  ]),
);
