import type { Tool, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Operation } from '../core/operations/operation.ts';

function annotationsOf(operation: Operation): ToolAnnotations {
  const { effect, uses } = operation;
  // A Dubbo method can reach anything. Every other tool stays within the configured servers.
  if (effect === 'read') return { readOnlyHint: true, openWorldHint: false };
  return {
    readOnlyHint: false,
    destructiveHint: effect === 'destroy',
    idempotentHint: effect === 'local' && 'run' in operation,
    openWorldHint: uses === 'dubbo',
  };
}

const holdsAnyValue = (schema: z.core.$ZodType): boolean =>
  schema instanceof z.ZodOptional
    ? holdsAnyValue(schema.unwrap())
    : schema instanceof z.ZodRecord || (schema instanceof z.ZodArray && schema.element instanceof z.ZodUnknown);

/** These are accepted for prompts that were written for Seata's own server. Every client pays for the list in tokens. */
const unlisted = ['nameSpaceDetail', 'userInputStr'];

/** Filters stand at the top level, where Seata's own server nests them. */
function listedInput({ input, readsOneCluster }: Operation): z.ZodObject {
  const fields = Object.entries<z.ZodType>(input.shape).flatMap(([name, field]): [string, z.ZodType][] => {
    if (name === 'nameSpaceDetail' && readsOneCluster) return [['cluster', z.string().optional()]];
    if (unlisted.includes(name)) return [];
    const inner = field instanceof z.ZodOptional ? field.unwrap() : field;
    return inner instanceof z.ZodObject ? Object.entries<z.ZodType>(inner.shape) : [[name, field]];
  });
  return z.object(Object.fromEntries(fields));
}

const tools = new WeakMap<Operation, Tool>();

export function toTool(operation: Operation): Tool {
  let tool = tools.get(operation);
  if (!tool) {
    const { $schema: _dialect, ...schema } = z.toJSONSchema(listedInput(operation), {
      io: 'input',
      override({ zodSchema, jsonSchema }) {
        // Bounds are checked on each call, and the error names them.
        for (const bound of ['minimum', 'maximum', 'maxLength', 'maxItems', 'pattern', 'propertyNames'])
          delete jsonSchema[bound];
        // Strict clients refuse or retype a value of any type, so JSON is asked for as text. That also keeps a long whole.
        if (holdsAnyValue(zodSchema)) {
          for (const keyword of ['items', 'additionalProperties']) delete jsonSchema[keyword];
          jsonSchema.type = 'string';
        }
      },
    });
    tool = {
      name: operation.name,
      description: operation.summary,
      inputSchema: schema as Tool['inputSchema'],
      annotations: annotationsOf(operation),
    };
    tools.set(operation, tool);
  }
  return tool;
}
