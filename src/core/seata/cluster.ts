import { t } from '@vscode/l10n';
import { attempt, isProblem, Problem, succeeded } from '../problem.ts';
import type { Endpoint, Query } from './endpoint.ts';
import { ListedXids } from './listed-xids.ts';
import type { Store } from './store/store.ts';
import { transactionTable, type Page, type Stored, type Table } from './records.ts';

export type Parameters = NonNullable<Query['parameters']>;

export interface TcNode {
  endpoint: Endpoint;
  version?: string | undefined;
  role?: string | undefined;
  /** Why it cannot be read, where that is already known. */
  problem?: Problem | undefined;
}

/** One way into a cluster: a node itself, or the NamingServer in front of it. */
export interface Route {
  endpoint: Endpoint;
  headers?: Record<string, string>;
}

export interface Answer<Row> extends Page<Row> {
  route: Route;
}

export interface Answers<Row> {
  answers: Answer<Row>[];
  /** Nodes that may hold rows which no answer has. */
  gaps: string[];
}

export async function ask<Row extends Stored>(
  route: Route,
  table: Table<Row>,
  parameters: Parameters,
  signal: AbortSignal,
): Promise<Answer<Row>> {
  const schema = (parameters.withBranch && table.pageWithBranches) || table.page;
  const page = await route.endpoint.get({ path: table.path, parameters, headers: route.headers, signal }, schema);
  return { ...page, route };
}

export const isFromDatabase = (page: Page<Stored>) => typeof page.data[0]?.gmtCreate === 'number';

/** Coordinators that serve the same applications. They may share one store or each keep their own. */
export class Cluster {
  readonly namespace: string;
  readonly name: string;
  groups: string[] = [];
  nodes: TcNode[] = [];
  namingServer: Endpoint | undefined;
  store: Store | undefined;
  /** Until this time, its store is taken to hold too many transactions for one request. */
  crowdedUntil = 0;
  readonly listedXids = new ListedXids();
  #sharesDatabase: boolean | undefined;

  constructor(namespace: string, name: string) {
    this.namespace = namespace;
    this.name = name;
  }

  get label(): string {
    return `${this.namespace}/${this.name}`;
  }

  /** Sends one query to as many nodes as it takes to see every store. */
  async ask<Row extends Stored>(table: Table<Row>, parameters: Parameters, signal: AbortSignal): Promise<Answers<Row>> {
    const tryRoute = (route: Route) => attempt(ask(route, table, parameters, signal));
    const forwarder = this.#forwarder();
    if (this.nodes.length === 0) {
      const cause = t`The NamingServer knows no running coordinator in ${this.label}.`;
      throw new Problem('not-found', cause, t`Start one, or check the coordinators' registry settings.`);
    }

    // A NamingServer forwards to a node at random, which is enough only when every node would say the same.
    const anyNodeWillDo = forwarder && (this.nodes.length === 1 || (await this.#hasDatabase(forwarder, signal)));
    const forwarded = anyNodeWillDo ? await tryRoute(forwarder) : undefined;
    if (forwarded && succeeded(forwarded)) return { answers: [forwarded], gaps: [] };
    if (forwarded && (this.nodes.length === 1 || forwarded.kind === 'unsupported')) throw forwarded;

    const results = await Promise.all(this.nodes.map(async (node) => node.problem ?? tryRoute(node)));
    const answers = results.filter(succeeded);
    const failures = results.filter(isProblem);
    if (anyNodeWillDo && answers[0]) return { answers: [answers[0]], gaps: [] };
    if (failures.length > 0 && forwarder && !anyNodeWillDo) {
      // The nodes' own addresses are often closed to a laptop. One random node is better than none.
      const lastResort = await tryRoute(forwarder);
      if (succeeded(lastResort)) answers.push(lastResort);
    }
    if (answers.length === 0) throw forwarded ?? failures[0]!;
    const gap = (failure: Problem) => t`A node was not read, and may have rows of its own. ${failure.message}`;
    return { answers, gaps: failures.map(gap) };
  }

  #forwarder(): Route | undefined {
    const headers = { 'x-seata-namespace': this.namespace, 'x-seata-cluster': this.name };
    return this.namingServer && { endpoint: this.namingServer, headers };
  }

  async #hasDatabase(forwarder: Route, signal: AbortSignal): Promise<boolean> {
    if (this.#sharesDatabase === undefined) {
      const sampleFrom = (route: Route) => attempt(ask(route, transactionTable, { pageNum: 1, pageSize: 1 }, signal));
      const forwarded = await sampleFrom(forwarder);
      // It may have forwarded to a node that has just died.
      const sample = succeeded(forwarded) ? forwarded : (await Promise.all(this.nodes.map(sampleFrom))).find(succeeded);
      // An empty store gives nothing to judge by.
      if (sample && sample.data.length > 0) this.#sharesDatabase = isFromDatabase(sample);
    }
    return this.#sharesDatabase ?? false;
  }
}
