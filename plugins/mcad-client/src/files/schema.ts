import type { ParseOptions, SchemaOptions, Tags } from 'yaml';

const INTEGER =
  /^([-+]?)(0x[\da-f]{1,64}|0o?[0-7]{1,64}|0b[01]{1,64}|\d{1,20})$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** As Go reads numbers. An integer is a bigint, so that none loses digits unnoticed. */
function numberOrText(text: string): bigint | number | string {
  const digits = text.replaceAll('_', '');
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  const size = magnitude && BigInt(magnitude.replace(/^0(?=[0-7]+$)/, '0o'));
  if (typeof size === 'bigint' && size < 2n ** 64n)
    return sign === '-' ? -size : size;
  return FLOAT.test(digits) && Number.isFinite(+digits) ? +digits : text;
}

/** The library's own numbers take `1:30` for 90 and `e3` for a float, and lack `0o644`. */
const NUMBERS: Tags = ['int', 'float'].map(name => ({
  tag: `tag:yaml.org,2002:${name}`,
  default: true,
  test: /^([-+\d]|\.\d)/,
  resolve: numberOrText,
}));

/** YAML 1.1 as kubectl has it, in which dates stay text. */
export const KUBECTL_YAML: ParseOptions & SchemaOptions = {
  schema: 'yaml-1.1',
  customTags: tags => [
    ...tags.filter(
      each =>
        typeof each !== 'string' &&
        (/:(map|seq|str|null|bool|binary)$/.test(each.tag) ||
          each.test?.test('.inf')),
    ),
    ...NUMBERS,
  ],
  resolveKnownTags: false,
  uniqueKeys: false,
  // It takes a comment with no space before it.
  strict: false,
};
