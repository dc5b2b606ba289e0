import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";

import { type Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const MEMVOUCH = fileURLToPath(new URL("../../../target/debug/memvouch", import.meta.url));

/** A scratch home folder with one project, removed when its test ends. */
export class Home {
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), "memvouch-")));
  readonly project = this.repository("shop");
  readonly env: Record<string, string>;
  private readonly stops: (() => Promise<unknown>)[] = [];

  constructor(test: TestContext) {
    const isSetting = (name: string) => /^(CLAUDE|XDG_|MEMVOUCH_(?!MODELS))/.test(name);
    const inherited = Object.entries(process.env).filter(([name]) => !isSetting(name));
    this.env = {
      ...(Object.fromEntries(inherited) as Record<string, string>),
      HOME: this.path,
      XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
    };
    test.after(async () => {
      for (const stop of this.stops.reverse()) await stop();
      rmSync(this.path, { recursive: true });
    });
  }

  repository(name: string) {
    mkdirSync(join(this.path, name, ".git"), { recursive: true });
    return join(this.path, name);
  }

  run(...args: string[]) {
    const options = { env: this.env, cwd: this.project, encoding: "utf8" } as const;
    return JSON.parse(execFileSync(MEMVOUCH, ["--json", ...args], options));
  }

  /** The stored records with this status, each as its trust and its text. */
  stored(status: string): string[] {
    const { memories, notes } = this.run("list", "--status", status);
    return [...memories, ...notes].map((record) => `${record.trust}: ${record.text}`);
  }

  async overStdio(client: Client, server = { command: MEMVOUCH, args: ["mcp"] }) {
    await client.connect(new StdioClientTransport({ ...server, env: this.env, cwd: this.project }));
    this.stops.push(() => client.close());
  }

  async overHttp(client: Client) {
    const { token } = this.run("token", "create", "--actor", "user", "--user", "default");
    const args = ["--json", "serve", "--listen", "127.0.0.1:0", "--log", "warn"];
    const server = spawn(MEMVOUCH, args, { env: this.env, stdio: ["ignore", "pipe", "inherit"] });
    this.stops.push(async () => server.kill() && once(server, "exit"));
    const [line] = await once(createInterface(server.stdout), "line");
    const requestInit = { headers: { Authorization: `Bearer ${token}` } };
    const url = new URL("/mcp", JSON.parse(line).url);
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
    this.stops.push(() => client.close());
  }
}

/** The text of a call that succeeds. */
export async function call(client: Client, name: string, args: Record<string, unknown>) {
  const { isError, content } = await client.callTool({ name, arguments: args });
  assert(!isError && content[0].type === "text", JSON.stringify(content));
  return content[0].text;
}
