// Drives the server with the official TypeScript client.
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";

import { Client, type ElicitResult } from "@modelcontextprotocol/client";

import { Home, call } from "./home.js";

const text = "The user lives in Lisbon.";
const yes: ElicitResult = { action: "accept", content: { remember: true } };

for (const transport of ["overStdio", "overHttp"] as const) {
  for (const mode of ["legacy", { pin: "2026-07-28" }] as const) {
    const where = `${transport}, ${JSON.stringify(mode)}`;

    const connect = async (t: TestContext, answer?: ElicitResult) => {
      const [home, questions] = [new Home(t), [] as string[]];
      const capabilities = answer ? { elicitation: { form: {} } } : {};
      const options = { capabilities, versionNegotiation: { mode } };
      const client = new Client({ name: "test", version: "1" }, options);
      if (answer) {
        client.setRequestHandler("elicitation/create", ({ params }) => {
          questions.push(params.message);
          return answer;
        });
      }
      await home[transport](client);
      return { home, client, questions };
    };

    test(`twenty parallel calls, each accepted, lose nothing (${where})`, async (t) => {
      const { home, client, questions } = await connect(t, yes);
      const texts = Array.from({ length: 20 }, (_, number) => `The user owns locker ${number}.`);
      await Promise.all(texts.map((text) => call(client, "propose_memory", { text })));
      assert(texts.every((text) => questions.some((question) => question.includes(text))));
      const verified = texts.map((text) => `verified: ${text}`);
      assert.deepEqual(home.stored("active").sort(), verified.sort());
      assert.match(await call(client, "recall", { query: "locker 7", limit: 1 }), /locker 7\./);
    });

    for (const answer of [{ action: "decline" } as const, undefined]) {
      test(`${answer ? "declined" : "unasked"}, it stays pending (${where})`, async (t) => {
        const { home, client, questions } = await connect(t, answer);
        assert.equal((await client.listTools()).tools.length, 4);
        assert.match(await call(client, "propose_memory", { text }), /Not saved yet/);
        assert.equal(questions.length, answer ? 1 : 0);
        assert.deepEqual(home.stored("pending"), [`untrusted: ${text}`]);
        assert.deepEqual(home.stored("active"), []);
      });
    }
  }
}
