/**
 * An action that was not carried out: it does not apply to the object as it is (`NotApplicable`),
 * or the object is no longer the one that the person saw (`Changed`). The message is for people.
 */
export class ActionRefused extends Error {
  override readonly name = 'ActionRefused';

  constructor(
    readonly kind: 'NotApplicable' | 'Changed',
    message: string,
  ) {
    super(message);
  }
}
