// The two ways to Dubbo services, a registry and dubbo-admin, as the rest of the code sees them.
import type { Definition } from './java/definition.ts';
import type { Bound } from './java/overloads.ts';
import type { Read } from './java/to-json.ts';
import type { Provider } from './registry/provider.ts';
import type { ServiceKey } from './service-key.ts';

/** What was found, and in words what could not be read. */
export interface Found<T> {
  found: T;
  incomplete: string[];
}

/** A service's line in a list, and all that a search looks at. */
export interface Summary {
  service: string;
  /** Each is group/interface:version. */
  keys: string[];
  applications: string[];
  methods: string[];
  /** How many there are. Undefined where that is not known. */
  providers: number | undefined;
}

/** A call whose method and arguments have been checked. */
export interface Call extends Bound {
  service: string;
  definition: Definition | undefined;
  /** All are of one application, version and group, and none has an obstacle. */
  providers: Provider[];
  /** Whether the caller named the provider, so that no other may get the call. */
  isPinned: boolean;
  tag: string | undefined;
  attachments: Record<string, string>;
  /** The caller's own, in milliseconds. */
  timeout: number | undefined;
}

interface Answer {
  /** Who answered. */
  provider: string;
  elapsedMs: number;
  read: Read;
}

export interface Sender {
  /** What a person must know before approving a write. */
  warning?: string | undefined;
  /** Sends the call once. Times in the reply are shown in `zone`. */
  send: (zone: string, signal: AbortSignal) => Promise<Answer>;
}

/** Where services are found. */
export interface Directory {
  /** Where it looks. */
  label: string;
  /** Every interface's name, sorted. */
  interfaces(): Promise<Found<string[]>>;
  /** `listed` is what `interfaces` has just given, so that what it read need not be read again. */
  summaries(services: string[], listed?: Found<string[]>): Promise<Found<Summary[]>>;
  /** Of every version and group. Empty if there is no such service. The search may end once `wanted` is found. */
  providers(service: string, wanted?: ServiceKey): Promise<Found<Provider[]>>;
  /** Undefined if the provider has published none. */
  definition(service: string, provider: Provider): Promise<Definition | undefined>;
  /** Which of these applications are Dubbo providers, and whether each is registered now. */
  presence?(applications: string[]): Promise<{ application: string; isRegistered: boolean }[]>;
}

export interface Backend extends Directory {
  /** Why no call can be carried to this provider, such as its protocol. */
  obstacle(provider: Provider): string | undefined;
  /** Sends nothing. It throws for a call that cannot be carried exactly. */
  prepare(call: Call): Sender | Promise<Sender>;
}
