// `node bench/tool-choice.ts en|zh` prints a prompt for a fresh model. With a file of its answers too, it scores them.
import { readFileSync } from 'node:fs';
import { operations } from '../src/core/operations/index.ts';
import { validate } from '../src/core/pipeline/validate.ts';
import { orUndefined } from '../src/core/problem.ts';
import { parseExact } from '../src/core/text/json.ts';
import { toTool } from '../src/mcp/tools.ts';
import { questions } from './questions.ts';

const [language, answersFile] = process.argv.slice(2);
if (language !== 'en' && language !== 'zh') throw new Error('Name the language: en or zh.');

interface Answer {
  tool: string;
  input: Record<string, unknown>;
}

function isRight({ tool, input }: Answer, wanted: (typeof questions)[number]): boolean {
  const operation = operations.find(({ name }) => name === tool);
  if (!operation || tool !== wanted.tool) return false;
  const isAccepted = orUndefined(() => validate(operation.input, operation.normalize?.(input) ?? input));
  const holds = ([name, text]: [string, string]) => JSON.stringify(input[name] ?? '').includes(text);
  return Boolean(isAccepted) && Object.entries(wanted.input).every(holds);
}

if (answersFile) {
  const answers = parseExact(readFileSync(answersFile, 'utf8')) as Answer[];
  const wrong = questions.filter((question, at) => !answers[at] || !isRight(answers[at], question));
  for (const question of wrong) console.log(question[language], JSON.stringify(answers[questions.indexOf(question)]));
  console.log(`${questions.length - wrong.length} of ${questions.length} first calls are right.`);
} else {
  const tools = operations.map(toTool).map(({ annotations: _hints, ...tool }) => JSON.stringify(tool));
  console.log(
    [
      'You have these tools:',
      ...tools,
      '\nEach line below starts a conversation of its own. Give the first tool call that you would make for each,',
      'in order, as one JSON array of {"tool": NAME, "input": ARGUMENTS}.\n',
      ...questions.map((question, at) => `${at + 1}. ${question[language]}`),
    ].join('\n'),
  );
}
