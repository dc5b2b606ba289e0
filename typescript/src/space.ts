import { type Api, data } from "./http.js";
import type { Schemas } from "./types.js";

/** A document to index: its `text`, or the bytes of its file as `data`. */
export type NewDocument = Omit<Schemas["Document"], "data"> & { data?: Uint8Array };

/** One space: its members and its documents. Members act through `User`. */
export class Space {
  readonly #api: Api;
  readonly #path: { space: string };

  /** @internal */
  constructor(api: Api, space: string) {
    this.#api = api;
    this.#path = { space };
  }

  /** Makes the space if need be, and sets what is given. */
  configure(settings: Omit<Schemas["NewSpace"], "name"> = {}): Promise<Schemas["SpaceInfo"]> {
    return data(this.#api.POST("/v1/spaces", { body: { ...settings, name: this.#path.space } }));
  }

  /** Its members and rules. */
  info(): Promise<Schemas["SpaceInfo"]> {
    return data(this.#api.GET("/v1/spaces/{space}", { params: { path: this.#path } }));
  }

  /** Adds a member. */
  addMember(user: string): Promise<Schemas["SpaceInfo"]> {
    return data(this.#api.POST("/v1/spaces/{space}/members", this.#with({ user })));
  }

  /** Removes a member, at once for their open sessions too. What they shared stays. */
  removeMember(user: string): Promise<Schemas["SpaceInfo"]> {
    return data(this.#api.POST("/v1/spaces/{space}/members/remove", this.#with({ user })));
  }

  /** Indexes all of these or none, each in place of any with its name. */
  async index(...given: NewDocument[]): Promise<Schemas["Indexed"][]> {
    const documents = given.map((it) => ({ ...it, data: it.data && base64(it.data) }));
    const reply = this.#api.POST("/v1/spaces/{space}/documents", this.#with({ documents }));
    return (await data(reply)).documents;
  }

  /** Its documents, by name. */
  async documents(): Promise<Schemas["DocumentInfo"][]> {
    const all = [];
    let cursor: string | undefined;
    do {
      const params = { path: this.#path, query: { cursor } };
      const page = await data(this.#api.GET("/v1/spaces/{space}/documents", { params }));
      all.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor);
    return all;
  }

  /** Erases every version of a document. To take back what came of it too, revoke it. */
  removeDocument(name: string, { dry_run = false } = {}): Promise<Schemas["Report"]> {
    const request = this.#with({ name, dry_run });
    return data(this.#api.POST("/v1/spaces/{space}/documents/remove", request));
  }

  /** Erases all that it holds, and ends every membership. */
  delete({ dry_run = false } = {}): Promise<Schemas["Report"]> {
    return data(this.#api.POST("/v1/spaces/{space}/delete", this.#with({ dry_run })));
  }

  #with<Body>(body: Body) {
    return { params: { path: this.#path }, body };
  }
}

function base64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
