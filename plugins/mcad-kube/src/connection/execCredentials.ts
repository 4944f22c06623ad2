import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { z } from 'zod';
import type { CredentialSource, Environment } from './Connection';
import { ExpiringCredentials, type Issued } from './ExpiringCredentials';
import type { Entry } from './kubeconfig';
import type { ExecConfig } from './kubeconfigSchema';
import { checkKeyPair } from './pem';
import { bearer } from './storedCredentials';

const API_VERSIONS = [
  'client.authentication.k8s.io/v1',
  'client.authentication.k8s.io/v1beta1',
];
const UNATTENDED_TIMEOUT_MS = 120_000;
const KEPT_STDERR_CHARACTERS = 4000;

const outputSchema = z.object({
  apiVersion: z.string(),
  kind: z.literal('ExecCredential'),
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.iso.datetime({ offset: true }).nullish(),
  }),
});

interface Plugin {
  command: string;
  args: string[];
  env: Environment;
  interactive: boolean;
  installHint?: string;
}

function run(plugin: Plugin, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(plugin.command, plugin.args, {
      env: plugin.env,
      stdio: [plugin.interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
    });
    let stdout = '';
    let stderr = '';
    const timer = plugin.interactive
      ? undefined
      : setTimeout(() => fail('it did not finish'), UNATTENDED_TIMEOUT_MS);

    function fail(cause: string, detail = stderr) {
      clearTimeout(timer);
      if (child.pid) child.kill('SIGKILL');
      // A process that the plugin started may still hold the pipes.
      child.stdout.destroy();
      child.stderr.destroy();
      reject(new Error([cause, detail.trim()].filter(Boolean).join(': ')));
    }

    signal.addEventListener('abort', () => fail('it was cancelled'));
    child.stdout.setEncoding('utf8').on('data', text => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', text => {
      stderr = (stderr + text).slice(-KEPT_STDERR_CHARACTERS);
      // A plugin may ask the person at the terminal to open a page or type a code.
      if (process.stderr.isTTY) process.stderr.write(text);
    });
    child.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') fail(error.message);
      else fail('it is not installed', plugin.installHint);
    });
    child.on('close', (code, killedBy) => {
      clearTimeout(timer);
      if (code === 0) resolve(stdout);
      else fail(`it exited with ${killedBy ?? `code ${code}`}`);
    });
  });
}

function parseOutput(stdout: string) {
  try {
    return outputSchema.parse(JSON.parse(stdout));
  } catch {
    // The parser's own message may quote the token.
    throw new Error('its output is not an ExecCredential in JSON');
  }
}

function readOutput(stdout: string, expectedVersion: string): Issued {
  const { apiVersion, status } = parseOutput(stdout);
  if (apiVersion !== expectedVersion) {
    throw new Error(`it answered in ${apiVersion}, not ${expectedVersion}`);
  }
  const credentials = {
    authorization: status.token ? bearer(status.token) : undefined,
    cert: status.clientCertificateData || undefined,
    key: status.clientKeyData || undefined,
  };
  checkKeyPair(credentials);
  if (!credentials.authorization && !credentials.cert) {
    throw new Error('it gave neither a token nor a client certificate');
  }
  const expiry = status.expirationTimestamp;
  return { credentials, expiresAt: expiry ? Date.parse(expiry) : Infinity };
}

/** Credentials from a plugin, which first runs when a request needs them. */
export function execCredentials(
  user: Entry<unknown>,
  exec: ExecConfig,
  surroundings: { env: Environment; clusterInfo: object },
): CredentialSource {
  const { command, apiVersion = '', interactiveMode } = exec;
  if (!command) throw user.error('exec.command is missing');
  if (!API_VERSIONS.includes(apiVersion)) {
    throw user.error(`exec.apiVersion must be ${API_VERSIONS.join(' or ')}`);
  }
  const interactive = interactiveMode !== 'Never' && !!process.stdin.isTTY;
  if (interactiveMode === 'Always' && !interactive) {
    throw user.error(`${command} needs a terminal, and there is none`);
  }
  const cluster = exec.provideClusterInfo
    ? surroundings.clusterInfo
    : undefined;
  const plugin: Plugin = {
    // A bare name is looked up on the PATH.
    command: basename(command) === command ? command : user.resolve(command),
    args: exec.args ?? [],
    env: {
      ...surroundings.env,
      ...Object.fromEntries(exec.env?.map(v => [v.name, v.value]) ?? []),
      KUBERNETES_EXEC_INFO: JSON.stringify({
        apiVersion,
        kind: 'ExecCredential',
        spec: { interactive, cluster },
      }),
    },
    interactive,
    installHint: exec.installHint,
  };
  return new ExpiringCredentials(async signal => {
    try {
      return readOutput(await run(plugin, signal), apiVersion);
    } catch (error) {
      throw user.error(
        `the credential plugin ${command} failed: ${(error as Error).message}`,
      );
    }
  }, interactive);
}
