import { useAppSearchParams } from '@backstage/frontend-plugin-api';

/** Changes to the query string. An empty value removes its parameter. */
export type UrlChanges = Record<string, string | undefined>;

/** The query string as state, so that a view can be shared, reloaded and gone back to. */
export function useUrlState() {
  const [params, setParams] = useAppSearchParams();
  return {
    get: (name: string) => params.get(name) || undefined,
    update(changes: UrlChanges, { replace = false } = {}) {
      const next = new URLSearchParams(params);
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, value);
        else next.delete(name);
      }
      setParams(next, { replace });
    },
  };
}
