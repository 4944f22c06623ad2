/** Square cells, filled row by row. Lengths are in pixels. */
export interface Grid {
  cells: number;
  columns: number;
  rows: number;
  pitch: number;
}

const LARGEST_PITCH = 32;
/** Below this, the shapes can no longer be told apart. */
const SMALLEST_PITCH = 12;
const WANTED_HEIGHT = 360;
const ROWS_PER_PAGE = 10;

/** The largest cells that keep the map low enough to be seen at once. */
export function fitGrid(cells: number, width: number): Grid {
  for (let pitch = LARGEST_PITCH; ; pitch -= 2) {
    const columns = Math.max(1, Math.floor(width / pitch));
    const rows = Math.ceil(cells / columns);
    if (rows * pitch <= WANTED_HEIGHT || pitch === SMALLEST_PITCH) {
      return { cells, columns, rows, pitch };
    }
  }
}

/** The middle of a cell. */
export function centreOf({ columns, pitch }: Grid, index: number) {
  return {
    x: ((index % columns) + 0.5) * pitch,
    y: (Math.floor(index / columns) + 0.5) * pitch,
  };
}

/** The cell at a point, if there is one. */
export function cellAt(grid: Grid, x: number, y: number): number | undefined {
  const column = Math.floor(x / grid.pitch);
  const index = Math.floor(y / grid.pitch) * grid.columns + column;
  const isInside = x >= 0 && y >= 0 && column < grid.columns;
  return isInside && index < grid.cells ? index : undefined;
}

/** Where a key moves from a cell, or undefined for a key that means nothing here. */
export function moveBy(grid: Grid, from: number, key: string) {
  const { cells, columns } = grid;
  const steps: Partial<Record<string, number>> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
    PageUp: -columns * ROWS_PER_PAGE,
    PageDown: columns * ROWS_PER_PAGE,
    Home: -cells,
    End: cells,
  };
  const step = steps[key];
  if (step === undefined) return undefined;
  return Math.min(cells - 1, Math.max(0, from + step));
}
