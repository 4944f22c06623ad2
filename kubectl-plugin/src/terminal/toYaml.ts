import { Document, visit } from 'yaml';
import { UNPRINTABLE } from './printable';

/** In a file of its own, so that the library loads only when it is needed. */
export function toYaml(data: unknown): string {
  // Kubernetes' tools read YAML 1.1, where a wrapper named `no` would be a boolean.
  const document = new Document(data, {
    aliasDuplicateObjects: false,
    compat: 'yaml-1.1',
  });
  visit(document, {
    Scalar(_, node) {
      // Only double quotes allow escapes.
      const text = String(node.value).replaceAll('\n', '');
      if (text.match(UNPRINTABLE)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
