import {
  logPlacesOf,
  readWrapper,
  type AppWrapper,
  type KeptLogSpec,
} from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { stripVTControlCharacters } from 'node:util';
import { readKeptLogs, type KeptLogs } from './readKeptLogs';

const GLIMPSE_LINES = 10;

/** The last few lines of the log that best explains an attempt's end. */
export interface LogGlimpse extends Omit<KeptLogSpec, 'text'> {
  lines: string[];
}

/** It also breaks at a bare \r, as a live log does. */
export function linesOf({ text = '' }: Pick<KeptLogSpec, 'text'>): string[] {
  return text ? text.replace(/\r?\n$/, '').split(/\r\n|[\r\n]/) : [];
}

/** The logs that are kept of one attempt, or else of the latest that has any. */
export async function readAttemptLogs(
  object: AppWrapper,
  attempt: number | undefined,
  clientOf: (member?: string) => Promise<KubeClient>,
): Promise<KeptLogs> {
  const wrapper = readWrapper(object);
  const { namespace, record } = wrapper;
  const known = logPlacesOf(wrapper);
  // The record lists only the latest attempts, and a pod may be deleted without ending one.
  const { member, copyUid = wrapper.uid } = record.placement ?? {};
  const asked = known.find(place => place.attempt === attempt);
  const places =
    attempt === undefined
      ? known
      : [asked ?? { attempt, member, uid: copyUid }];
  for (const { uid, ...place } of places) {
    const client = await clientOf(place.member);
    const kept = await readKeptLogs(client, { namespace, uid }, place.attempt);
    if (kept.logs.length || kept.refusal) return kept;
  }
  return { logs: [] };
}

/** One for each attempt that has kept a log in this cluster, earliest first. */
export async function readGlimpses(
  client: KubeClient,
  object: AppWrapper,
): Promise<{ glimpses: LogGlimpse[] } & Pick<KeptLogs, 'refusal'>> {
  const places = logPlacesOf(readWrapper(object));
  if (places.every(({ member }) => member)) return { glimpses: [] };
  const { logs, refusal } = await readKeptLogs(client, object.metadata);
  const glimpses = [...Map.groupBy(logs, log => log.attempt).values()]
    .flatMap(all => all.find(log => log.text) ?? all.slice(0, 1))
    .map(({ text = '', ...log }) => ({
      ...log,
      lines: linesOf({ text: stripVTControlCharacters(text) }).slice(
        -GLIMPSE_LINES,
      ),
    }));
  return { glimpses, refusal };
}
