// Spring Boot's configuration files, as the properties that an application would see under one profile.
import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { Properties } from 'properties-file/parser';
import { parseAllDocuments } from 'yaml';
import { notUtf8 } from '../config/properties.ts';
import { messageOf, Problem } from '../problem.ts';

export interface Property {
  value: string;
  file: string;
}

export interface SpringDocument {
  /** Empty if it holds under every profile. */
  profiles: string[];
  properties: Map<string, Property>;
}

type Pairs = [key: string, value: string][];

const MOST_SUBSTITUTIONS = 100;
const MOST_CHARACTERS = 4000;

/** Spring takes server-addr, serverAddr and server_addr for one name, and a[b] for a.b. */
export const relaxed = (key: string) =>
  key
    .trim()
    .toLowerCase()
    .replace(/\.?\[/g, '.')
    .replace(/[-_\]]/g, '');

const flatten = (value: unknown, path: string): Pairs =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => flatten(inner, path ? `${path}.${key}` : key))
    : [[path, typeof value === 'string' && !/^(~|null)$/.test(value) ? value : '']];

function yamlDocuments(file: string, text: string): Pairs[] {
  const unreadable = (why: string) =>
    new Problem('config', t`${file} is not valid YAML: ${why}`, t`Correct it, or type the address.`);
  return parseAllDocuments(text, { schema: 'failsafe', merge: true, uniqueKeys: false, logLevel: 'error' }).map(
    (document) => {
      // Maven fills in @name@ before Spring reads the file.
      const error = document.errors.find(({ code }) => code !== 'BAD_SCALAR_START');
      // Its message would quote the line, which may hold a password.
      if (error) throw unreadable(t`see line ${error.linePos?.[0].line ?? 1}.`);
      try {
        return flatten(document.toJS(), '');
      } catch (failure) {
        throw unreadable(messageOf(failure));
      }
    },
  );
}

export const propertyPairs = (text: string): Pairs =>
  new Properties(text).nodes.flatMap((node) =>
    node.type === 'property' ? [[node.key.trim(), node.value.trim()]] : [],
  );

export function springDocuments(file: string, text: string): SpringDocument[] {
  const named = /^(?:application|bootstrap)-(.+)\.\w+$/.exec(basename(file))?.[1];
  const documents = file.endsWith('.properties')
    ? text.split(/^[#!]---[ \t]*$/m).map(propertyPairs)
    : yamlDocuments(file, text);
  return documents.map((pairs) => {
    const properties = new Map(pairs.map(([key, value]) => [relaxed(key), { value, file }]));
    const own = [...properties]
      .filter(([key]) => /^spring\.(config\.activate\.onprofile|profiles)(\.\d+)?$/.test(key))
      .flatMap(([, { value }]) => value.split(/\s*[,|]\s*/).filter(Boolean));
    return { profiles: named ? [named] : own, properties };
  });
}

/** One application's properties. Its documents come with the lowest priority first. */
export class Application {
  readonly #properties: Map<string, Property>;

  constructor(documents: SpringDocument[], profile: string | undefined) {
    const general = documents.filter(({ profiles }) => profiles.length === 0);
    const specific = documents.filter(({ profiles }) => profiles.includes(profile ?? 'default'));
    this.#properties = new Map([...general, ...specific].flatMap(({ properties }) => [...properties]));
  }

  /** Those that have a value. */
  keys(form: RegExp): string[] {
    return [...this.#properties].flatMap(([key, { value }]) => (value && form.test(key) ? key : []));
  }

  fileOf(key: string): string {
    return this.#properties.get(key)!.file;
  }

  /** A placeholder takes another property or its own default, and otherwise stays. It never takes one of our environment variables. */
  text(key: string): string {
    let left = MOST_SUBSTITUTIONS;
    const fill = (text: string): string => {
      const filled = text.replace(/\$\{([^{}:]+)(?::([^{}]*))?\}/g, (whole, name: string, fallback?: string) => {
        const value = this.#properties.get(relaxed(name))?.value ?? fallback;
        return value === undefined || value.length > MOST_CHARACTERS || left-- <= 0 ? whole : fill(value);
      });
      return filled === text || left <= 0 ? filled : fill(filled);
    };
    return fill(this.#properties.get(key)?.value ?? '').trim();
  }

  /** Undefined for what only the running application knows: a variable, an encrypted value or one that Maven fills in. */
  known(key: string): string | undefined {
    const text = this.text(key);
    return text && isKnown(text) ? text : undefined;
  }
}

export const isKnown = (text: string) => !/\$\{|^ENC\(|^\{cipher\}|^@[\w.-]+@$/.test(text) && !notUtf8(text);
