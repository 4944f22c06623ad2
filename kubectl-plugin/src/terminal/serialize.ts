import { escapeCharacter, UNPRINTABLE } from './printable';

export const DATA_FORMATS = ['json', 'yaml'] as const;
export type DataFormat = (typeof DATA_FORMATS)[number];

async function toYaml(data: unknown): Promise<string> {
  const { Document, visit } = await import('yaml');
  // Kubernetes' tools read YAML 1.1, where a wrapper named `no` would be a boolean.
  const document = new Document(data, {
    aliasDuplicateObjects: false,
    compat: 'yaml-1.1',
  });
  visit(document, {
    Scalar(_, node) {
      // Only double quotes allow escapes.
      if (String(node.value).match(UNPRINTABLE)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

/** Data as one document that reads back exactly, and is safe to show on a terminal. */
export async function serialize(
  data: unknown,
  format: DataFormat,
): Promise<string> {
  const text =
    format === 'json'
      ? `${JSON.stringify(data, null, 2)}\n`
      : await toYaml(data);
  return text.replace(UNPRINTABLE, character =>
    character === '\n' ? character : escapeCharacter(character),
  );
}
