// Builds and shows a part through the official TypeScript client. Usage: client.js SCRIPT COMMAND...

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [script, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
assert.ok((await client.listTools()).tools.length > 79);
const built = await client.callTool({ name: "execute_script", arguments: { code: readFileSync(script, "utf8") } });
assert.ok(built.structuredContent.bodies[0].facts.valid);
assert.equal((await client.callTool({ name: "render_preview", arguments: {} })).content[1].type, "image");
await client.close();
