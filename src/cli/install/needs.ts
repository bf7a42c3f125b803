// What the server that an entry starts will want from its surroundings. Only names are taken, never values.
import { configurationFiles } from '../../core/config/files.ts';
import { readProperties } from '../../core/config/properties.ts';
import { variablesIn } from '../../core/config/variables.ts';
import type { Launch } from '../../mcp/client-configuration.ts';

export interface Needs {
  /** The file to fill in, when it names no environment. */
  emptyConfiguration?: string | undefined;
  /** Those in the configuration, and this shell's proxy and certificate settings. */
  variables: string[];
  /** Those of them that the configuration gives no default. */
  needed: string[];
  /** Those of the needed ones for which an empty value is an error, and cannot pass for a choice. */
  neverEmpty: string[];
  /** This shell's way to the browser for an approval, and to the servers that a logs_command reads. */
  session: string[];
}

const proxies = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'];
const network = [...proxies, ...proxies.map((name) => name.toLowerCase()), 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];
const desktop = ['BROWSER', 'DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'];

const thoseSet = (names: string[]) => names.filter((name) => Object.keys(process.env).includes(name));
const namesIn = (uses: { name: string }[]) => [...new Set(uses.map(({ name }) => name))];

export function needsOf({ args, env }: Launch): Needs {
  if (args.includes('--editor')) return { variables: [], needed: [], neverEmpty: [], session: [] };
  const named = args.find((_, index) => args[index - 1] === '--config');
  const files = configurationFiles(named, env.TXLENS_HOME);
  const sources = files.map((file) => readProperties(file, { required: false }));
  const settings = sources.flatMap((source) => [...source.settings]);
  const uses = settings.flatMap(([key, setting]) => variablesIn(setting).map((use) => ({ ...use, key })));
  const needed = uses.filter(({ hasDefault }) => !hasDefault);
  const isEmpty = !settings.some(([key]) => key.startsWith('env.')) && !sources.some(({ problem }) => problem);
  return {
    emptyConfiguration: isEmpty ? files[0] : undefined,
    variables: [...new Set([...namesIn(uses), ...thoseSet(network)])],
    needed: namesIn(needed),
    neverEmpty: namesIn(needed.filter(({ key }) => key.startsWith('env.'))),
    session: thoseSet([...desktop, 'SSH_AUTH_SOCK', 'KUBECONFIG']),
  };
}
