import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildJava, openedPackages, quickStart } from '../java.ts';
import { sql } from '../mariadb.ts';
import { Server } from '../processes.ts';
import { program } from '../programs.ts';

export interface Reply {
  command: string;
  xid: string;
  result?: string;
  error?: string;
}

export const buildShop = () => buildJava(join(import.meta.dirname, 'shop'));

export function createShopDatabases(port: number): void {
  sql(port, readFileSync(join(import.meta.dirname, 'sql/shop.sql'), 'utf8'));
}

export const shopDatabases = ['orders', 'stock', 'account', 'shipping', 'returns', 'points'];

interface Options {
  rpc: string;
  databasePort: number;
  name?: string | undefined;
  properties?: Record<string, string>;
}

/** Starts the Java application that breaks transactions on command. Phase two needs it, so keep it running. */
export async function startShop(folder: string, owner: AsyncDisposableStack, options: Options) {
  const name = options.name ?? 'order-service';
  const log = join(folder, 'applications', `${name}.log`);
  const properties = {
    'logback.configurationFile': join(import.meta.dirname, 'shop/logback.xml'),
    'lab.app': name,
    'lab.log': log,
    'lab.scenarios': join(import.meta.dirname, 'scenarios'),
    'lab.jdbc': `jdbc:mysql://127.0.0.1:${options.databasePort}/%s`,
    'lab.store': 'seata',
    'config.type': 'file',
    'config.file.name': 'none',
    'registry.type': 'file',
    'service.vgroupMapping.default_tx_group': 'default',
    'service.default.grouplist': options.rpc,
    ...options.properties,
  };
  const flags = Object.entries(properties).map(([key, value]) => `-D${key}=${value}`);
  const args = [...quickStart, ...openedPackages, ...flags, '-cp', await buildShop(), 'Shop'];
  const server = owner.use(new Server('The shop', program('java'), args));
  const lines = createInterface({ input: server.child.stdout! })[Symbol.asyncIterator]();

  /** Gives one reply for the command or, for `run`, one for each step of the scenario. */
  async function send(command: string, { mayCrash = false } = {}): Promise<Reply[]> {
    server.child.stdin!.write(`${command}\n`);
    const replies: Reply[] = [];
    while (replies.at(-1)?.command !== command) {
      const line = await lines.next();
      if (line.done && mayCrash) break;
      if (line.done) throw new Error(`The shop ended during "${command}":\n${server.output.slice(-3000)}`);
      replies.push(JSON.parse(line.value) as Reply);
    }
    return replies;
  }

  /** Plays a file of scenarios/, and gives the xids that it began. */
  async function playAll(scenario: string): Promise<string[]> {
    const replies = await send(`run ${scenario}`, { mayCrash: true });
    const begun = replies.filter((reply) => reply.command.startsWith('begin'));
    if (!begun[0] || begun[0].error) throw new Error(`${scenario} did not begin: ${JSON.stringify(replies)}`);
    return begun.map(({ xid }) => xid);
  }

  return {
    log,

    /** Runs commands that must all succeed, and gives the xid that they ended on. */
    async do(...commands: string[]): Promise<string> {
      let last: Reply | undefined;
      for (const command of commands) {
        last = (await send(command)).at(-1);
        if (last?.error) throw new Error(`"${command}" failed: ${last.error}`);
      }
      return last!.xid;
    },

    play: async (scenario: string) => (await playAll(scenario))[0],
    playAll,
  };
}
