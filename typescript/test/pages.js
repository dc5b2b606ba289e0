import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { env, execPath } from "node:process";

/** Runs the JavaScript of a page under docs/, after `given`, and returns what it printed. */
export function runPage(name, server, given = "") {
  const page = readFileSync(join(import.meta.dirname, "../../docs", name), "utf8");
  const blocks = [...page.matchAll(/^```js\n(.*?)^```/gms)].map((block) => block[1]);
  return execFileSync(execPath, ["--input-type=module"], {
    input: [given, ...blocks].join("\n"),
    encoding: "utf8",
    env: { ...env, MEMVOUCH_URL: server.url, MEMVOUCH_TOKEN: server.tokens.host },
  });
}
