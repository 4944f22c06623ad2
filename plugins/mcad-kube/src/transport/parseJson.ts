/** Several times the depth of the deepest real objects, which are CRDs with their schemas. */
const DEEPEST = 256;

function cutOff(parent: Record<string, unknown>, levels: number): void {
  for (const key of Object.keys(parent)) {
    const value = parent[key];
    if (typeof value !== 'object' || value === null) continue;
    if (levels) cutOff(value as Record<string, unknown>, levels - 1);
    else parent[key] = null;
  }
}

/**
 * Parses what an API server sent. It stores custom resources that are 10,000 levels deep, which
 * overflow the stack of whatever compares or prints them, so what lies below 256 levels is null.
 */
export function parseJson(text: string): unknown {
  const value = JSON.parse(text);
  if (typeof value === 'object' && value !== null) cutOff(value, DEEPEST);
  return value;
}

export function jsonOrText(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}
