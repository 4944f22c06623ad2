/** The body of every refusal, in Backstage's usual form. */
export interface ErrorBody {
  error: {
    /**
     * `InputError` 400, `AuthenticationError` 401, `NotAllowedError` 403, `NotFoundError`
     * 404, `ConflictError` 409, `ServiceUnavailableError` 503.
     */
    name: string;
    /**
     * For people. With 403 it names what is missing and whom to ask, whether or not the object
     * exists. After 503, an action may have been applied all the same.
     */
    message: string;
    /** With 400: the parameter or the field of the body that is wrong. */
    field?: string;
    /** With 409: the object is no longer the one seen, or the action does not apply. */
    kind?: 'Changed' | 'NotApplicable';
  };
}
