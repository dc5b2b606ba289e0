import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";
import { createInterface } from "node:readline";

const COMMAND = env.MEMVOUCH_COMMAND ?? join(import.meta.dirname, "../../target/debug/memvouch");

/** Starts a real server on a new store. */
export async function serve() {
  const folder = mkdtempSync(join(tmpdir(), "memvouch-"));
  const flags = ["--store", folder, "--json"];
  const token = (actor) => {
    const request = ["token", "create", "--actor", actor, "--tenant", "acme"];
    return JSON.parse(execFileSync(COMMAND, [...flags, ...request])).token;
  };
  const tokens = { host: token("host"), reviewer: token("reviewer") };
  const server = spawn(COMMAND, [...flags, "serve", "--listen", "127.0.0.1:0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const stop = async () => {
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  };
  return { url: JSON.parse(line).url, tokens, stop };
}
