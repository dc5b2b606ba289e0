import { randomUUID } from "node:crypto";

import { convertArrayToReadableStream, MockLanguageModelV3 } from "ai/test";

const usage = { inputTokens: { total: 0 }, outputTokens: { total: 0 } };

/** A model that gives these replies in turn, each a list of parts, and then says "Done." */
export function scripted(...replies) {
  const next = () => {
    const content = replies.shift() ?? [{ type: "text", text: "Done." }];
    const unified = content.at(-1).type === "tool-call" ? "tool-calls" : "stop";
    return { content, finishReason: { unified }, usage, warnings: [] };
  };
  return new MockLanguageModelV3({
    doGenerate: async () => next(),
    doStream: async () => {
      const { content, ...end } = next();
      const parts = [...content.flatMap(streamed), { type: "finish", ...end }];
      return { stream: convertArrayToReadableStream(parts) };
    },
  });
}

export function calling(toolName, input = {}) {
  return { type: "tool-call", toolCallId: randomUUID(), toolName, input: JSON.stringify(input) };
}

export function shownTo(model) {
  return [...model.doGenerateCalls, ...model.doStreamCalls];
}

function streamed(part) {
  if (part.type !== "text") return [part];
  const deltas = [...part.text].map((delta) => ({ type: "text-delta", id: "t", delta }));
  return [{ type: "text-start", id: "t" }, ...deltas, { type: "text-end", id: "t" }];
}
