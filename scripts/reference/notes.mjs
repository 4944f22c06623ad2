// Exact rules that are too long for a description, from notes/PAGE.md. A section under a heading
// that the page has joins that section, and any other goes at the end of the page.
import { read } from '../generated.mjs';

const sectionsOf = text => text.split(/^(?=#{2,} )/m);
const headingOf = section => section.split('\n')[0];

export function withNotes(name, text) {
  const file = `scripts/reference/notes/${name}.md`;
  const notes = read(file);
  const sections = sectionsOf(text);
  for (const note of sectionsOf(notes ?? '').filter(Boolean)) {
    const heading = headingOf(note);
    // So that no note outlives the field or flag that it is about.
    const gone = heading
      .match(/(?<=`)[^` ,]+(?=`)/g)
      ?.find(subject => !text.includes(`\`${subject}`));
    if (gone) throw new Error(`${file} is about ${gone}, which is not listed`);
    const at = sections.findIndex(each => headingOf(each) === heading);
    if (at < 0) sections.push(note);
    else sections[at] = sections[at].trimEnd() + note.slice(heading.length);
  }
  // The notes' tables are padded for editing, and the pages' are not.
  return sections
    .map(each => `${each.trimEnd()}\n`)
    .join('\n')
    .replace(
      '`yarn generate`._',
      notes ? `\`yarn generate\`, with [notes](../../${file})._` : '$&',
    )
    .replace(/ {2,}\|/g, ' |')
    .replace(/-{4,} \|/g, '--- |');
}
