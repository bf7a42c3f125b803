const MOST = 2000;

/** A long reply names transactions by id, and the API finds one only by its whole xid, or by reading every row. */
export class ListedXids {
  readonly #byId = new Map<string, string>();

  add(rows: { xid: string; transactionId: string }[]): void {
    for (const { xid, transactionId } of rows) {
      this.#byId.delete(transactionId);
      this.#byId.set(transactionId, xid);
      if (this.#byId.size > MOST) this.#byId.delete(this.#byId.keys().next().value!);
    }
  }

  of(id: string | undefined): string | undefined {
    return id && this.#byId.get(id);
  }
}
