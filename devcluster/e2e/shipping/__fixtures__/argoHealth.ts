import { readFileSync } from 'node:fs';
import { LuaFactory, LuaLibraries } from 'wasmoon';
import { parse } from 'yaml';
import { REPOSITORY } from '../../__fixtures__/useMcad';

const { data } = parse(
  readFileSync(`${REPOSITORY}/controller/argocd/argocd-cm.patch.yaml`, 'utf8'),
);
const factory = new LuaFactory();

/** Runs the check that Argo CD would choose for an object, with only the libraries that it opens. */
export async function argoHealth(object) {
  const [group] = object.apiVersion.split('/');
  const script = data[`resource.customizations.health.${group}_${object.kind}`];
  const lua = await factory.createEngine({
    openStandardLibs: false,
    enableProxy: false,
  });
  try {
    lua.global.loadLibrary(LuaLibraries.Base);
    lua.global.loadLibrary(LuaLibraries.Table);
    const withoutNulls = JSON.stringify(object, (_, v) => v ?? undefined);
    lua.global.set('obj', JSON.parse(withoutNulls));
    return lua.doStringSync(script);
  } finally {
    lua.global.close();
  }
}
