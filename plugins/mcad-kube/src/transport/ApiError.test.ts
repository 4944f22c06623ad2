import { ApiError, isApiError } from './ApiError';
import { backoffDelay } from './backoffDelay';

describe('ApiError', () => {
  it.each([
    [400, 'Invalid', false],
    [401, 'Unauthorized', true],
    [403, 'Forbidden', false],
    [404, 'NotFound', false],
    [405, 'Invalid', false],
    [409, 'Conflict', false],
    [410, 'Expired', false],
    [413, 'Invalid', false],
    [415, 'Invalid', false],
    [422, 'Invalid', false],
    [429, 'Throttled', true],
    [500, 'Server', true],
    [503, 'Server', true],
    [504, 'Timeout', true],
  ])('sorts %d as %s', (status, kind, passing) => {
    expect(ApiError.fromResponse(status, { message: 'why' })).toMatchObject({
      kind,
      status,
      passing,
      message: 'why',
    });
  });

  it('tells a taken name from a stale version', () => {
    const error = ApiError.fromResponse(409, { reason: 'AlreadyExists' });
    expect(isApiError(error, 'Conflict')).toBe(false);
    expect(isApiError(error, 'Conflict', 'AlreadyExists')).toBe(true);
    expect(isApiError(error)).toBe(true);
    expect(isApiError(new Error())).toBe(false);
  });

  it.each([
    ['RBAC or a built-in check', 403, { kind: 'pods' }, undefined],
    ['a webhook', 403, undefined, 'why'],
    [
      'a policy',
      403,
      {
        causes: [
          {
            message:
              "ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no",
          },
        ],
      },
      'no',
    ],
    [
      'validation',
      422,
      {
        causes: [
          { reason: 'FieldValueInvalid', field: 'spec', message: 'bad' },
        ],
      },
      undefined,
    ],
  ])('tells a refusal by %s from its details', (_, status, details, denial) => {
    expect(
      ApiError.fromResponse(status, { message: 'why', details }).denial,
    ).toBe(denial);
  });

  it.each([
    ['exceeded quota: team, requested: pods=1, used: pods=3', 'OverQuota'],
    ['status unknown for quota: team, resources: pods', 'NotReady'],
    [
      'error looking up service account ml/default: serviceaccount "default" not found',
      'NotReady',
    ],
    ['not yet ready to handle request', 'NotReady'],
    [
      'cannot set blockOwnerDeletion in this case because cannot find RESTMapping for APIVersion v1',
      'NotReady',
    ],
    ['User "mcad" cannot create resource "pods" in API group ""', 'NoRight'],
    ['violates PodSecurity "restricted:latest": privileged', undefined],
    ['failed quota: team: must specify cpu for: main', undefined],
  ])('finds the ground of the 403 "%s"', (words, ground) => {
    const message = `pods "p" is forbidden: ${words}`;
    const details = { name: 'p', kind: 'pods' };
    expect(ApiError.fromResponse(403, { message, details }).ground).toBe(
      ground,
    );
  });

  it.each([
    ['NamespaceTerminating', 403, 'NotReady'],
    ['FieldValueInvalid', 422, undefined],
  ])('goes by the cause %s, whatever is quoted', (reason, status, ground) => {
    const details = { causes: [{ reason, field: 'metadata' }] };
    const body = { message: 'Invalid value: "exceeded quota"', details };
    expect(ApiError.fromResponse(status, body).ground).toBe(ground);
  });

  it("quotes the start of a gateway's answer", () => {
    const { message } = ApiError.fromResponse(502, 'Bad\ngateway '.repeat(99));
    expect(message).toMatch(/^the server answered with status 502: Bad gate/);
    expect(message.length).toBeLessThan(250);
  });

  it('reads Retry-After as seconds, as a date, or from the body', () => {
    const body = { details: { retryAfterSeconds: 2 } };
    const after = (header?: string) =>
      ApiError.fromResponse(429, body, header).retryAfterMs;
    expect(after('7')).toBe(7000);
    expect(after('Thu, 01 Jan 2015 00:00:00 GMT')).toBe(0);
    expect(after()).toBe(2000);
  });
});

describe('backoffDelay', () => {
  afterEach(() => jest.restoreAllMocks());

  it.each([
    [0, [50, 100, 200, 500]],
    [1, [100, 200, 400, 1000]],
  ])('doubles up to its cap, with a jitter of %d', (random, delays) => {
    jest.spyOn(Math, 'random').mockReturnValue(random);
    expect(
      [0, 1, 2, 5000].map(n => backoffDelay(n, undefined, { maxMs: 1000 })),
    ).toEqual(delays);
  });

  it('waits at least as long as the server asks', () => {
    const error = new ApiError('Throttled', '', { retryAfterMs: 9000 });
    expect(backoffDelay(0, error, { maxMs: 10 })).toBeGreaterThanOrEqual(9000);
  });
});
