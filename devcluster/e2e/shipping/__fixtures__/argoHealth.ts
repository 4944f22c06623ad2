import { readFileSync } from 'node:fs';
import { lauxlib, lua, lualib, to_luastring as bytes } from 'fengari';
import { parse } from 'yaml';
import { REPOSITORY } from '../../__fixtures__/useMcad';

const { data } = parse(
  readFileSync(`${REPOSITORY}/controller/argocd/argocd-cm.patch.yaml`, 'utf8'),
);

function push(state, value) {
  lua.lua_checkstack(state, 3);
  if (value === null) lua.lua_pushnil(state);
  else if (typeof value === 'string') lua.lua_pushstring(state, bytes(value));
  else if (typeof value === 'number') lua.lua_pushnumber(state, value);
  else if (typeof value === 'boolean') lua.lua_pushboolean(state, value);
  else {
    lua.lua_newtable(state);
    for (const [key, inner] of Object.entries(value)) {
      push(state, Array.isArray(value) ? Number(key) + 1 : key);
      push(state, inner);
      lua.lua_settable(state, -3);
    }
  }
}

/** Runs the check that Argo CD would choose for an object, with only Lua's base library. */
export function argoHealth(object) {
  const [group] = object.apiVersion.split('/');
  const script = data[`resource.customizations.health.${group}_${object.kind}`];
  const state = lauxlib.luaL_newstate();
  lualib.luaopen_base(state);
  push(state, object);
  lua.lua_setglobal(state, bytes('obj'));
  if (lauxlib.luaL_dostring(state, bytes(script))) {
    throw new Error(lua.lua_tojsstring(state, -1));
  }
  lua.lua_getfield(state, -1, bytes('status'));
  lua.lua_getfield(state, -2, bytes('message'));
  return {
    status: lua.lua_tojsstring(state, -2),
    message: lua.lua_tojsstring(state, -1),
  };
}
