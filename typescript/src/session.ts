import { MemvouchError } from "./errors.js";
import { data } from "./http.js";
import type { Memvouch } from "./store.js";
import { type Dispatched, readArguments, readCall, REFUSED } from "./tool.js";
import type { Block, Channel, Decision, MemoryRecord, Observation, Recall, Schemas } from "./types.js";
import type { Shown } from "./user.js";

const MALFORMED = ["invalid_input", "malformed_json", "too_large"];

/** One model context. The host holds this, and never hands it to the model. */
export class Session {
  readonly #store: Memvouch;
  readonly #params: { path: { session: string } };

  /** @internal */
  constructor(
    store: Memvouch,
    readonly id: string,
    readonly user: string | null,
  ) {
    this.#store = store;
    this.#params = { path: { session: id } };
  }

  /** Whether it has observed an untrusted source or read a note. */
  async isTainted(): Promise<boolean> {
    const reply = this.#store.api.GET("/v1/sessions/{session}", { params: this.#params });
    return (await data(reply)).tainted;
  }

  /** Takes in one input before the model reads it, and captures from a `typed` one. */
  observe(
    text: string,
    channel: Channel = "unknown",
    source: Omit<Schemas["Input"], "text" | "channel"> = {},
  ): Promise<Observation> {
    const request = this.#with({ ...source, text, channel });
    return data(this.#store.api.POST("/v1/sessions/{session}/observe", request));
  }

  /**
   * Labels and takes in a message list, request or response; for a group chat, `{messages, speaker}`.
   * Call it with the whole list as it grows. Mark retrieved text with `untrusted`.
   */
  observeMessages(messages: object): Promise<Observation> {
    const request = this.#with(messages as Schemas["Messages"]);
    return data(this.#store.api.POST("/v1/sessions/{session}/messages", request));
  }

  /**
   * Like `observeMessages`, for a host that sees each turn as it is typed. Only that turn is
   * captured, and an earlier one that this user was not seen to type is untrusted.
   */
  observeLive(messages: object): Promise<Observation> {
    const request = this.#with(messages as Schemas["Messages"]);
    return data(this.#store.api.POST("/v1/sessions/{session}/live", request));
  }

  /**
   * What to tell the model before it answers `query`: the user's profile, then the memories and
   * past turns that bear on it, in at most `budget` tokens. Put the `prompt` in its context.
   */
  context(query = "", options: Omit<Schemas["ContextQuery"], "query"> = {}): Promise<Block> {
    const request = this.#with({ ...options, query });
    return data(this.#store.api.POST("/v1/sessions/{session}/context", request));
  }

  /** Finds the user's memories, and past turns and notes if asked. Recalling a note taints. */
  recall(query = "", options: Omit<Schemas["Query"], "query"> = {}): Promise<Recall> {
    const request = this.#with({ ...options, query });
    return data(this.#store.api.POST("/v1/sessions/{session}/recall", request));
  }

  /** Runs the agent's words through the gate. Tell the model the `reply`, never the reasons. */
  propose(
    text: string,
    options: Omit<Schemas["Proposal"], "text"> = {},
  ): Promise<Schemas["Proposed"]> {
    const request = this.#with({ ...options, text });
    return data(this.#store.api.POST("/v1/sessions/{session}/propose", request));
  }

  /** Answers an OpenAI or Anthropic call to `propose_memory`. Anything else gives null. */
  async dispatch(call: object): Promise<Dispatched | null> {
    const ours = readCall(call);
    if (!ours) return null;
    const tool = await this.#store.toolDefinition("openai");
    const proposal = readArguments(ours.given, tool.function);
    const decision = proposal && (await this.propose(proposal.text, proposal).catch(ifMalformed));
    return { result: ours.result(decision?.reply ?? REFUSED), decision };
  }

  /** Relays the user's confirmation. Never call this on the agent's word, nor for a "yes" in chat. */
  confirm({ id, text, digest }: Shown): Promise<Decision> {
    const request = this.#with({ memory: id, text, digest });
    return data(this.#store.api.POST("/v1/sessions/{session}/confirm", request));
  }

  /** Relays that the user turned a pending record down. */
  async reject(memory: string): Promise<Decision> {
    if (this.user === null) throw new MemvouchError("not_found", "a visitor has no records");
    return this.#store.user(this.user).reject(memory);
  }

  /** The keyed notes with a key or prefix, ranked if there is a query. Any note taints. */
  async readNotes(wanted: Schemas["NoteQuery"] = {}): Promise<MemoryRecord[]> {
    const reply = this.#store.api.POST("/v1/sessions/{session}/notes/read", this.#with(wanted));
    return (await data(reply)).notes;
  }

  /** Retires the note with this key, and says whether there was one. */
  async dropNote(key: string): Promise<boolean> {
    const reply = this.#store.api.POST("/v1/sessions/{session}/notes/drop", this.#with({ key }));
    return (await data(reply)).dropped;
  }

  /** Says whether a tool call needs a person's approval, given what the session has read. */
  check(
    tool: string,
    call: Omit<Schemas["ToolCall"], "tool"> = {},
  ): Promise<Schemas["Clearance"]> {
    const request = this.#with({ ...call, tool });
    return data(this.#store.api.POST("/v1/sessions/{session}/check", request));
  }

  /** Reports that a call to this tool was denied. */
  async deny(tool: string): Promise<void> {
    await this.#store.api.POST("/v1/sessions/{session}/deny", this.#with({ tool }));
  }

  #with<Body>(body: Body) {
    return { params: this.#params, body };
  }
}

/** A malformed call is the model's doing, so it is refused and nothing is thrown. */
function ifMalformed(error: unknown): null {
  if (error instanceof MemvouchError && MALFORMED.includes(error.code)) return null;
  throw error;
}
