// The parts of a reference page.
export const code = text => `\`${text}\``;
export const codes = names => names.map(code).join(', ');
export const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
export const sentence = text => (/[.?]$/.test(text) ? text : `${text}.`);

/** A column with nothing in it is left out, and so is a table with no rows. */
export function table(headings, rows) {
  const isUsed = (_, column) => rows.some(row => row[column]);
  const cell = (text = '') =>
    String(text)
      .replaceAll('|', '\\|')
      .replace(/\s*\n\s*/g, ' ');
  const line = cells => `| ${cells.filter(isUsed).map(cell).join(' | ')} |`;
  const all = [headings, headings.map(() => '---'), ...rows];
  return rows.length ? all.map(line).join('\n') : '';
}

export function page(title, source, ...blocks) {
  const all = [
    `# ${title}`,
    `_Generated from ${source} by \`yarn generate\`._`,
    ...blocks.flat(Infinity),
  ];
  return `${all.filter(Boolean).join('\n\n')}\n`;
}

/** Everything that lacks a description, so that one run names it all. */
export const undescribed = new Set();

export function described(text, what) {
  if (!text) undescribed.add(what);
  return text ?? '';
}
