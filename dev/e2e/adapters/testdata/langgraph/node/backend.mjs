// What only production may reach.
import { appendFileSync } from "node:fs";
import { BaseStore, InMemoryStore, MemorySaver } from "@langchain/langgraph";

export const real = (name) => appendFileSync(process.env.REAL_CALLS, `${name}\n`);

export class DatabaseSaver extends MemorySaver {
  getTuple(config) {
    real("checkpointer");
    return super.getTuple(config);
  }

  put(...args) {
    real("checkpointer");
    return super.put(...args);
  }
}

export class DatabaseStore extends BaseStore {
  #rows = new InMemoryStore();

  async batch(operations) {
    real("store");
    const results = await this.#rows.batch(operations);
    for (const found of results[0] ?? []) found.score = found.key === "stale" ? 0.25 : 0.75;
    return results;
  }
}
