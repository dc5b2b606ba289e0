import { MemvouchError } from "./errors.js";
import { type Api, connect, data, type Options } from "./http.js";
import { Session } from "./session.js";
import { Space } from "./space.js";
import type { ToolDefinitions } from "./tool.js";
import type { Schemas } from "./types.js";
import { User } from "./user.js";

type Opening = Pick<Schemas["NewSession"], "user" | "role" | "conversation">;

const chatOf = ({ user, role, conversation }: Opening) =>
  JSON.stringify([user, role ?? "default", conversation]);

/** A store behind `memvouch serve`. The token decides the tenant, and what may be done. */
export class Memvouch {
  /** Every route of the server, typed. A failure throws a `MemvouchError`. */
  readonly api: Api;
  #tool?: Omit<ToolDefinitions, "openai_responses">;
  readonly #missed = new Set<string>();

  constructor(url: string, token: string, options: Options = {}) {
    this.api = connect(url, token, options);
  }

  /**
   * Opens a session, or resumes the one that has your `conversation` id, with its taint. A null
   * `user` is an anonymous visitor.
   */
  async session(context: Omit<Schemas["NewSession"], "notes" | "token_seconds">): Promise<Session> {
    const { id } = await data(this.api.POST("/v1/sessions", { body: context }));
    const session = new Session(this, id, context.user);
    if (this.#missed.has(chatOf(context))) await session.observe("", "unknown");
    this.#missed.delete(chatOf(context));
    return session;
  }

  /** @internal Notes that a chat went on without the server, so that it is tainted once opened. */
  miss(context: Opening): void {
    if (context.conversation) this.#missed.add(chatOf(context));
  }

  /** Acts as this user, across roles unless one is given. */
  user(user: string, { role }: { role?: string } = {}): User {
    // Without a name, some of a user's routes would reach any record of the tenant.
    if (typeof user !== "string") throw new MemvouchError("invalid_input", "user must be a string");
    return new User(this.api, user, role);
  }

  /** Runs a space. `configure` makes one. */
  space(name: string): Space {
    return new Space(this.api, name);
  }

  /** Imports what mem0's `getAll` gave, each owner's records for a user of that name. */
  importMem0(
    exported: object,
    options: Omit<Schemas["Mem0Export"], "export"> = {},
  ): Promise<Schemas["ImportReport"]> {
    return data(this.api.POST("/v1/import/mem0", { body: { ...options, export: exported } }));
  }

  /** `propose_memory` for Chat Completions (`openai`), the Responses API, or Anthropic's Messages. */
  async toolDefinition<Form extends keyof ToolDefinitions>(
    form: Form,
  ): Promise<ToolDefinitions[Form]> {
    this.#tool ??= (await data(this.api.GET("/v1/tools/propose_memory"))) as ToolDefinitions;
    const tool = structuredClone(this.#tool);
    const forms: ToolDefinitions = {
      ...tool,
      openai_responses: { type: "function", ...tool.openai.function },
    };
    return forms[form];
  }
}
