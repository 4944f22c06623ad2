import { EntityRefLinks } from '@backstage/plugin-catalog-react';

/** Links to the groups that own a namespace. */
export function Owners({ owners }: { owners: string[] }) {
  if (owners.length === 0) return <>None</>;
  return <EntityRefLinks entityRefs={owners} defaultKind="group" hideIcons />;
}
