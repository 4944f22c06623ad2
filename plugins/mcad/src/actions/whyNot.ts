import type { ActionOffer } from '@mcad/common';
import { asSentence } from '../layout/wording';

/** Why an action cannot be taken, or undefined if it can. */
export function whyNot(offer: ActionOffer<string>): string | undefined {
  if (offer.applies && offer.allowed) return undefined;
  return asSentence(offer.reason ?? 'It is not possible now');
}
