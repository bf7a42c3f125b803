// The build puts this in place of the SDK's Ajv provider. Ajv checks only elicitation answers, which TxLens never
// asks for, and loading it takes a large share of start-up.
export class AjvJsonSchemaValidator {
  getValidator(): never {
    throw new Error('TxLens does not use MCP elicitation.');
  }
}
