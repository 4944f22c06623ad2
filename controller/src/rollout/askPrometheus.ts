import { isRecord, QUERY_TIMEOUT, type QueryReading } from '@mcad/core';

type Answer = QueryReading['answer'];

const MOST_BYTES = 2 ** 20;
const LONGEST_ERROR = 200;

async function readBody({ body }: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ??
    []) as unknown as AsyncIterable<Uint8Array>) {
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

function readAnswer(status: number, text: string): Answer {
  const { data, error, errorType, warnings } = parse(text);
  // Only a syntax error is passed on: others may quote the labels of anyone's series.
  if (errorType === 'bad_data') {
    return `was refused: ${String(error).slice(0, LONGEST_ERROR)}`;
  }
  if (status !== 200) return `got HTTP ${status} from Prometheus`;
  if (!isRecord(data)) return 'got an answer that is not from Prometheus';
  if (Array.isArray(warnings) && warnings.length) {
    return 'got an answer with warnings, which may be partial';
  }
  const { resultType, result } = data;
  if (resultType === 'scalar') return [valueOf(result)];
  return resultType === 'vector' && Array.isArray(result)
    ? result.map(series => valueOf(series?.value))
    : 'must give a scalar or an instant vector';
}

/** Runs an instant query, within bounds of time and size. Any failure is an answer in words. */
export async function askPrometheus(
  address: string,
  query: string,
  signal: AbortSignal,
): Promise<Answer> {
  const timeout = AbortSignal.timeout(QUERY_TIMEOUT);
  try {
    const response = await fetch(
      `${address.replace(/\/+$/, '')}/api/v1/query`,
      {
        method: 'POST',
        body: new URLSearchParams({ query, timeout: `${QUERY_TIMEOUT}ms` }),
        redirect: 'manual',
        signal: AbortSignal.any([signal, timeout]),
      },
    );
    const text = await readBody(response);
    return text === undefined
      ? 'gave more than 1 MiB; aggregate it'
      : readAnswer(response.status, text);
  } catch {
    return timeout.aborted ? 'timed out' : 'could not reach Prometheus';
  }
}
