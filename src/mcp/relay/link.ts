import { connect, type Socket } from 'node:net';
import { isRecord, parseOrNothing } from '../../core/text/json.ts';
import { readLines, toLine } from '../lines.ts';
import { socketPath } from './announcements.ts';

/** The parts of a window's message that the relay looks at. */
export interface Reply {
  id?: unknown;
  result?: { isError?: boolean };
}

const GREETING_ID = 'txlens-relay';
const GREETING_MS = 10_000;

/**
 * Connects to a window and initializes it as the client once did. Gives undefined if it is gone or does not answer,
 * so no call is ever sent to such a window.
 */
export function openLink(
  window: string,
  greeting: unknown,
  onMessage: (line: string, reply: Reply) => void,
): Promise<Socket | undefined> {
  const socket = connect(socketPath(window));
  const deadline = setTimeout(() => socket.destroy(), GREETING_MS);
  socket.write(toLine({ jsonrpc: '2.0', id: GREETING_ID, method: 'initialize', params: greeting }));
  return new Promise<Socket | undefined>((resolve) => {
    socket.on('error', () => {}).on('close', () => resolve(undefined));
    readLines(socket, Infinity, (line = '') => {
      const message = parseOrNothing(line);
      // A window that was killed can leave half a line.
      if (!isRecord(message)) return;
      if (message.id !== GREETING_ID) return onMessage(line, message);
      socket.write(toLine({ jsonrpc: '2.0', method: 'notifications/initialized' }));
      resolve(socket);
    });
  }).finally(() => clearTimeout(deadline));
}
