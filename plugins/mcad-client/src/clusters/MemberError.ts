/** Something about a member cannot be done. The message is for people, and holds no credential. */
export class MemberError extends Error {
  override readonly name = 'MemberError';

  constructor(
    readonly reason:
      | 'NotAHub'
      | 'Unfit'
      | 'HasWork'
      | 'NoContext'
      | 'WrongContext'
      | 'Unfinished',
    message: string,
  ) {
    super(message);
  }
}
