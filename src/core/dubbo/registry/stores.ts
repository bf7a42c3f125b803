// What ZooKeeper and Nacos each have to give. directory.ts makes services and providers of it.
// Every method throws a Problem when it cannot read, and is cheap when it is asked again: a warm call uses several.
import type { Address } from '../../config/values.ts';
import type { Provider } from './provider.ts';

export interface Entries<T> {
  entries: T[];
  /** How many more there are that make no sense. */
  unreadable: number;
  /** Why there may be more. */
  incomplete?: string[];
}

/** A process that has registered under its application's name. */
export interface Instance extends Address {
  /** With Dubbo's keys, such as dubbo.endpoints and dubbo.metadata.revision. */
  metadata: ReadonlyMap<string, string>;
  disabled: boolean;
}

interface Watched {
  /** Grows whenever an earlier answer may no longer hold. Only a store that is told of changes has it. */
  changes?(): number;
}

/** Where providers register. */
export interface Naming extends Watched {
  label: string;
  /** Those registered by interface, in any order. */
  interfaces(): Promise<string[]>;
  providers(service: string): Promise<Entries<Provider>>;
  /** Names that instances are registered under. Some may not be Dubbo's. */
  applications(): Promise<string[]>;
  /** Undefined if the application is not known at all. */
  instances(application: string): Promise<Entries<Instance> | undefined>;
  /** The override:// URLs that the admin of Dubbo 2.6 writes. */
  overrides?(service: string): Promise<string[]>;
}

/** Where providers report their signatures, and operators keep their rules. Undefined means that there is no such text. */
export interface Metadata extends Watched {
  /** The JSON of a service's methods and types. */
  definition(service: string, provider: Provider): Promise<string | undefined>;
  /** The JSON of an application's services, which is there when its storage type is `remote`. */
  services(application: string, revision: string): Promise<string | undefined>;
  /** Applications that say they serve the interface. This outlasts their providers. */
  mapping(service: string): Promise<string[]>;
  /** The YAML of a rule, under a key such as shop.tag-router or lab.OrderService:1.0.0:.configurators. */
  rule(key: string): Promise<string | undefined>;
  /** Interfaces that have a mapping. */
  mapped?(): Promise<string[]>;
  /** Applications that have ever reported the interface's signatures. */
  publishers?(service: string): Promise<string[]>;
}
