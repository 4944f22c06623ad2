/** The comment right above a node of a YAML file. An empty `#` line starts a paragraph. */
export function commentAbove(text, node) {
  const lines = text.slice(0, node.range[0]).split('\n').slice(0, -1);
  const start = lines.findLastIndex(line => !/^\s*#/.test(line)) + 1;
  return lines
    .slice(start)
    .map(line => line.replace(/^\s*# ?/, ''))
    .join('\n')
    .replace(/(?<!\n)\n(?!\n)/g, ' ');
}
