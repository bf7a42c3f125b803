import { connect, type Socket } from 'node:net';
import { t } from '@vscode/l10n';
import type { Problem } from '../../problem.ts';
import { writeHessian } from '../hessian/writer.ts';
import { encodeFrame, EVENT, FrameSplitter, HESSIAN2, OK, REQUEST, TWO_WAY, type Frame, type Piece } from './frames.ts';
import { pool, type Link } from './link.ts';
import { mayHaveRun, tooLarge } from './protocol.ts';

/** Requests and replies over one dubbo:// socket. */
export class Connection {
  static readonly to = pool(
    ({ host, port }) => connect({ host, port, noDelay: true }),
    'connect',
    (link) => new Connection(link),
  );

  readonly #link: Link<Socket>;
  readonly #waiting = new Map<bigint, (answer: Frame | Problem) => void>();
  #lastId = 0n;

  private constructor(link: Link<Socket>) {
    this.#link = link;
    const splitter = new FrameSplitter();
    link.socket.on('data', (chunk: Buffer) => {
      for (const piece of splitter.push(chunk)) this.#receive(piece);
    });
  }

  /** Writes the request once. */
  async request(body: Buffer, timeout: number, signal: AbortSignal | undefined): Promise<Frame> {
    const id = ++this.#lastId;
    try {
      return await this.#link.exchange<Frame>(timeout, signal, (settle) => {
        this.#waiting.set(id, settle);
        this.#link.socket.write(encodeFrame({ flags: REQUEST | TWO_WAY | HESSIAN2, status: 0, id, body }));
      });
    } finally {
      this.#waiting.delete(id);
    }
  }

  #receive(piece: Piece): void {
    const link = this.#link;
    if (piece === 'not-dubbo') {
      link.close(mayHaveRun('bad-reply', t`${link.name} does not speak the dubbo protocol.`));
    } else if ('tooLarge' in piece) {
      this.#waiting.get(piece.tooLarge)?.(tooLarge(link.name));
      link.retire();
    } else if (!(piece.flags & REQUEST)) {
      this.#waiting.get(piece.id)?.(piece);
    } else if (piece.flags & EVENT && piece.flags & TWO_WAY) {
      link.socket.write(encodeFrame({ flags: EVENT | HESSIAN2, status: OK, id: piece.id, body: writeHessian([null]) }));
    }
  }
}
