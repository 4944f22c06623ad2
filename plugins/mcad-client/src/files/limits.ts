/** Well above real use: the API server itself takes no request of more than 3 MiB. */
export const MANIFEST_LIMITS = {
  /** Of one file, or of standard input. */
  fileMebibytes: 4,
  /** Maps and lists inside one another. */
  nesting: 100,
  /** What the aliases of one file may stand for, taken together. */
  aliasMebibytes: 4,
} as const;

export const MEBIBYTE = 2 ** 20;

export const TOO_DEEP = {
  cause: `maps and lists are nested deeper than the limit of ${MANIFEST_LIMITS.nesting} levels`,
  fix: 'Flatten the data, or store it as a string.',
};
