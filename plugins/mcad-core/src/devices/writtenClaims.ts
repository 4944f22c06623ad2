// Claims and claim templates as users write them, in a wrapper or a file.
import { z } from 'zod';
import {
  isRecord,
  optional,
  parseApiVersion,
  RESOURCE_CLAIM_TEMPLATES,
  RESOURCE_CLAIMS,
  type Manifest,
  type ResourceClaimSpec,
} from '../kube';

const text = optional(z.string());

// The bounds are the API server's.
const exactRequest = z.object({
  name: text,
  deviceClassName: z.string().min(1).max(253),
  selectors: optional(
    z
      .array(
        z.object({ cel: z.object({ expression: z.string().max(10 * 1024) }) }),
      )
      .max(32),
  ),
  allocationMode: optional(z.enum(['ExactCount', 'All'])),
  // Zero is absent too.
  count: optional(z.int().min(0)).transform(count => count || undefined),
  adminAccess: optional(z.boolean()),
  tolerations: optional(
    z
      .array(z.object({ key: text, operator: text, value: text, effect: text }))
      .max(16),
  ),
});

/** Before v1beta2, a request had the fields of `exactly` itself. */
const withExactly = (request: unknown) =>
  isRecord(request) && request.deviceClassName
    ? { ...request, exactly: request }
    : request;

const request = z.preprocess(
  withExactly,
  z
    .object({
      name: text,
      exactly: optional(exactRequest),
      firstAvailable: optional(z.array(exactRequest).min(1).max(8)),
    })
    .refine(each => !each.exactly !== !each.firstAvailable, {
      error: 'needs either exactly or firstAvailable',
    }),
);

const claimSpec = optional(
  z.object({
    devices: optional(
      z.object({ requests: optional(z.array(request).max(32)) }),
    ),
  }),
);

const SCHEMAS = new Map<string, z.ZodType<ResourceClaimSpec | undefined>>([
  [
    RESOURCE_CLAIMS.kind,
    z.object({ spec: claimSpec }).transform(({ spec }) => spec),
  ],
  [
    RESOURCE_CLAIM_TEMPLATES.kind,
    z
      .object({ spec: z.object({ spec: claimSpec }) })
      .transform(({ spec }) => spec.spec),
  ],
]);

/** Undefined for a manifest of any other kind. */
export function parseWrittenClaim(manifest: Manifest) {
  const { group } = parseApiVersion(manifest.apiVersion);
  return group === RESOURCE_CLAIMS.group
    ? SCHEMAS.get(manifest.kind)?.safeParse(manifest)
    : undefined;
}
