import { CATALOGUE } from './catalogue';
import { TOPICS } from './topics';

/** The commands and topics that can follow these words, each with its summary. */
export function nextWords(words: string[]): Map<string, string> {
  const prefix = words.map(word => `${word}:`).join('');
  const entries = Object.entries(CATALOGUE.commands)
    .filter(([id]) => id.startsWith(prefix))
    .map(([id, { summary }]) => {
      const [word = '', below] = id.slice(prefix.length).split(':');
      return [word, (below && TOPICS[word]?.summary) || summary] as const;
    });
  return new Map(entries);
}
