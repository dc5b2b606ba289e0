import type { Channel } from "./types.js";

type UntrustedChannel = Exclude<Channel, "typed" | "system" | "assistant">;

interface Marked {
  memvouch: { channel: UntrustedChannel; name?: string };
}

const NESTED = ["messages", "input", "system", "instructions", "content", "contents", "parts"];

/**
 * Marks a content block or a whole message as an outsider's words. A string becomes a block.
 * Unmarked, text in a user message counts as typed by the user, and may become a memory.
 */
export function untrusted<const T extends string | object>(
  part: T,
  channel?: UntrustedChannel,
  name?: string,
): (T extends string ? { type: "text"; text: string } : T) & Marked;
export function untrusted(
  part: string | object,
  channel: UntrustedChannel = "unknown",
  name?: string,
): Marked {
  const block = typeof part === "string" ? { type: "text", text: part } : part;
  const memvouch = { channel, ...(name === undefined ? {} : { name }) };
  // The AI SDK drops the fields that it does not know, and passes these on.
  const { providerOptions } = block as { providerOptions?: object };
  return { ...block, memvouch, providerOptions: { ...providerOptions, memvouch } } as Marked;
}

/** A copy of a message list or request body without its marks, for the model's provider. */
export function unmarked<T>(messages: T): T {
  if (Array.isArray(messages)) return messages.map(unmarked) as T;
  if (typeof messages !== "object" || messages === null) return messages;
  // A tool call's `input` is the model's own object, in which any key may be data.
  const nested = ["providerOptions", ...("type" in messages ? ["content"] : NESTED)];
  const kept = Object.entries<unknown>(messages as Record<string, unknown>)
    .filter(([key]) => key !== "memvouch")
    .map(([key, value]) => [key, nested.includes(key) ? unmarked(value) : value] as const)
    .filter(([key, value]) => key !== "providerOptions" || Object.keys(value ?? {}).length > 0);
  return Object.fromEntries(kept) as T;
}
