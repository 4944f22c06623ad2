import { stringify } from 'yaml';

/** A manifest as YAML that kubectl reads alike, with no folded lines. */
export function toYaml(manifest: unknown): string {
  return stringify(manifest, {
    version: '1.1',
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
}
