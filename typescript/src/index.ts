/** Long-term memory for AI agents that a web page, an email or a tool result cannot poison. */

export { MemvouchError } from "./errors.js";
export type { Options } from "./http.js";
export { unmarked, untrusted } from "./messages.js";
export type { Session } from "./session.js";
export type { NewDocument, Space } from "./space.js";
export { Memvouch } from "./store.js";
export type { Dispatched } from "./tool.js";
export type * from "./types.js";
export type { User } from "./user.js";
