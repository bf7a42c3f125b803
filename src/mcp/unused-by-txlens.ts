// The build puts this in place of two large dependencies of the MCP SDK that our use of it never reaches.

/** Ajv checks only elicitation answers, and TxLens asks for none. */
export class AjvJsonSchemaValidator {
  getValidator(): never {
    throw new Error('TxLens does not use MCP elicitation.');
  }
}

/** raw-body reads a request for the SSE transport, which we always hand a parsed one. */
export default function readRawBody(): never {
  throw new Error('TxLens parses request bodies itself.');
}
