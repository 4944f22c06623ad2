// These are stored, so what each one covers can never change.
import { digest, memoizeByObject } from '../../kube';
import { REQUEUE_ANNOTATION, type AppWrapper } from '../api';
import type { Wrapper } from './types';

const digestOf = (value: unknown) => digest(JSON.stringify(value)).toString(36);

/** Another name, other items or a new request to requeue make it another run. */
export const digestOfRun = memoizeByObject(({ metadata, spec }: AppWrapper) =>
  digestOf([
    metadata.name,
    spec.resources?.GenericItems ?? spec.components?.map(each => each.template),
    metadata.annotations?.[REQUEUE_ANNOTATION],
  ]),
);

export function digestOfItems({
  object: { spec },
}: Pick<Wrapper, 'object'>): string {
  const components = spec.components?.map(c => [c.template, c.podSets]);
  return digestOf(spec.resources ?? components ?? null);
}

/** The digest of the items that have been deployed. One that an earlier controller admitted recorded none. */
export function provenItemsOf(wrapper: Wrapper): string {
  const { provenItems, attempts, retries } = wrapper.record;
  return provenItems ?? (attempts || retries ? digestOfItems(wrapper) : 'none');
}

/** Work that has been deployed is left alone, whatever fields it has. */
export const refusesTypos = (wrapper: Wrapper) =>
  provenItemsOf(wrapper) !== digestOfItems(wrapper);
