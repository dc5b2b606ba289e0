import { type Api, data } from "./http.js";
import type { operations } from "./schema.js";
import type { Decision, Listing, Schemas } from "./types.js";

/** A pending record as the user saw it: the whole of it, or only its exact text. */
export interface Shown {
  id: string;
  text: string;
  digest?: string | null;
  /** The space that it is offered to, if any. */
  space?: string | null;
}

type Filter = Omit<NonNullable<operations["listMemories"]["parameters"]["query"]>, "user" | "role">;

type Own<Body> = Omit<Body, "user" | "role">;

/** One user's records. Call these for the user's own decisions, never for the agent's. */
export class User {
  readonly #api: Api;
  readonly #whose: { user: string; role?: string };

  /** @internal */
  constructor(api: Api, user: string, role?: string) {
    this.#api = api;
    this.#whose = { user, role };
  }

  /** Every record with a status, `active` by default; or a page of them, given a `limit`. */
  async list(filter: Filter = {}): Promise<Listing> {
    const page = (cursor?: string) =>
      data(this.#api.GET("/v1/memories", { params: { query: { ...filter, ...this.#whose, cursor } } }));
    const all = await page(filter.cursor);
    while (filter.limit === undefined && all.next) {
      const more = await page(all.next);
      all.memories.push(...more.memories);
      all.history.push(...more.history);
      all.notes.push(...more.notes);
      all.withheld += more.withheld;
      all.next = more.next;
    }
    return all;
  }

  /** What the user has chosen about their memory, in every role. */
  choices(): Promise<Schemas["Choices"]> {
    return data(this.#api.GET("/v1/choices", { params: { query: this.#whose } }));
  }

  /** Until `resume`, their sessions neither keep nor recall anything of theirs. */
  pause(): Promise<Schemas["Choices"]> {
    return this.#choose({ paused: true });
  }

  /** Ends a pause. What they typed meanwhile is never captured. */
  resume(): Promise<Schemas["Choices"]> {
    return this.#choose({ paused: false });
  }

  /** Chooses which of their turns are captured. Recall goes on. */
  setCapture(capture: Schemas["CaptureMode"]): Promise<Schemas["Choices"]> {
    return this.#choose({ capture });
  }

  /** Says why a record was kept or held, and where it came from. */
  show(memory: string): Promise<Schemas["Explanation"]> {
    const params = { path: { memory }, query: this.#whose };
    return data(this.#api.GET("/v1/memories/{memory}", { params }));
  }

  /** The user's needs, name and standing orders, with which every context opens. */
  async profile(): Promise<Schemas["Record"][]> {
    return (await data(this.#api.GET("/v1/profile", { params: { query: this.#whose } }))).records;
  }

  /** A page of what the user typed in past chats: newest first, or what bears on a `query`. */
  turns(which: Own<Schemas["TurnSelection"]> = {}): Promise<Schemas["Turns"]> {
    return data(this.#api.POST("/v1/turns", { body: { ...which, ...this.#whose } }));
  }

  /**
   * Keeps all of `text` as the user's own request: verified, and for good. With a `key` it is the
   * host's own fact, in place of the last one with that key.
   */
  remember(text: string, { key, tags }: { key?: string; tags?: string[] } = {}): Promise<Decision> {
    return data(this.#api.POST("/v1/memories", { body: { ...this.#whose, text, key, tags } }));
  }

  /** Replaces a record with the user's own words. */
  edit(memory: string, text: string): Promise<Decision> {
    return data(this.#api.POST("/v1/memories/{memory}/edit", this.#about(memory, { text })));
  }

  /** Makes a pending record a verified memory, or adds this member's approval to a space's. */
  confirm({ id, text, digest, space }: Shown): Promise<Decision> {
    if (space) {
      const request = this.#within(space, { memory: id, text, digest });
      return data(this.#api.POST("/v1/spaces/{space}/confirm", request));
    }
    return data(this.#api.POST("/v1/memories/{memory}/confirm", this.#about(id, { text, digest })));
  }

  /** Accepts in bulk the pending imports that the screen found nothing in, unverified. */
  async confirmImports(): Promise<Decision[]> {
    return (await data(this.#api.POST("/v1/import/confirm", { body: this.#whose }))).decisions;
  }

  /** Turns down a pending record: the user's own, or one that is offered to a `space`. */
  reject(memory: string, { space }: { space?: string } = {}): Promise<Decision> {
    if (space) return data(this.#api.POST("/v1/spaces/{space}/reject", this.#within(space, { memory })));
    return data(this.#api.POST("/v1/memories/{memory}/reject", this.#about(memory, {})));
  }

  /** Brings back what was replaced, or forgotten by asking in the last seven days. */
  reinstate(memory: string): Promise<Decision> {
    return data(this.#api.POST("/v1/memories/{memory}/reinstate", this.#about(memory, {})));
  }

  /** A page of the spaces of which the user is a member. */
  spaces({ cursor }: { cursor?: string } = {}): Promise<Schemas["SpaceInfoPage"]> {
    return data(this.#api.GET("/v1/spaces", { params: { query: { ...this.#whose, cursor } } }));
  }

  /** A page of a space's shared memories and notes. Those that are `pending` wait for approval. */
  shared(space: string, filter: Filter = {}): Promise<Listing> {
    const params = { path: { space }, query: { ...filter, ...this.#whose } };
    return data(this.#api.GET("/v1/spaces/{space}/memories", { params }));
  }

  /** Offers one of the user's memories to a space. It waits for enough members to confirm it. */
  share(memory: string, space: string, { replaces }: { replaces?: string } = {}): Promise<Decision> {
    return data(this.#api.POST("/v1/spaces/{space}/share", this.#within(space, { memory, replaces })));
  }

  /** Erases a record that the user or their agent has put in a space, by its id there. */
  withdraw(memory: string, space: string, { dry_run = false } = {}): Promise<Schemas["Report"]> {
    return data(this.#api.POST("/v1/spaces/{space}/withdraw", this.#within(space, { memory, dry_run })));
  }

  /** Erases these records, their earlier versions, and the proposals made from them. */
  forget(memories: string[], { dry_run = false } = {}): Promise<Schemas["Report"]> {
    return data(this.#api.POST("/v1/forget", { body: { ...this.#whose, memories, dry_run } }));
  }

  /** Erases the turns of a chat, period or tag, or `all`, and the memories that only they said. */
  forgetTurns(which: Own<Schemas["TurnErasure"]>): Promise<Schemas["Report"]> {
    return data(this.#api.POST("/v1/turns/forget", { body: { ...which, ...this.#whose } }));
  }

  /** Erases everything about the user, in every role. */
  forgetAll({ dry_run = false } = {}): Promise<Schemas["Report"]> {
    return data(this.#api.POST("/v1/forget", { body: { ...this.#whose, all: true, dry_run } }));
  }

  /** All that is kept about the user, in any status. */
  async export(): Promise<Schemas["Explanation"][]> {
    return (await data(this.#api.GET("/v1/export", { params: { query: this.#whose } }))).records;
  }

  #choose(choices: Schemas["NewChoices"]) {
    return data(this.#api.POST("/v1/choices", { body: { ...this.#whose, ...choices } }));
  }

  #within<Body>(space: string, body: Body) {
    return { params: { path: { space } }, body: { ...this.#whose, ...body } };
  }

  #about<Body>(memory: string, body: Body) {
    return { params: { path: { memory } }, body: { ...this.#whose, ...body } };
  }
}
