import type { Manifest } from '../../kube';

/** Manifests that cannot be submitted as they are. The message is for people. */
export class InvalidSubmission extends Error {
  override readonly name = 'InvalidSubmission';

  constructor(
    message: string,
    /** The one that is at fault, so that a caller can say where it came from. */
    readonly manifest?: Manifest,
  ) {
    super(message);
  }
}
