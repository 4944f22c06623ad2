/** An integer is a bigint, so that none loses digits unnoticed. */
export type ScalarValue = string | number | bigint | boolean | null;

const spellings = (value: ScalarValue, ...words: string[]) =>
  words.flatMap(word =>
    [word, word.toUpperCase(), word.replace(/[a-z]/, c => c.toUpperCase())].map(
      (spelling): [string, ScalarValue] => [spelling, value],
    ),
  );

const WORDS = new Map([
  ...spellings(true, 'y', 'yes', 'true', 'on'),
  ...spellings(false, 'n', 'no', 'false', 'off'),
  ...spellings(null, '', '~', 'null'),
  ...spellings(Infinity, '.inf', '+.inf'),
  ...spellings(-Infinity, '-.inf'),
  ['.nan', NaN],
  ['.NaN', NaN],
  ['.NAN', NaN],
]);

const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
/** 64 binary digits and their prefix, with room for leading zeros. */
const LONGEST_INTEGER = 100;

function integerOf(digits: string): bigint | undefined {
  const match = digits.length <= LONGEST_INTEGER && INTEGER.exec(digits);
  if (!match) return undefined;
  const [, sign, magnitude = ''] = match;
  const size = BigInt(magnitude.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -size : size;
  return value >= -(2n ** 63n) && value < 2n ** 64n ? value : undefined;
}

/**
 * What an unquoted word means to kubectl. That is YAML 1.1 with its booleans, octals and
 * underscores, but `1:30` and dates stay text, and `1e3`, `089` and `0o17` are numbers.
 */
export function resolvePlain(text: string): ScalarValue {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^([-+\d]|\.\d)/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const isFloat = FLOAT.test(digits) && Number.isFinite(Number(digits));
  return integerOf(digits) ?? (isFloat ? Number(digits) : text);
}

/** What a scalar with a tag such as `!!int` means, or undefined if it is no such thing. */
export function resolveTagged(
  text: string,
  tag: string,
): ScalarValue | undefined {
  const value = resolvePlain(text);
  const only = (fits: boolean) => (fits ? value : undefined);
  switch (tag.replace('tag:yaml.org,2002:', '!!')) {
    case '!!null':
      return only(value === null);
    case '!!bool':
      return only(typeof value === 'boolean');
    case '!!int':
      return only(typeof value === 'bigint');
    case '!!float':
      return typeof value === 'bigint'
        ? Number(value)
        : only(typeof value === 'number');
    case '!!binary':
      return Buffer.from(text, 'base64').toString();
    default:
      return text;
  }
}

/** JSON has only text for keys. Go writes a float there with single precision. */
export function keyText(value: NonNullable<ScalarValue>): string {
  if (typeof value !== 'number') return String(value);
  const single = Math.fround(value);
  if (Number.isNaN(single)) return '.nan';
  if (!Number.isFinite(single)) return single > 0 ? '.inf' : '-.inf';
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const scientific = single.toExponential(digits - 1);
  const exponent = Number(scientific.split('e')[1]);
  return exponent < -4 || exponent > 5
    ? scientific.replace(/e([-+])(\d)$/, 'e$10$2')
    : String(Number(scientific));
}
