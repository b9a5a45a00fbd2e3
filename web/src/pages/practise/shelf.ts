/** Records in the browser's database. Each has a key of its own, so tabs overwrite nothing. */

import { createStore, delMany, entries, promisifyRequest, type UseStore } from "idb-keyval";
import * as v from "valibot";

export interface Contents<T> {
  records: T[];
  /** How many are damaged, or from a newer Mimika. They are left as they are. */
  unread: number;
}

export class Shelf<T extends { id: string }> {
  private readonly store: UseStore;
  private readonly channel: string;

  constructor(
    name: string,
    private readonly schema: v.GenericSchema<T>,
    /** Makes one record of the stored one and another with the same id. */
    private readonly merge: (stored: T, given: T) => T = (_, given) => given,
  ) {
    this.channel = `mimika.${name}`;
    this.store = createStore(this.channel, name);
  }

  async read(): Promise<Contents<T>> {
    const all = (await entries(this.store)).map(([, record]) => record);
    const records = all.filter((record) => v.is(this.schema, record));
    return { records, unread: all.length - records.length };
  }

  /** Keeps all of the records, or none. */
  async put(records: readonly T[]): Promise<void> {
    await this.store("readwrite", (store) => {
      for (const record of records) {
        const lookup = store.get(record.id);
        lookup.onsuccess = () => {
          const stored: unknown = lookup.result;
          if (stored === undefined) store.put(record, record.id);
          else if (v.is(this.schema, stored)) store.put(this.merge(stored, record), record.id);
        };
      }
      return promisifyRequest(store.transaction);
    });
    this.tell();
  }

  async remove(records: readonly T[]): Promise<void> {
    await delMany(
      records.map(({ id }) => id),
      this.store,
    );
    this.tell();
  }

  /** Hears of each change, from any tab. Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void {
    const channel = new BroadcastChannel(this.channel);
    channel.onmessage = listener;
    return () => channel.close();
  }

  private tell(): void {
    const channel = new BroadcastChannel(this.channel);
    channel.postMessage(null);
    channel.close();
  }
}
