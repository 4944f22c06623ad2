import { redact, REDACTED } from './redact';
import { rethrowScrubbed, scrub, secretsIn } from './scrub';

const S = 'top-secret-value';

describe('redact', () => {
  it.each([
    [
      "a Secret's data",
      { kind: 'Secret', data: { a: S }, stringData: { b: S } },
    ],
    ['a malformed Secret', { kind: 'secret', stringData: S, data: [S] }],
    [
      'a Secret in a list',
      { kind: 'List', items: [{ kind: 'Secret', data: { a: S } }] },
    ],
    [
      'an init container',
      { spec: { initContainers: [{ env: [{ name: 'A', value: S }] }] } },
    ],
    [
      'a misspelt value',
      { env: [{ name: 'A', Value: S }, { name: 'B', valueFrom: S }, `C=${S}`] },
    ],
    [
      "an operator's variables",
      { envVars: { A: S }, extraEnv: [{ value: S }] },
    ],
    ["Ray's environment", { spec: { runtimeEnvYAML: `env_vars: {A: ${S}}` } }],
    ["a Route's key", { spec: { tls: { key: S } } }],
    [
      'a last-applied copy',
      {
        metadata: {
          annotations: {
            'kubectl.kubernetes.io/last-applied-configuration': S,
          },
        },
      },
    ],
    [
      'what is nested too deep to search',
      JSON.parse(`${'['.repeat(99)}"${S}"${']'.repeat(99)}`),
    ],
  ])('hides %s', (_, manifest) => {
    const text = JSON.stringify(redact(manifest));
    expect(text).not.toContain(S);
    expect(text).toContain(REDACTED);
  });

  it('keeps names, references, labels and a ConfigMap', () => {
    const manifest = {
      kind: 'ConfigMap',
      metadata: { labels: { env: 'prod' } },
      data: { a: 'b' },
      env: [
        { name: 'A', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } },
      ],
      envFrom: [{ secretRef: { name: 's' } }],
    };
    expect(redact(manifest)).toEqual(manifest);
  });
});

describe('scrub', () => {
  it('takes a secret out of messages, encoded or not, and leaves what is public', () => {
    const secrets = secretsIn([
      { kind: 'Secret', data: { a: btoa(S) } },
      {
        metadata: { name: 'the-long-name' },
        env: [{ value: 'the-long-name' }, { value: '1' }],
      },
    ]);
    expect(
      scrub({ warnings: [`1 the-long-name ${S} ${btoa(S)}`] }, secrets),
    ).toEqual({
      warnings: [`1 the-long-name ${REDACTED} ${REDACTED}`],
    });
  });

  const inEnv = value => ({ env: [{ value }] });
  it.each([
    [
      'without its last new line',
      { kind: 'Secret', data: { a: btoa(`${S}\n`) } },
      S,
    ],
    ["in Go's JSON", inEnv('a=11111&b="2"'), 'a=11111\\u0026b=\\"2\\"'],
    [
      'from inside a document',
      { runtimeEnvYAML: `env_vars:\n  TOKEN: "${S}"\n` },
      S,
    ],
    ['that was a number', inEnv(12345678901), '12345678901'],
  ])('finds a secret that is quoted %s', (_, manifest, quoted) => {
    expect(scrub({ message: `got ${quoted}!` }, secretsIn([manifest]))).toEqual(
      {
        message: `got ${REDACTED}!`,
      },
    );
  });

  it('finds the start of a secret in a message that was cut short', () => {
    expect(
      scrub({ message: 'got top-secret-v…' }, secretsIn([inEnv(S)])),
    ).toEqual({
      message: `got ${REDACTED}…`,
    });
  });

  it('takes a secret out of an error and its stack', () => {
    const refuse = () =>
      rethrowScrubbed(secretsIn([inEnv(S)]))(new Error(`denied ${S}`));
    expect(refuse).toThrow(
      expect.objectContaining({
        message: `denied ${REDACTED}`,
        stack: expect.not.stringContaining(S),
      }),
    );
  });
});
