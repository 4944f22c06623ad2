import { useEntity } from '@backstage/plugin-catalog-react';
import { entityFilter, type EntityFilter } from '@mcad/common';
import { Empty } from '../layout/Empty';
import layout from '../layout/layout.module.css';
import { Notices } from '../layout/Notices';
import { FilterBar } from '../lists/FilterBar';
import { useFilters } from '../lists/useFilters';
import { useWork } from '../lists/useWork';
import { noticesOf, WorkLists } from '../lists/WorkLists';
import { ADD_ANNOTATION, howToAppear, MEND_ANNOTATIONS } from './wording';

function EntityWork({ scope }: { scope: EntityFilter }) {
  const filters = useFilters(['search', 'state']);
  const work = useWork({ ...filters.values, ...scope });
  return (
    <>
      <FilterBar {...{ filters, work }} />
      <Notices notices={noticesOf(work)} />
      <WorkLists
        {...{ work, filters }}
        ifInvalid={MEND_ANNOTATIONS}
        ifEmpty={
          <Empty title="This entity has no wrappers or roll-outs">
            {howToAppear(scope)}
          </Empty>
        }
      />
    </>
  );
}

/** The overview's lists, narrowed to what the entity's annotations select. */
export function EntityTab() {
  const scope = entityFilter(useEntity().entity.metadata.annotations);
  return (
    <div className={layout.stack}>
      {scope ? (
        <EntityWork key={JSON.stringify(scope)} scope={scope} />
      ) : (
        <Empty title="This entity names no work">{ADD_ANNOTATION}</Empty>
      )}
    </div>
  );
}
