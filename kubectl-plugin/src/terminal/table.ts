import { pad, widthOf } from './text';

export const COLUMN_GAP = 2;

/** The width of the widest cell of each column. */
export function columnWidths(rows: string[][]): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, index) => {
      widths[index] = Math.max(widths[index] ?? 0, widthOf(cell));
    });
  }
  return widths;
}

/** How wide a table with these columns is. */
export function totalWidth(widths: number[]): number {
  return widths.reduce((sum, width) => sum + width + COLUMN_GAP, -COLUMN_GAP);
}

/** One row in columns of these widths. Cells beyond the last are left out. */
export function alignRow(cells: string[], widths: number[]): string {
  return widths
    .map((width, index) => pad(cells[index] ?? '', width))
    .join(' '.repeat(COLUMN_GAP))
    .trimEnd();
}

/** Rows in aligned columns. No cell is cut. */
export function table(rows: string[][]): string[] {
  const widths = columnWidths(rows);
  return rows.map(row => alignRow(row, widths));
}

/** A heading, and what an item has below it. Where it has nothing, a dash stands. */
export type TableColumns<Item> = Record<
  string,
  false | ((item: Item) => string | number | undefined)
>;

/** The headings and a row for each item, without the columns that are `false`. */
export function rowsOf<Item>(items: Item[], columns: TableColumns<Item>) {
  const cells = Object.values(columns).filter(cell => cell !== false);
  return [
    Object.keys(columns).filter(heading => columns[heading]),
    ...items.map(item => cells.map(cell => String(cell(item) ?? '-'))),
  ];
}
