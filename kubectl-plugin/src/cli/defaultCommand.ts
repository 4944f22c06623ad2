import { CATALOGUE } from '../help/catalogue';
import { nextWords } from '../help/nextWords';
import { TOPICS } from '../help/topics';
import { tokenize } from './argv';

/** Makes `clusters -o wide` read `clusters list -o wide`. A misspelt command is left to be refused. */
export function withDefaultCommand(argv: string[]): string[] {
  const [first, second] = tokenize(argv, CATALOGUE.globalFlags).filter(
    token => token.kind === 'positional',
  );
  const byDefault = first && TOPICS[first.value]?.byDefault;
  if (!byDefault) return argv;
  const isCommand =
    second &&
    (second.index === first.index + 1 ||
      nextWords([first.value]).has(second.value));
  return isCommand ? argv : argv.toSpliced(first.index + 1, 0, byDefault);
}
