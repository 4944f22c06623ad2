import { isRecord, QUERY_TIMEOUT } from '@mcad/core';
import { readFile } from 'node:fs/promises';
import { request as plainRequest, type IncomingMessage } from 'node:http';
import { request as secureRequest } from 'node:https';

/** The value of each series, or why there is none. */
type QueryAnswer = number[] | string;

/** Where Prometheus is, and how to get in. The files are read for each query, so they may be rotated. */
export interface PrometheusAccess {
  url: string;
  tokenFile?: string;
  caFile?: string;
}

/** @limit Bytes in an answer from Prometheus. */
const MOST_BYTES = 2 ** 20;
const LONGEST_ERROR = 200;
/** The engine's remarks on a query. Any other warning comes from a store that did not answer. */
const REMARK = /^(PromQL (info|warning)\b|\d+ more info annotations omitted$)/;
const UNTRUSTED = /CERT|SIGNATURE|ISSUER/;

async function readBody(response: IncomingMessage) {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MOST_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function parse(text: string): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(text);
    return isRecord(parsed) ? parsed : {};
  } catch {
    return {};
  }
}

const valueOf = (sample: unknown) =>
  Array.isArray(sample) ? parseFloat(sample[1]) : NaN;

/** `isPartial` is how VictoriaMetrics says it. */
function isIncomplete({ warnings, isPartial }: Record<string, unknown>) {
  const all: unknown[] = Array.isArray(warnings) ? warnings : [];
  return isPartial === true || all.some(each => !REMARK.test(String(each)));
}

function readAnswer(status: number | undefined, text: string): QueryAnswer {
  const body = parse(text);
  const { data, error, errorType } = body;
  // Only a syntax error is passed on: others may quote the labels of anyone's series.
  if (errorType === 'bad_data') {
    return `was refused: ${String(error).slice(0, LONGEST_ERROR)}`;
  }
  if (status === 401 || status === 403) {
    return `got HTTP ${status} from Prometheus: an admin can check --prometheus-token-file`;
  }
  if (status !== 200) return `got HTTP ${status} from Prometheus`;
  if (!isRecord(data)) return 'got an answer that is not from Prometheus';
  if (isIncomplete(body)) return 'got a partial answer';
  const { resultType, result } = data;
  if (resultType === 'scalar') return [valueOf(result)];
  return resultType === 'vector' && Array.isArray(result)
    ? result.map(series => valueOf(series?.value))
    : 'must give a scalar or an instant vector';
}

/** The contents of the files, or which of them cannot be read. */
async function readCredentials({ tokenFile, caFile }: PrometheusAccess) {
  const read = (path?: string) =>
    path ? readFile(path, 'utf8').catch(() => '') : undefined;
  const [token, ca] = await Promise.all([read(tokenFile), read(caFile)]);
  if (token?.trim() === '') return '--prometheus-token-file';
  return ca === '' ? '--prometheus-ca-file' : { token: token?.trim(), ca };
}

/** It follows no redirect, so the token goes to the admin's address and no other. */
function send(
  url: string,
  query: string,
  { token, ca, signal }: { token?: string; ca?: string; signal: AbortSignal },
): Promise<IncomingMessage> {
  const request = url.startsWith('https:') ? secureRequest : plainRequest;
  const headers = {
    'Content-Type': 'application/x-www-form-urlencoded',
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const body = new URLSearchParams({ query, timeout: `${QUERY_TIMEOUT}ms` });
  const target = `${url.replace(/\/+$/, '')}/api/v1/query`;
  return new Promise((resolve, reject) => {
    request(
      target,
      { method: 'POST', agent: false, headers, ca, signal },
      resolve,
    )
      .on('error', reject)
      .end(body.toString());
  });
}

/** Runs an instant query, within bounds of time and size. Any failure is an answer in words. */
export async function askPrometheus(
  access: PrometheusAccess,
  query: string,
  stop: AbortSignal,
): Promise<QueryAnswer> {
  const credentials = await readCredentials(access);
  if (typeof credentials === 'string') {
    return `is not run: the controller's ${credentials} is empty or cannot be read`;
  }
  const timeout = AbortSignal.timeout(QUERY_TIMEOUT);
  const signal = AbortSignal.any([stop, timeout]);
  try {
    const response = await send(access.url, query, { ...credentials, signal });
    const text = await readBody(response);
    return text === undefined
      ? 'gave more than 1 MiB; aggregate it'
      : readAnswer(response.statusCode, text);
  } catch (error) {
    if (timeout.aborted) return 'timed out';
    const { code = '' } = error as NodeJS.ErrnoException;
    return UNTRUSTED.test(code)
      ? `does not trust the certificate of Prometheus (${code}): an admin can check --prometheus-ca-file`
      : 'could not reach Prometheus';
  }
}
