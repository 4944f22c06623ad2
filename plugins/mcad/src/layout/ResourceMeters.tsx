import type { PoolView } from '@mcad/core';
import { Meter } from './Meter';
import { titleOfResource } from './wording';

/** A bar for each resource. `className` lays them out. */
export function ResourceMeters(props: {
  resources: PoolView['resources'];
  className?: string;
}) {
  return (
    <div className={props.className}>
      {props.resources.map(({ resource, label, words, fraction }) => (
        <Meter
          key={resource}
          label={titleOfResource(label)}
          {...{ words, fraction }}
        />
      ))}
    </div>
  );
}
