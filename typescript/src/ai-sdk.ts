/** Memvouch for the Vercel AI SDK, version 6. */

import { AsyncLocalStorage } from "node:async_hooks";

import { jsonSchema, type LanguageModelMiddleware, type ToolSet, wrapLanguageModel } from "ai";

import { Chat, type Listener, type Scope } from "./chat.js";
import { unmarked, untrusted } from "./messages.js";
import type { Memvouch } from "./store.js";
import { NAME, REFUSED } from "./tool.js";

export type { MemvouchEvent } from "./chat.js";

type Model = ReturnType<typeof wrapLanguageModel>;
type Params = Parameters<Model["doGenerate"]>[0];
type Message = Params["prompt"][number];
type Content = Awaited<ReturnType<Model["doGenerate"]>>["content"][number];
type Stream = Awaited<ReturnType<Model["doStream"]>>["stream"];
type StreamPart = Stream extends ReadableStream<infer Part> ? Part : never;

export type MemoryOptions<Tools extends ToolSet> = Scope & {
  model: Parameters<typeof wrapLanguageModel>[0]["model"];
  /** Your own tools. An agent that one of them runs is known not to be the user. */
  tools?: Tools;
  /** The most tokens of context; 1,000 by default. */
  budget?: number;
  /** Whether the context also holds the agent's notes, which taint. */
  notes?: boolean;
  onEvent?: Listener;
};

const inTool = new AsyncLocalStorage<true>();

/**
 * The `model` and `tools` for one user's chat: spread them into `generateText`, `streamText` or
 * an agent's settings. The other options are those of `Memvouch.session`.
 */
export function withMemory<Tools extends ToolSet = ToolSet>(
  store: Memvouch,
  { model, tools, budget, notes, onEvent, ...scope }: MemoryOptions<Tools>,
): { model: Model; tools: Tools } {
  const chat = new Chat(store, scope, onEvent);
  const observedCalls = new Set<string>();

  async function inform(params: Params) {
    const log = params.prompt.map(labelled);
    await chat.observe(log);
    const turns = params.prompt.map(typedIn).filter(Boolean);
    const reading = { budget, notes, recent: inTool.getStore() ? 0 : turns.length };
    const block = await chat.attempt((session) => session.context(turns.at(-1), reading));
    const tool = await chat.attempt(() => store.toolDefinition("anthropic"));
    const informed: Params = {
      ...params,
      prompt: withSystem(unmarked(params.prompt), block?.prompt),
      tools: params.tools?.flatMap((given) => {
        if (given.type !== "function" || given.name !== NAME) return [given];
        const inputSchema = tool?.input_schema as typeof given.inputSchema;
        return tool ? [{ ...given, description: tool.description, inputSchema }] : [];
      }),
    };
    const conclude = async (content: Content[]) => {
      await chat.observeMore([...log, { role: "assistant", content: content.map(replied) }]);
      for (const part of content) if (isProposal(part)) observedCalls.add(part.toolCallId);
    };
    return { informed, conclude };
  }

  const middleware: LanguageModelMiddleware = {
    specificationVersion: "v3",
    async wrapGenerate({ model, params }) {
      const { informed, conclude } = await inform(params);
      const result = await model.doGenerate(informed);
      await conclude(result.content);
      return result;
    },
    async wrapStream({ model, params }) {
      const { informed, conclude } = await inform(params);
      const result = await model.doStream(informed);
      return { ...result, stream: result.stream.pipeThrough(watching(conclude)) };
    },
  };

  // The server has the schema, so `inform` fills it in.
  const propose: ToolSet[string] = {
    inputSchema: jsonSchema({ type: "object" }),
    async execute(input: unknown, { toolCallId: id }: { toolCallId: string }) {
      if (!observedCalls.delete(id)) chat.hasMissed = true;
      const call = { type: "tool_use", id, name: NAME, input };
      const decision = (await chat.attempt((session) => session.dispatch(call)))?.decision;
      if (decision) chat.announce(decision);
      return decision?.reply ?? REFUSED;
    },
  };
  const own = Object.entries(tools ?? {}).map(([name, tool]) => [name, enclosed(tool)]);
  return {
    model: wrapLanguageModel({ model, middleware }),
    tools: { ...Object.fromEntries(own), [NAME]: propose } as Tools,
  };
}

function labelled(message: Message): object {
  if (message.role === "system") return message;
  const sent = { ...message, content: message.content.map(withoutData) };
  return message.role === "user" && inTool.getStore() ? untrusted(sent, "agent") : sent;
}

/** A file taints whatever it holds, so its bytes are not sent. */
function withoutData(part: object): object {
  const { type, data, ...about } = part as { type?: string; data?: unknown };
  if (type !== "file") return part;
  return { ...about, type, url: data instanceof URL ? data.href : undefined };
}

/** A part of a reply, as it will stand in the next prompt. */
function replied(part: Content): object {
  if (part.type === "source" && part.sourceType === "url") return { ...part, type: "source-url" };
  return withoutData(part);
}

function typedIn(message: Message): string {
  if (message.role !== "user" || message.providerOptions?.memvouch) return "";
  const own = message.content.filter((part) => !part.providerOptions?.memvouch);
  return own.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** Some providers take system messages only at the start. */
function withSystem(prompt: Message[], content?: string): Message[] {
  const first = prompt.findIndex((message) => message.role !== "system");
  return content ? prompt.toSpliced(first, 0, { role: "system", content }) : prompt;
}

function isProposal(part: Content | StreamPart): part is Content & { type: "tool-call" } {
  return part.type === "tool-call" && part.toolName === NAME;
}

/** A tool may run as soon as its call is streamed, so all before that is observed first. */
function watching(conclude: (content: Content[]) => Promise<void>) {
  const content: Content[] = [];
  const texts = new Map<string, string>();
  return new TransformStream<StreamPart, StreamPart>({
    async transform(part, out) {
      if (part.type === "text-delta") texts.set(part.id, (texts.get(part.id) ?? "") + part.delta);
      if (part.type === "text-end") {
        content.push({ type: "text", text: texts.get(part.id) ?? "" });
        texts.delete(part.id);
      }
      if (["tool-call", "tool-result", "source", "file"].includes(part.type)) {
        content.push(part as Content);
      }
      if (part.type === "tool-call" || part.type === "finish") await conclude(content);
      out.enqueue(part);
    },
  });
}

/** The tool, with all that it does marked as being inside one. */
function enclosed(tool: ToolSet[string]): ToolSet[string] {
  const execute = tool.execute as ((...given: unknown[]) => unknown) | undefined;
  if (!execute) return tool;
  const run = (...given: unknown[]) => {
    const result = inTool.run(true, () => execute.apply(tool, given));
    if (!(Symbol.asyncIterator in Object(result))) return result;
    // A generator runs in the context of whoever asks it for more.
    const steps = (result as AsyncIterable<unknown>)[Symbol.asyncIterator]();
    const next = () => inTool.run(true, () => steps.next());
    return { [Symbol.asyncIterator]: () => ({ next, return: steps.return?.bind(steps) }) };
  };
  return { ...tool, execute: run };
}
