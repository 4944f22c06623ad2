// Half of a pod's JSON is its `managedFields`, whose many tiny objects are the slowest part to parse.

const KEY = '"managedFields":[';
/** Up to the end of a list that has no list in it. */
const REST_OF_LIST = /[^"[\]]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"[\]]*)*\]/y;
/** Beyond this, the expression could run out of stack. */
const LONGEST_TEXT = 100_000;

/** An object's JSON as the API server writes it, with that list emptied. Any other text is left alone. */
export function emptyManagedFields(json: string): string {
  const start = json.length > LONGEST_TEXT ? -1 : json.indexOf(KEY);
  // The metadata comes first, so one that follows the spec belongs to a template.
  if (start < 0 || json.lastIndexOf('"spec":{', start) >= 0) return json;
  REST_OF_LIST.lastIndex = start + KEY.length;
  if (!REST_OF_LIST.test(json)) return json;
  return `${json.slice(0, start)}${KEY}]${json.slice(REST_OF_LIST.lastIndex)}`;
}
