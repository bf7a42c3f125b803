import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { cacheFolder, progress } from './processes.ts';
import { program, requireVersion } from './programs.ts';

/** Old Seata and Dubbo reach into these by reflection. */
export const openedPackages = [
  ...['lang', 'math', 'util', 'time', 'net', 'io'].map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`),
  '--add-opens=java.sql/java.sql=ALL-UNNAMED',
];

/** Many small JVMs share the machine, and a quick start matters more to tests than peak speed. */
export const quickStart = ['-Xmx384m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

async function run(name: 'mvn' | 'javac', args: string[]) {
  await promisify(execFile)(program(name), args).catch((error: Error & { stdout?: string }) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** Resolves a folder's pom.xml, compiles its Java files and gives the class path. Unchanged sources are not rebuilt. */
export async function buildJava(folder: string, profile?: string, patterns = ['**/*.java']): Promise<string> {
  const pom = join(folder, 'pom.xml');
  const sources = globSync(patterns, { cwd: folder })
    .toSorted()
    .map((file) => join(folder, file));
  const digest = hash('sha256', [pom, ...sources].map((file) => readFileSync(file, 'utf8')).join('\0'));
  const label = profile ?? basename(folder);
  const output = join(cacheFolder, 'java', `${label}-${digest.slice(0, 12)}`);
  const finished = join(output, 'classpath');

  const usable = (classPath: string) => classPath.split(delimiter).every((entry) => existsSync(entry));
  if (!existsSync(finished) || !usable(readFileSync(finished, 'utf8'))) {
    requireVersion('javac', '25');
    requireVersion('mvn', '3.10');
    progress(`fetching jars for ${label} and compiling it (first run only)`);
    mkdirSync(output, { recursive: true });
    const list = join(output, 'jars');
    const profiles = profile ? [`-P${profile}`] : [];
    await run('mvn', ['-B', '-q', '-f', pom, ...profiles, 'dependency:build-classpath', `-Dmdep.outputFile=${list}`]);
    const jars = readFileSync(list, 'utf8').trim();
    await run('javac', ['-proc:none', '-nowarn', '-cp', jars, '-d', output, ...sources]);
    writeFileSync(finished, output + delimiter + jars);
  }
  return readFileSync(finished, 'utf8');
}
