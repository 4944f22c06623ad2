import { nameWithNamespace, type GpuRun, type MappedNode } from '@mcad/core';
import layout from '../layout/layout.module.css';
import { TextLink } from '../layout/TextLink';
import { count } from '../layout/wording';
import { useLinks } from '../navigation/useLinks';
import { USE_WORDS } from './gpuWords';
import styles from './nodes.module.css';

/** A GPU that is shared by time can count as hundreds. The figure beside a run is always whole. */
const MOST_CELLS = 32;

const CLOSED: Partial<Record<MappedNode['state'], string>> = {
  NotReady: 'Not ready',
  Cordoned: 'Cordoned',
  Updating: 'Updating',
};

/** One GPU. Each use has a pattern of its own, as well as a colour. */
export function Cell({ use }: Pick<GpuRun, 'use'>) {
  return <span className={styles.cell} data-use={use} aria-hidden />;
}

function GpuUser(props: { cluster: string; run: GpuRun }) {
  const { use, holder } = props.run;
  const links = useLinks();
  if (!holder) return <>{USE_WORDS[use]}</>;
  const name = nameWithNamespace(holder);
  if (use === 'outside') return <>{name}, outside the queue</>;
  return (
    <>
      {use === 'reserved' && 'Reserved for '}
      <TextLink href={links.wrapper({ cluster: props.cluster, ...holder })}>
        {name}
      </TextLink>
    </>
  );
}

/** A node, with a cell for each GPU and a line for each holder. */
export function NodeTile(props: { cluster: string; node: MappedNode }) {
  const { name, state, reserved, gpus, cpu } = props.node;
  const flag = CLOSED[state] ?? (reserved && 'Reserved');
  return (
    <li
      className={styles.node}
      data-state={state}
      data-closed={state in CLOSED}
      aria-label={name}
    >
      <div className={styles.head}>
        <span className={styles.name} title={name}>
          {name ?? 'Node'}
        </span>
        {flag && <strong className={styles.flag}>{flag}</strong>}
      </div>
      {cpu && <span className={layout.small}>{cpu} CPU</span>}
      <div className={styles.cells}>
        {gpus.map((run, index) => (
          <span
            key={index}
            className={styles.run}
            title={`${count(run.count, 'GPU')}: ${run.holder?.name ?? USE_WORDS[run.use]}`}
          >
            {Array.from(
              { length: Math.min(run.count, MOST_CELLS) },
              (_, at) => (
                <Cell key={at} use={run.use} />
              ),
            )}
          </span>
        ))}
      </div>
      {gpus.map((run, index) => (
        <div key={index} className={styles.holder}>
          <span className={styles.figure}>{run.count}</span>{' '}
          <span>
            <GpuUser cluster={props.cluster} run={run} />
          </span>
        </div>
      ))}
    </li>
  );
}
