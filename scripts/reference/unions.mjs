// The words of a union type, each with the comment above it.
import { code, described } from './markdown.mjs';
import { fileOf, nameOf } from './source.mjs';

const MEMBER = /(?:\/\*\*((?:(?!\*\/).)*)\*\/\s*)?(?:\| |= )'([\w-]+)'/gs;

export const unionRows = type =>
  [...type.getText().matchAll(MEMBER)].map(([, doc, word]) => [
    code(word),
    described(
      doc?.replace(/^\s*\*/gm, '').trim(),
      `${word} of ${nameOf(type)} in ${fileOf(type)}`,
    ),
  ]);
