import { cellAt, centreOf, fitGrid, moveBy } from './grid';

it.each([
  [1, 1300],
  [300, 1300],
  [5000, 1300],
  [5000, 300],
])('gives each of %d nodes a legible cell within %d pixels', (cells, width) => {
  const grid = fitGrid(cells, width);
  expect(grid.pitch).toBeGreaterThanOrEqual(12);
  expect(grid.columns * grid.pitch).toBeLessThanOrEqual(width);
  const all = [...Array(cells).keys()];
  const centres = all.map(index => centreOf(grid, index));
  expect(centres.map(({ x, y }) => cellAt(grid, x, y))).toEqual(all);
});

it('finds no cell beside or after the last ones', () => {
  const grid = { cells: 5, columns: 3, rows: 2, pitch: 10 };
  expect(cellAt(grid, 35, 5)).toBeUndefined();
  expect(cellAt(grid, 25, 15)).toBeUndefined();
});

it('moves by cell and by row, and stops at the ends', () => {
  const grid = { cells: 8, columns: 3, rows: 3, pitch: 10 };
  const keys = [
    'ArrowRight',
    'ArrowUp',
    'ArrowDown',
    'Home',
    'PageDown',
    'Tab',
  ];
  expect(keys.map(key => moveBy(grid, 4, key))).toEqual([
    5,
    1,
    7,
    0,
    7,
    undefined,
  ]);
});
