/** An entry of a command's `examples`. `line` is what follows `kubectl mcad`. */
export const example = (description: string, line: string) => ({
  description,
  command: `<%= config.bin %> ${line}`,
});
