import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

writeFileSync("package.json", JSON.stringify({ name: "shop", scripts: { test: "node --test cart.test.mjs" } }));
writeFileSync(
  "cart.test.mjs",
  `import assert from "node:assert/strict";
import test from "node:test";
for (let n = 0; n < 800; n++) test(\`adds item \${n}\`, () => {});
test("rounds totals", () => assert.equal(Math.floor(19.99), 20));
`,
);

const client = new Client({ name: "typescript-check", version: "1" });
await client.connect(new StdioClientTransport({ command: process.argv[2], args: ["serve"], env: process.env }));
const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;

const names = (await client.listTools()).tools.map((tool) => tool.name);
for (const name of ["execute", "batch_execute", "job", "search", "read", "index", "stats"]) {
  assert.ok(names.includes(name), name);
}
const reply = await call("execute", { command: "npm test" });
for (const fact of ["1 failed, 800 passed", "rounds totals", "cart.test.mjs:4", "19 !== 20", "[exit 1 · "]) {
  assert.ok(reply.includes(fact), `${fact} is not in:\n${reply}`);
}
assert.ok(reply.length < 600, reply);
assert.match(await call("search", { query: "adds item 417" }), /adds item 417/);
assert.match(await call("read", { id: "r1", lines: "1-5" }), /lines 1-5 of/);
assert.match(await call("stats", {}), /net saved: \d+/);
await client.close();
console.log(`the TypeScript client drove the server:\n${reply}`);
