// Having the workers solve one position, or review one game.

import { asProblem, get, post, randomKey, remove } from "../lib/api.js";
import { limits } from "../lib/page.js";

const BUDGET_FACTOR = 4;

// The server answers as soon as there is a verdict, but not when a search begins. So the first
// wait is short, and each is longer by as much, up to the longest.
const FIRST_WAIT_SECONDS = 0.25;
const LONGEST_WAIT_SECONDS = 1;

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

export const isPending = (answer) => ["queued", "running"].includes(answer?.state);

/** A budget worth trying after this one was not enough. */
export const largerBudget = (nodes) =>
  Math.min(Math.max(BUDGET_FACTOR * nodes, limits.defaultNodes), limits.maxNodes);

/**
 * One request to `/solves` or `/reviews`, followed to its end or withdrawn.
 *
 * `report` gets each answer of the server, the last of which is `done` or `failed`. While the
 * server cannot be asked, it gets a queued one whose `notice` says why.
 */
export class Inquiry {
  #path;
  #id = null;
  // Others who ask the same share the search. The key says whose interest in it has ended.
  #asker = { "Idempotency-Key": randomKey() };
  #ended = new AbortController();
  // While the page is left, the promise of its return. Its scripts may run on for a moment.
  #away = null;

  constructor(path, request, report) {
    this.#path = path;
    addEventListener("pagehide", () => this.#leave(), { signal: this.#ended.signal });
    this.#follow(request, report);
  }

  /** Frees the worker. Nothing more is reported. */
  withdraw() {
    this.#ended.abort();
    this.#recall();
  }

  async #follow(request, report) {
    for (let round = 1; !this.#ended.signal.aborted; round++) {
      const seconds = Math.min(round * FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS);
      // A busy server may answer without waiting.
      const rest = sleep(seconds);
      const answer = await this.#ask(request, seconds);
      if (this.#ended.signal.aborted) break;
      if (!isPending(answer)) {
        this.#id = null;
        this.#ended.abort();
      }
      report(answer);
      if (this.#away) this.#recall();
      await rest;
      await this.#away;
    }
    // It may have been withdrawn before the server had given it an id.
    this.#recall();
  }

  async #ask(request, seconds) {
    const id = this.#id;
    try {
      if (id) return await get(`${this.#path}/${id}?wait=${seconds}`, {}, this.#ended.signal);
      const answer = await post(`${this.#path}?wait=${seconds}`, request, this.#asker);
      if (isPending(answer)) this.#id = answer.id;
      return answer;
    } catch (error) {
      const { status, isFinal, message } = asProblem(error);
      if (id && status === 404) {
        // Redis has lost it. Asking again is harmless.
        this.#id = null;
        return { state: "queued" };
      }
      return isFinal ? { state: "failed", error: message } : { state: "queued", notice: message };
    }
  }

  /** A page that comes back from the browser's cache makes its request again. */
  async #leave() {
    this.#recall();
    this.#away = new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
    await this.#away;
    this.#away = null;
  }

  #recall() {
    // If this fails, the server soon ends a search that nobody asks about.
    if (this.#id) remove(`${this.#path}/${this.#id}`, this.#asker).catch(asProblem);
    this.#id = null;
  }
}
