import createClient, { type Client } from "openapi-fetch";

import { MemvouchError } from "./errors.js";
import type { paths } from "./schema.js";
import type { Schemas } from "./types.js";

export type Api = Client<paths>;

export interface Options {
  /** How long one attempt may take; a minute by default. */
  timeoutMs?: number;
  /** Sends a request, in place of the global `fetch`. */
  fetch?: (request: Request) => Promise<Response>;
}

const RETRIES = 3;
const RETRIED_STATUSES = [429, 502, 503, 504];
const FIRST_PAUSE_MS = 250;
const PAUSE_MS_MAX = 60_000;

export function connect(url: string, token: string, options: Options): Api {
  // An invalid header's own error would quote the token.
  if (typeof token !== "string" || !/^[!-~]+$/.test(token.trim())) {
    throw new MemvouchError("invalid_input", "a token is one word of ASCII characters");
  }
  return createClient<paths>({
    baseUrl: url,
    headers: { Authorization: `Bearer ${token.trim()}` },
    redirect: "manual",
    querySerializer: query,
    fetch: (request) => send(request, options),
  });
}

/** The body of a reply. Every failure has been thrown by now. */
export async function data<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}

/** The usual serializer throws on half a surrogate pair. This one writes U+FFFD. */
function query(parameters: unknown): string {
  const pairs = Object.entries(parameters as Record<string, unknown>).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => [name, typeof item === "string" ? item : JSON.stringify(item)]),
  );
  return new URLSearchParams(pairs).toString();
}

async function send(request: Request, options: Options): Promise<Response> {
  // With this key, a write that is sent again is not carried out again.
  if (request.method === "POST") request.headers.set("Idempotency-Key", crypto.randomUUID());
  for (let retry = 0; ; retry++) {
    const answer = await attempt(request, options);
    if (answer instanceof MemvouchError) {
      if (retry === RETRIES) throw answer;
      await pause(retry, null);
    } else if (answer.ok) {
      return answer;
    } else {
      const error = await failure(answer);
      if (retry === RETRIES || !RETRIED_STATUSES.includes(answer.status)) throw error;
      await pause(retry, answer.headers.get("Retry-After"));
    }
  }
}

async function attempt(request: Request, options: Options): Promise<Response | MemvouchError> {
  const { timeoutMs = 60_000, fetch = globalThis.fetch } = options;
  const signal = AbortSignal.any([request.signal, AbortSignal.timeout(timeoutMs)]);
  try {
    return await fetch(new Request(request.clone(), { signal }));
  } catch (cause) {
    request.signal.throwIfAborted();
    return new MemvouchError("unavailable", "the server did not answer", { cause });
  }
}

async function failure(response: Response): Promise<MemvouchError> {
  const body = (await response.json().catch(() => null)) as Partial<Schemas["Error"]> | null;
  if (body?.error?.code) return new MemvouchError(body.error.code, body.error.message);
  const message = `the answer, with status ${String(response.status)}, is not from a Memvouch server`;
  return new MemvouchError("unavailable", message);
}

function pause(retry: number, retryAfter: string | null): Promise<void> {
  const milliseconds = Number(retryAfter) * 1000 || FIRST_PAUSE_MS * 2 ** retry;
  return new Promise((resolve) => setTimeout(resolve, Math.min(milliseconds, PAUSE_MS_MAX)));
}
