import { APP_WRAPPERS, keyOf, typeOfWrapper } from '@mcad/core';

/** `namespace/name`, after the group where that is the legacy one: both may hold the same name. */
export function wrapperKey(object: {
  apiVersion?: string;
  metadata: { name: string; namespace?: string };
}): string {
  const type = typeOfWrapper(object);
  const key = keyOf(object);
  return type === APP_WRAPPERS ? key : `${type.group}:${key}`;
}
