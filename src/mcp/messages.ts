import { isRecord, parseExact } from '../core/text/json.ts';

export const MAX_MESSAGE_BYTES = 4 * 2 ** 20;

// JSON-RPC's codes. The relay uses this file, and does without the SDK.
const PARSE_ERROR = -32_700;
const INVALID_REQUEST = -32_600;

const failure = (code: number, message: string) => ({ jsonrpc: '2.0', id: null, error: { code, message } });

export const tooLarge = failure(INVALID_REQUEST, 'The message is over 4 MB. Send smaller arguments.');
export const notJson = failure(PARSE_ERROR, 'The message is not JSON, or is nested too deeply.');
export const refusal = (message: string) => failure(INVALID_REQUEST, message);
export const notJsonRpc = refusal('The message is not a JSON-RPC 2.0 message.');

const callParameters = (message: unknown) =>
  isRecord(message) && message.method === 'tools/call' && isRecord(message.params) ? message.params : undefined;

/** Only such a number can be written differently by a double. A match inside a string only costs time. */
const mayLoseDigits = /[:,[]\s*(-0|-?\d{16}|-?\d+[.eE])/;

/**
 * The SDK's transports use JSON.parse, which rounds a long and drops a decimal's zeros. So we parse for them, and keep
 * the digits of every number in a tool's arguments. Gives undefined for text that is not JSON.
 */
export function parseMessage(text: string): unknown {
  try {
    const message: unknown = JSON.parse(text);
    if (!mayLoseDigits.test(text)) return message;
    const calls = [message].flat().map(callParameters);
    if (!calls.some(Boolean)) return message;
    const exact = [parseExact(text)].flat().map(callParameters);
    for (const [index, call] of calls.entries()) if (call?.arguments) call.arguments = exact[index]?.arguments;
    return message;
  } catch {
    return undefined;
  }
}
