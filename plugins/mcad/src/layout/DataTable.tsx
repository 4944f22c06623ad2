import { RiArrowDownLine, RiArrowUpLine } from '@remixicon/react';
import type { CSSProperties, ReactNode } from 'react';
import styles from './DataTable.module.css';

/** A column of a {@link DataTable}. */
export interface TableColumn<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** In rem, or less where the table would not fit. Columns without one share what is left. */
  width?: number;
  /** The key that a click on its title sorts by. */
  sort?: string;
  /** Its cell is the row's name, for a screen reader. */
  namesRow?: boolean;
}

/** The order of a table, and how to change it. */
export interface Sorting {
  by: string;
  descending: boolean;
  toggle(by: string): void;
}

const LEAST_FLEXIBLE_REM = 13;

function Title<Row>(props: {
  column: TableColumn<Row>;
  sorting?: Sorting;
  tableWidth: number;
}) {
  const { column, sorting, tableWidth } = props;
  const { title, sort, width } = column;
  const isSorted = sort !== undefined && sorting?.by === sort;
  const direction = sorting?.descending ? 'descending' : 'ascending';
  const Arrow =
    isSorted && sorting.descending ? RiArrowDownLine : RiArrowUpLine;
  const squeezed =
    width && `max(${title.length + 2}ch, ${(100 * width) / tableWidth}cqw)`;
  return (
    <th
      scope="col"
      style={{ width: width && `min(${width}rem, ${squeezed})` }}
      aria-sort={isSorted ? direction : undefined}
    >
      {sort && sorting ? (
        <button
          type="button"
          className={styles.sort}
          onClick={() => sorting.toggle(sort)}
        >
          {title}
          <Arrow size={14} aria-hidden />
        </button>
      ) : (
        title
      )}
    </th>
  );
}

/** A plain table. Unlike in Backstage's grid, its text wraps and Tab reaches each link and button. */
export function DataTable<Row>(props: {
  label: string;
  columns: readonly TableColumn<Row>[];
  rows: readonly Row[];
  keyOf(row: Row, index: number): string | number;
  sorting?: Sorting;
  busy?: boolean;
}) {
  const { label, columns, rows, keyOf, sorting, busy } = props;
  const tableWidth = columns.reduce(
    (sum, { width = LEAST_FLEXIBLE_REM }) => sum + width,
    0,
  );
  return (
    <div
      className={styles.frame}
      style={{ '--table-width': tableWidth } as CSSProperties}
    >
      <table className={styles.table} aria-label={label} aria-busy={busy}>
        <thead>
          <tr>
            {columns.map(column => (
              <Title key={column.title} {...{ column, sorting, tableWidth }} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)}>
              {columns.map(({ title, cell, namesRow, width }) =>
                namesRow ? (
                  <th key={title} scope="row">
                    {cell(row)}
                  </th>
                ) : (
                  <td key={title} data-title={title} data-wide={!width}>
                    {cell(row)}
                  </td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
