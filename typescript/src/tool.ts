import type { Schemas } from "./types.js";

export const NAME = "propose_memory";

/** The server's own words for a refusal, which a session knows not to be an outsider's. */
export const REFUSED = "Not saved.";

type Result =
  | { role: "tool"; tool_call_id: string; content: string }
  | { type: "function_call_output"; call_id: string; output: string }
  | { type: "tool_result"; tool_use_id: string; content: string };

/** What became of the model's call to `propose_memory`. */
export interface Dispatched {
  /** The message, item or block that answers the call. */
  result: Result;
  /** For the host alone. Null if the call did not fit the tool's schema. */
  decision: Schemas["Proposed"] | null;
}

export interface ToolFunction {
  name: string;
  description: string;
  strict: boolean;
  parameters: { type: "object"; properties: Record<string, unknown> };
}

/** The tool in the form of each API. */
export interface ToolDefinitions {
  openai: { type: "function"; function: ToolFunction };
  openai_responses: { type: "function" } & ToolFunction;
  anthropic: Omit<ToolFunction, "parameters"> & { input_schema: ToolFunction["parameters"] };
}

interface AnyCall {
  type?: string;
  id: string;
  call_id: string;
  name?: string;
  input?: unknown;
  arguments?: unknown;
  function?: { name?: string; arguments?: unknown };
}

interface Call {
  given: unknown;
  result: (reply: string) => Result;
}

/** Null for a call to another tool, and for a block or an item that is no call. */
export function readCall(anything: object): Call | null {
  const call = anything as AnyCall;
  if (call.function?.name === NAME) {
    return {
      given: call.function.arguments,
      result: (content) => ({ role: "tool", tool_call_id: call.id, content }),
    };
  }
  if (call.name === NAME && call.type === "function_call") {
    return {
      given: call.arguments,
      result: (output) => ({ type: "function_call_output", call_id: call.call_id, output }),
    };
  }
  if (call.name === NAME && call.type === "tool_use") {
    return {
      given: call.input,
      result: (content) => ({ type: "tool_result", tool_use_id: call.id, content }),
    };
  }
  return null;
}

/** The model's arguments, unless they are not an object of the schema's fields. */
export function readArguments(given: unknown, tool: ToolFunction): Schemas["Proposal"] | null {
  try {
    const parsed = (typeof given === "string" ? JSON.parse(given) : given) as Schemas["Proposal"];
    const known = (field: string) => Object.hasOwn(tool.parameters.properties, field);
    return Object.keys(parsed).every(known) ? parsed : null;
  } catch {
    return null;
  }
}
