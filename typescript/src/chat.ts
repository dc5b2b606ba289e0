import { MemvouchError } from "./errors.js";
import type { Session } from "./session.js";
import type { Memvouch } from "./store.js";
import type { Decision, MemoryRecord } from "./types.js";

/** What an adapter tells the host. It is plain JSON, and is never for the model. */
export interface MemvouchEvent {
  type: "memvouch_remembered" | "memvouch_retired" | "memvouch_pending" | "memvouch_unavailable";
  user: string | null;
  /** The record's id. With `text` and `digest`, it is what `User.confirm` takes. */
  memory: string | null;
  text: string | null;
  digest: string | null;
  /** For `memvouch_unavailable`, the error's code. */
  error: string | null;
}

export type Scope = Parameters<Memvouch["session"]>[0];
export type Listener = (event: MemvouchEvent) => unknown;

// A wrong token or argument is the host's mistake, and throws. These are not.
const OUTAGES = [
  "busy",
  "integrity",
  "internal",
  "model_unavailable",
  "rate_limited",
  "storage",
  "timeout",
  "too_large",
  "unavailable",
];

/**
 * A chat's memory, which goes on without the store if it must. After a failure, no call is tried
 * until the next `observe`, so an outage costs one wait.
 */
export class Chat {
  /** Whether the model has read something that the session has not had. */
  hasMissed = false;
  #session?: Session;
  #isDown = false;

  constructor(
    private readonly store: Memvouch,
    private readonly scope: Scope,
    private readonly listener?: Listener,
  ) {}

  /** Takes in what the model is about to read, and captures from the turn being typed. */
  observe(messages: object[]): Promise<void> {
    this.#isDown = false;
    return this.observeMore(messages);
  }

  /** The same, once the model has replied: a hosted tool may have found something. */
  async observeMore(messages: object[]): Promise<void> {
    const observation = await this.attempt((session) => session.observeLive(messages));
    for (const record of observation?.retired ?? []) this.#tell("memvouch_retired", record);
    for (const decision of observation?.decisions ?? []) this.announce(decision);
  }

  announce({ outcome, reasons, memory }: Decision): void {
    if (outcome === "pending") this.#tell("memvouch_pending", memory);
    if (outcome === "stored" && memory.lane === "memories" && !reasons.includes("duplicate")) {
      this.#tell("memvouch_remembered", memory);
    }
  }

  /** The call's result, or undefined while the store is out of reach. */
  async attempt<T>(call: (session: Session) => Promise<T>): Promise<T | undefined> {
    if (this.#isDown) return undefined;
    try {
      this.#session ??= await this.store.session(this.scope);
      if (this.hasMissed) await this.#session.observe("", "unknown");
      this.hasMissed = false;
      return await call(this.#session);
    } catch (error) {
      if (!(error instanceof MemvouchError && OUTAGES.includes(error.code))) throw error;
      this.#isDown = this.hasMissed = true;
      this.store.miss(this.scope);
      this.#tell("memvouch_unavailable", undefined, error.code);
      return undefined;
    }
  }

  #tell(type: MemvouchEvent["type"], record?: MemoryRecord, error: string | null = null): void {
    const { id: memory = null, text = null, digest = null } = record ?? {};
    this.listener?.({ type, user: this.scope.user, memory, text, digest, error });
  }
}
