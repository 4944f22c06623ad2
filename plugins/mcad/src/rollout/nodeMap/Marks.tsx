// A shape tells the revision, and its filling the health. Colour only repeats them.
import type { NodeHealth } from '@mcad/common';
import type { Generation, NodeKind } from './kinds';
import styles from './nodeMap.module.css';

/** Path data that starts from the middle of a mark of radius `r`. */
type Outline = (r: number) => string;

const SHAPES: Record<Generation, Outline> = {
  latest: r =>
    `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`,
  previous: r => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  older: r =>
    `m0 ${-r - 1}l${r + 1} ${r + 1} ${-r - 1} ${r + 1} ${-r - 1} ${-r - 1}z`,
  none: r => `m0 ${-r}l${r} ${2 * r}h${-2 * r}z`,
};

const SIGNS: Partial<Record<NodeHealth, Outline>> = {
  Failing: r => `m${-r / 2} ${-r / 2}l${r} ${r}m0 ${-r}l${-r} ${r}`,
  NodeDown: r => `m${-r * 0.75} ${r * 0.75}l${r * 1.5} ${-r * 1.5}`,
  Terminating: r => `m${-r / 2} 0h${r}`,
};

/** All the marks of one kind as at most two paths, so that 5,000 nodes are a few elements. */
export function Marks(props: {
  kind: NodeKind;
  centres: readonly { x: number; y: number }[];
  pitch: number;
}) {
  const { kind, centres, pitch } = props;
  const strokeWidth = Math.max(1.25, pitch / 14);
  const radius = Math.round(pitch * 0.4 * 4 - strokeWidth * 2) / 4;
  const repeat = (outline: Outline) => {
    const data = outline(radius);
    return centres.map(({ x, y }) => `M${x} ${y}${data}`).join('');
  };
  const sign = SIGNS[kind.health];
  return (
    <g
      className={styles.marks}
      data-generation={kind.generation}
      data-health={kind.health}
      strokeWidth={strokeWidth}
    >
      <path d={repeat(SHAPES[kind.generation])} />
      {sign && <path className={styles.sign} d={repeat(sign)} />}
    </g>
  );
}

const SAMPLE_PITCH = 20;
const SAMPLE_CENTRES = [{ x: SAMPLE_PITCH / 2, y: SAMPLE_PITCH / 2 }];

/** One mark by itself. */
export function SampleMark({ kind }: { kind: NodeKind }) {
  return (
    <svg
      width={SAMPLE_PITCH}
      height={SAMPLE_PITCH}
      className={styles.sample}
      aria-hidden
    >
      <Marks kind={kind} centres={SAMPLE_CENTRES} pitch={SAMPLE_PITCH} />
    </svg>
  );
}
