// One name means one thing: no two files declare a type, interface, class or enum of the same name.
import { globSync, readFileSync } from 'node:fs';
import { inRepository } from './repository.mjs';

const SOURCES =
  '{plugins/*,controller,kubectl-plugin,devcluster}/src/**/*.{ts,tsx}';
const TEST = /\.test\.tsx?$|__fixtures__/;
// Prettier puts each at the start of a line. A `type Name,` there is an import.
const DECLARATION =
  /^ *(?:(?:export|default|declare|abstract) )*(?:(?:interface|class|enum) (\w+)|type (\w+)(?:<| =))/gm;

const declarations = globSync(SOURCES, { cwd: inRepository('.') })
  .filter(file => !TEST.test(file))
  .flatMap(file =>
    [...readFileSync(inRepository(file), 'utf8').matchAll(DECLARATION)].map(
      match => ({ file, name: match[1] ?? match[2] }),
    ),
  );

for (const [name, found] of Map.groupBy(declarations, each => each.name)) {
  if (found.length === 1) continue;
  const files = found.map(({ file }) => `\n  ${file}`).join('');
  console.error(
    `${name} is declared more than once. Share it, or name each for what it is:${files}`,
  );
  process.exitCode = 1;
}
