import { describeProblem } from '../core/pipeline/execute.ts';
import { toProblem } from '../core/problem.ts';
import { loadTranslations } from './locale.ts';

async function main(): Promise<void> {
  loadTranslations();
  // Agents start the server with these very words, and need not wait for every other command to be defined.
  const [command, option, file, ...rest] = process.argv.slice(2);
  const isPlain = option === undefined || (option === '--config' && file !== undefined && rest.length === 0);
  if (command === 'mcp' && isPlain) await (await import('./mcp.ts')).serveStdio(file);
  else await (await import('./commands.ts')).program.parseAsync();
}

main().catch((error: unknown) => {
  console.error(describeProblem(toProblem(error).toJSON()));
  process.exitCode = 1;
});
