import { isRecord } from '../objects';
import { StringDecoder } from 'node:string_decoder';
import { ApiError } from './ApiError';
import { emptyManagedFields } from './emptyManagedFields';
import type { WatchEvent } from './options';
import { jsonOrText } from './parseJson';

const EVENT_TYPES = new Set<unknown>([
  'ADDED',
  'MODIFIED',
  'DELETED',
  'BOOKMARK',
]);

const malformed = () =>
  new ApiError('Server', 'the watch sent something that is not an event');

function parseEvent<T>(line: string): WatchEvent<T> {
  const event = jsonOrText(line);
  if (!isRecord(event) || !isRecord(event.object)) throw malformed();
  const { type, object } = event;
  if (type === 'ERROR') {
    throw ApiError.fromResponse(Number(object.code) || 500, object);
  }
  if (!EVENT_TYPES.has(type) || !isRecord(object.metadata)) throw malformed();
  return { type, object } as WatchEvent<T>;
}

/** Reads a watch's body, one event to a line. An `ERROR` event is thrown. */
export async function* watchEvents<T>(
  chunks: AsyncIterable<Buffer>,
  skipManagedFields = false,
): AsyncGenerator<WatchEvent<T>> {
  const parse = (line: string) =>
    parseEvent<T>(skipManagedFields ? emptyManagedFields(line) : line);
  // A chunk may end in the middle of a character.
  const decoder = new StringDecoder('utf8');
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.trim()) yield parse(line);
    }
  }
  if (unfinished.trim()) yield parse(unfinished);
}
