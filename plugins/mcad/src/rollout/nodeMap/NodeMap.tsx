import {
  memo,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
} from 'react';
import layout from '../../layout/layout.module.css';
import { cellAt, centreOf, fitGrid, moveBy, type Grid } from './grid';
import { describeNode, type MapNode, type NodeKind } from './kinds';
import { Marks, SampleMark } from './Marks';
import styles from './nodeMap.module.css';
import { useWidth } from './useWidth';

const HINT =
  'Point at a node, or move with the arrow keys. N goes to the next one that is not ready.';

// Memoised, so that moving over the map does not draw it again.
const Picture = memo(({ nodes, grid }: { nodes: MapNode[]; grid: Grid }) => {
  const centres = new Map<NodeKind, { x: number; y: number }[]>();
  nodes.forEach(({ kind }, index) => {
    if (!centres.has(kind)) centres.set(kind, []);
    centres.get(kind)?.push(centreOf(grid, index));
  });
  return (
    <svg width="100%" height="100%" aria-hidden>
      {[...centres].map(([kind, ofKind]) => (
        <Marks key={kind.id} kind={kind} centres={ofKind} pitch={grid.pitch} />
      ))}
    </svg>
  );
});

function nextUnready(nodes: MapNode[], from: number): number {
  const isUnready = ({ kind }: MapNode) => kind.health !== 'Ready';
  const later = nodes.findIndex((node, i) => i > from && isUnready(node));
  const next = later >= 0 ? later : nodes.findIndex(isUnready);
  return next >= 0 ? next : from;
}

function Readout({ node }: { node?: MapNode }) {
  return (
    <div className={styles.readout}>
      {node ? (
        <>
          <SampleMark kind={node.kind} />
          <span>
            <strong>{node.name}</strong> {describeNode(node)}
          </span>
        </>
      ) : (
        <span className={layout.quiet}>{HINT}</span>
      )}
    </div>
  );
}

/**
 * The nodes as a grid of marks. To the keyboard and a screen reader it is one list box, of
 * which only the current option exists.
 */
export function NodeMap({ nodes }: { nodes: MapNode[] }) {
  const id = useId();
  const [box, width] = useWidth();
  const grid = useMemo(
    () => fitGrid(nodes.length, width),
    [nodes.length, width],
  );
  // By name, so that the cursor stays with its node when the map is sorted anew.
  const [chosenName, setChosenName] = useState<string>();
  const [pointedAt, setPointedAt] = useState<number>();
  const found = nodes.findIndex(({ name }) => name === chosenName);
  const index = Math.max(0, found);
  const current = nodes[index];
  const choose = (cell: number) => setChosenName(nodes[cell]?.name);

  const cursor = useRef<HTMLDivElement>(null);
  const wasMovedByKey = useRef(false);
  useEffect(() => {
    if (wasMovedByKey.current) {
      cursor.current?.scrollIntoView?.({ block: 'nearest' });
    }
    wasMovedByKey.current = false;
  }, [chosenName]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next =
      event.key.toLowerCase() === 'n'
        ? nextUnready(nodes, index)
        : moveBy(grid, index, event.key);
    if (next === undefined) return;
    event.preventDefault();
    wasMovedByKey.current = true;
    setPointedAt(undefined);
    choose(next);
  }

  function cellUnder({ currentTarget, clientX, clientY }: MouseEvent) {
    const { left, top } = currentTarget.getBoundingClientRect();
    return cellAt(grid, clientX - left, clientY - top);
  }

  const { pitch, rows } = grid;
  const { x, y } = centreOf(grid, index);
  const only = nodes.length === 1 ? 0 : found;
  return (
    <div>
      <div
        ref={box}
        role="listbox"
        tabIndex={0}
        aria-label="Node map"
        aria-describedby={`${id}-hint`}
        aria-activedescendant={`${id}-${index}`}
        className={styles.map}
        style={{ height: rows * pitch }}
        onKeyDown={onKeyDown}
        onFocus={() => choose(index)}
        onClick={event => choose(cellUnder(event) ?? index)}
        onMouseMove={event => setPointedAt(cellUnder(event))}
        onMouseLeave={() => setPointedAt(undefined)}
      >
        <Picture nodes={nodes} grid={grid} />
        <div
          ref={cursor}
          id={`${id}-${index}`}
          role="option"
          aria-selected
          aria-label={current && `${current.name}, ${describeNode(current)}`}
          aria-posinset={index + 1}
          aria-setsize={nodes.length}
          data-shown={found >= 0}
          className={styles.cursor}
          style={{
            left: x - pitch / 2,
            top: y - pitch / 2,
            width: pitch,
            height: pitch,
          }}
        />
      </div>
      <span id={`${id}-hint`} hidden>
        {HINT}
      </span>
      <Readout node={nodes[pointedAt ?? only]} />
    </div>
  );
}
