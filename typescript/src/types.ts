import type { components } from "./schema.js";

/** Every shape of the server's API, by its name in the OpenAPI file. */
export type Schemas = components["schemas"];

export type Block = Schemas["Block"];
export type Channel = Schemas["Channel"];
export type Decision = Schemas["Decision"];
export type Listing = Schemas["Listing"];
/** A memory or a note. */
export type MemoryRecord = Schemas["Record"];
export type Observation = Schemas["Observation"];
export type Recall = Schemas["Recall"];
