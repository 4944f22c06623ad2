import { isRecord } from '../objects';
import { z } from 'zod';

/** To kubectl, a field that is null or empty is one that is not set. */
function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess(value => {
    if (!isRecord(value)) return value ?? {};
    return Object.fromEntries(
      Object.entries(value).filter(([, each]) => each !== null && each !== ''),
    );
  }, z.object(shape));
}

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const name = z.string().default('');

/** kubectl reads YAML 1.1, which has more words for true and false. */
const flag = z
  .preprocess(value => {
    if (typeof value !== 'string') return value;
    if (/^(y|yes|on)$/i.test(value)) return true;
    return /^(n|no|off)$/i.test(value) ? false : value;
  }, z.boolean())
  .optional();

const cluster = fields({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'tls-server-name': text,
  'insecure-skip-tls-verify': flag,
  'proxy-url': text,
  extensions: z
    .array(fields({ name, extension: z.unknown().optional() }))
    .optional(),
});

const exec = fields({
  apiVersion: text,
  command: text,
  args: texts,
  env: z.array(fields({ name, value: z.string().default('') })).optional(),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: z.enum(['Never', 'IfAvailable', 'Always']).optional(),
});

const user = fields({
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': texts,
  'as-user-extra': z.record(z.string(), z.array(z.string())).optional(),
  exec: exec.optional(),
  'auth-provider': fields({
    name,
    config: fields({ 'id-token': text }).optional(),
  }).optional(),
});

const context = fields({ cluster: text, user: text, namespace: text });

/** The fields of a kubeconfig that bear on a connection. Others are ignored. */
export const kubeconfigSchema = fields({
  kind: z.literal('Config').optional(),
  'current-context': text,
  clusters: z.array(fields({ name, cluster: cluster.default({}) })).default([]),
  users: z.array(fields({ name, user: user.default({}) })).default([]),
  contexts: z.array(fields({ name, context: context.default({}) })).default([]),
});

export type ClusterConfig = z.infer<typeof cluster>;
export type UserConfig = z.infer<typeof user>;
export type ExecConfig = z.infer<typeof exec>;
export type ContextConfig = z.infer<typeof context>;
