import { RiStackLine } from '@remixicon/react';

/** The plugin's icon, for a sidebar item. */
export function McadIcon() {
  return <RiStackLine aria-hidden />;
}
