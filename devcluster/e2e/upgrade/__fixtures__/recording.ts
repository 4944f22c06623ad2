// What a release had in etcd, one entry a line. It is read and written below the API server, which
// would give each object a new UID, creation time and generation, as in a restore from a backup.
import assert from 'node:assert';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROLLOUT_LABELS, toTimestamp, trueCondition } from '@mcad/core';

/** These come with the cluster or the chart. An upgrade changes them in place, so only who they are is kept. */
const INSTALLED =
  /^\/registry\/(validatingadmissionpolic\w+\/|namespaces\/kube-system$)/;
const RECORDED =
  /^\/registry\/(minions\/|(pods|jobs|podtemplates)\/default\/|configmaps\/default\/(?!kube-root)|[^/]*(mcad\.dev|codeflare\.dev|mcad\.ibm\.com|datadoghq\.com)\/)/;
const TIMESTAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?=(\.\d+)?Z)/g;

const fileOf = commit => join(__dirname, `${commit}.jsonl`);
export const encode = text => Buffer.from(text).toString('base64');
const decode = base64 => Buffer.from(base64, 'base64').toString();

export async function callEtcd({ controlPlane }, method, body) {
  const response = await fetch(`${controlPlane.etcdUrl}/v3/kv/${method}`, {
    method: 'POST',
    body: JSON.stringify(body),
  });
  assert(response.ok, `etcd answered ${method} with ${response.status}`);
  return response.json();
}

/** The cluster must store JSON. */
async function readEntries(cluster) {
  const range = { key: encode('/registry/'), range_end: encode('/registry0') };
  const { kvs } = await callEtcd(cluster, 'range', range);
  return kvs.flatMap(each => {
    const key = decode(each.key);
    if (!RECORDED.test(key) && !INSTALLED.test(key)) return [];
    const object = JSON.parse(decode(each.value));
    delete object.metadata.managedFields;
    if (RECORDED.test(key)) return { key, object };
    const { apiVersion, metadata } = object;
    const { name, uid, creationTimestamp } = metadata;
    const identity = { name, uid, creationTimestamp };
    return { key, object: { apiVersion, metadata: identity } };
  });
}

/** `clusters` are by name, and `values` has the chart's values for each. */
export async function writeRecording(commit, clusters, values) {
  const about = `Written by the controller of commit ${commit}. Made with scripts/record-release; do not edit.`;
  const lines = [{ about, recordedAt: toTimestamp(Date.now()), values }];
  for (const [cluster, running] of Object.entries(clusters)) {
    const entries = await readEntries(running);
    lines.push(...entries.map(entry => ({ cluster, ...entry })));
  }
  writeFileSync(
    fileOf(commit),
    lines.map(line => `${JSON.stringify(line)}\n`).join(''),
  );
}

export const recordedCommits = () =>
  readdirSync(__dirname).flatMap(name => /^(.+)\.jsonl$/.exec(name)?.[1] ?? []);

const parseLines = text =>
  text
    .trimEnd()
    .split('\n')
    .map(line => JSON.parse(line));

const readinessOfCanary = ({ object: { metadata, status } }) =>
  metadata.labels?.[ROLLOUT_LABELS.canary] &&
  trueCondition(status?.conditions, 'Ready');

/** As if it had been made a moment ago: its times are moved on by the same whole seconds. */
export function readRecording(commit) {
  const text = readFileSync(fileOf(commit), 'utf8');
  const [{ recordedAt, values }, ...originals] = parseLines(text);
  const age = Date.parse(toTimestamp(Date.now())) - Date.parse(recordedAt);
  const [, ...entries] = parseLines(
    text.replace(TIMESTAMP, time =>
      toTimestamp(Date.parse(`${time}Z`) + age).slice(0, -1),
    ),
  );
  // A canary's status holds a digest of when its pods became ready, so those times must stay.
  for (const [index, entry] of entries.entries()) {
    const ready = readinessOfCanary(entry);
    if (ready) Object.assign(ready, readinessOfCanary(originals[index]));
  }
  return { values, entries };
}

/** The object of an entry, as the API server serves it now. */
export function fetchEntry({ client }, { key, object }) {
  const { apiVersion, metadata } = object;
  const [, folder] = /^\/registry\/(?:[^/]*\.[^/]*\/)?([^/]+)/.exec(key);
  const path = [
    apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`,
    ...(metadata.namespace ? ['namespaces', metadata.namespace] : []),
    folder === 'minions' ? 'nodes' : folder,
    metadata.name,
  ].join('/');
  return client.request({ method: 'GET', path });
}

/** Call it before the controller manager starts, which would replace the pods that it has yet to see. */
export async function storeEntries(cluster, entries) {
  for (const entry of entries) {
    let { object } = entry;
    if (INSTALLED.test(entry.key)) {
      const today = await fetchEntry(cluster, entry);
      const metadata = { ...today.metadata, ...object.metadata };
      delete metadata.resourceVersion;
      object = { ...today, metadata };
    }
    const value = encode(JSON.stringify(object));
    await callEtcd(cluster, 'put', { key: encode(entry.key), value });
  }
}
