/** A list that can be shortened. */
export interface Section {
  heading: string;
  /** Each is one or more lines, and is shown whole or not at all. */
  entries: string[][];
  /** How many entries there are, with those that were not worth rendering. */
  total: number;
  /** The lines that stand for the entries that are left out. */
  rest(count: number): string[];
  /** It is left out when the others need its lines. */
  minor?: boolean;
}

/** How many entries the others show before a minor section gets any line. */
const FIRST_CLAIM = 3;

function linesOf(section: Section, count: number): string[] {
  const { heading, entries, total, minor } = section;
  if (minor && !count) return [];
  const rest = count < total ? section.rest(total - count) : [];
  return ['', heading, ...entries.slice(0, count).flat(), ...rest];
}

/**
 * Sections in about `height` lines, each after an empty one. They take turns to add an
 * entry, and the headings of all but the minor ones are there whatever the height.
 */
export function fitSections(sections: Section[], height: number): string[] {
  const shares = sections.map(section => ({ section, count: 0 }));
  const render = () =>
    shares.flatMap(({ section, count }) => linesOf(section, count));
  const grow = (limitOf: (section: Section) => number) => {
    for (let round = 1; round <= height; round++) {
      for (const share of shares) {
        const { section, count } = share;
        const most = Math.min(round, limitOf(section), section.entries.length);
        if (count >= most) continue;
        share.count += 1;
        if (render().length > height) share.count = count;
      }
    }
  };
  grow(({ minor }) => (minor ? 0 : FIRST_CLAIM));
  grow(() => Infinity);
  return render();
}
