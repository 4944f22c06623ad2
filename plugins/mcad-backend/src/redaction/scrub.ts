import { isRecord } from '@mcad/core';
import { redact, REDACTED } from './redact';

/** Shorter values are mostly words and numbers, which messages hold by chance. */
const SHORTEST_SECRET = 8;
/** The fields of our answers that hold text from outside. */
const PROSE = new Set(['message', 'summary', 'warnings', 'changeCause']);

/** The values that `redact` takes out of manifests and that appear nowhere else in them. */
export function secretsIn(manifests: unknown[]): string[] {
  const found = new Set<string>();
  const shown = JSON.stringify(
    redact(manifests, secret => {
      if (typeof secret === 'string') {
        const decoded = Buffer.from(secret, 'base64');
        found.add(secret).add(JSON.stringify(secret).slice(1, -1));
        if (decoded.toString('base64') === secret)
          found.add(decoded.toString());
      }
      return '';
    }),
  );
  return [...found]
    .filter(
      secret => secret.length >= SHORTEST_SECRET && !shown.includes(secret),
    )
    .sort((a, b) => b.length - a.length);
}

/** A copy of an answer without these secrets in its messages: a webhook's refusal may quote one. */
export function scrub<T>(answer: T, secrets: readonly string[]): T {
  const walk = (value: unknown, key: string): unknown => {
    if (typeof value === 'string' && PROSE.has(key)) {
      return secrets.reduce(
        (text, secret) => text.replaceAll(secret, REDACTED),
        value,
      );
    }
    if (Array.isArray(value)) return value.map(each => walk(each, key));
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, each]) => [name, walk(each, name)]),
    );
  };
  return secrets.length ? (walk(answer, '') as T) : answer;
}
