/** Well above real use: the API server itself takes no request of more than 3 MiB. */
export const MANIFEST_LIMITS = {
  /** MiB of one file, or of standard input. */
  fileMebibytes: 4,
  /** Levels of maps and lists inside one another. */
  nesting: 100,
  /** MiB that the YAML aliases of one file expand to, counting each value as its text and 16 bytes. */
  aliasMebibytes: 4,
} as const;

export const MEBIBYTE = 2 ** 20;

export const TOO_DEEP = {
  cause: `maps and lists are nested deeper than the limit of ${MANIFEST_LIMITS.nesting} levels`,
  fix: 'Flatten the data, or store it as a string.',
};
