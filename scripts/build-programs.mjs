// Builds the controller and the kubectl plugin in a bare clone, with nothing but Node and npm.
// npm runs it as `prepare` when it installs from a git URL, and so does the Dockerfile.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  unlinkSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { inRepository, manifestOf, PROGRAMS } from './repository.mjs';

const root = realpathSync(inRepository('.'));
const { name, engines, packageManager } = manifestOf('.');

/**
 * Unless it is given --install-links, `npm install -g GIT_URL` links the package's place to
 * its temporary clone, unpacks through that link, and then deletes the clone.
 */
function replaceLinkToClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !basename(root).startsWith('git-clone')) return;
  const place = join(prefix, 'lib/node_modules', name);
  const isLink = existsSync(place) && lstatSync(place).isSymbolicLink();
  if (!isLink || realpathSync(place) !== root) return;
  unlinkSync(place);
  mkdirSync(place);
}

/** Only what the two bundles need, at the versions of yarn.lock, from npm's own registry. */
function installDependencies() {
  const env = { ...process.env, npm_config_global: 'false' };
  env.YARN_NPM_REGISTRY_SERVER ??= execFileSync(
    'npm',
    ['config', 'get', 'registry', '--workspaces=false'],
    { env, encoding: 'utf8' },
  ).trim();
  const yarn = packageManager.replace('yarn@', '@yarnpkg/cli-dist@');
  execFileSync(
    'npm',
    [
      ...['exec', '--yes', '--workspaces=false', `--package=${yarn}`, '--'],
      ...['yarn', 'workspaces', 'focus', '--production'],
      ...PROGRAMS.map(program => manifestOf(program).name),
    ],
    { cwd: root, env, stdio: 'inherit' },
  );
}

const neededNode = /\d+/.exec(engines.node)[0];
if (parseInt(process.versions.node, 10) < Number(neededNode)) {
  console.error(
    `mcad needs Node ${neededNode} or later, and this is ${process.version}.`,
  );
  process.exit(1);
}

// npm prepares a clone twice, and throws away the result of the run that has this variable.
if (!process.env._PACOTE_NO_PREPARE_) {
  replaceLinkToClone();
  if (!existsSync(join(root, 'node_modules/esbuild'))) installDependencies();
  execFileSync(process.execPath, ['scripts/bundle.mjs', ...PROGRAMS], {
    cwd: root,
    stdio: 'inherit',
  });
}
