// The viewer in a chat: the native server behind the official client, and its page behind the official host library.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { PROGRAM, serve } from "./browser.js";

// What the specification has a host enforce on a page that declares no domains.
const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
const SCRIPT = `
tall = param("tall", 20, min=10, max=40)
require(tall < 35, "low enough")
ctx = ScriptContext()
ctx.add(Shape.box(20, 20, tall).named("block") - Shape.cylinder(3, 50, at=(0, 0, -25)), id="block", name="<b>Block")
ctx.add(Shape.cylinder(2.9, 8, at=(0, 0, -4)).named("pin"), id="pin", color=(0.1, 0.8, 0.1))
ctx.emit()`;

const folder = mkdtempSync(join(tmpdir(), "chat-"));
async function connect(capabilities, ...flags) {
  const made = new Client({ name: "test", version: "1" }, { capabilities });
  await made.connect(new StdioClientTransport({ command: PROGRAM, args: ["--scene", folder, "--no-gpu", ...flags] }));
  return made;
}

const APPS = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } };
const client = await connect(APPS);
const call = async (name, given = {}) => (await client.callTool({ name, arguments: given })).structuredContent;
const { tools } = await client.listTools();
const uri = tools.find(({ name }) => name === "render_preview")["_meta"].ui.resourceUri;
const [resource] = (await client.readResource({ uri })).contents;
const host = buildSync({ entryPoints: [join(import.meta.dirname, "chat-host.js")], bundle: true, write: false });
const { page, requests, close } = await serve(async (name) =>
  name === "viewer"
    ? [resource.text, { "content-type": "text/html", "content-security-policy": POLICY }]
    : ["<!doctype html><link rel=icon href=data:,><body>", { "content-type": "text/html" }],
);
after(() => Promise.all([close(), client.close()]).finally(() => rmSync(folder, { recursive: true })));

const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
await page.exposeFunction("callTool", (given) => client.callTool(given));
await page.addScriptTag({ content: host.outputFiles[0].text });
await call("execute_script", { code: SCRIPT });
const picture = await client.callTool({ name: "render_preview", arguments: {} });
await page.evaluate((result) => globalThis.openApp({}, result), picture);
const app = page.frameLocator("iframe");
const view = app.locator("#view[data-bodies='2']");
const reports = (text) => app.locator("#report", { hasText: text }).waitFor();
const told = (text) => page.waitForFunction((wanted) => globalThis.told.at(-1)?.includes(wanted), text);
const painted = () =>
  view.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Clicks so many of the view's heights to the right of its middle, and below it. */
async function click(x, y) {
  await painted();
  const { width, height } = await view.boundingBox();
  await view.click({ position: { x: width / 2 + x * height, y: height / 2 + y * height } });
}

/** How many pixels have the pin's green. */
async function green() {
  await painted();
  return view.evaluate((canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, at) => at % 4 === 1 && value > 60 && value > 3 * data[at - 1]).length;
  });
}

test("only a client with the extension is offered the viewer, whose calls no model sees", async () => {
  assert.ok(uri.startsWith("ui://") && resource.mimeType === "text/html;profile=mcp-app" && resource.text.length < 1e6);
  assert.equal(picture.content[1].type, "image");
  const [plain, core] = [await connect({}), await connect(APPS, "--tools", "core")];
  const [usual, few] = [(await plain.listTools()).tools, (await core.listTools()).tools];
  assert.deepEqual((await plain.listResources()).resources, []);
  await Promise.all([plain.close(), core.close()]);
  assert.ok(usual.every((tool) => !tool["_meta"]));
  const added = tools.filter(({ name }) => usual.every((tool) => tool.name !== name));
  assert.ok(added.length > 0 && added.every((tool) => tool["_meta"].ui.visibility.join() === "app"));
  assert.deepEqual(few.find(({ name }) => name === "set_parameters")["_meta"].ui.visibility, ["app"]);
});

test("cutting and exploding show the pin", async () => {
  assert.equal(await green(), 0);
  await app.locator("#cut").selectOption("-1,1");
  assert.ok((await green()) > 1000);
  if (process.env.PICTURE) await page.locator("iframe").screenshot({ path: process.env.PICTURE });
  await app.locator("#cut").selectOption("");
  await app.locator("#explode").fill("1.5");
  while ((await green()) < 500);
  await app.locator("#explode").fill("0");
});

test("two faces are measured, and dragging turns the part", async () => {
  await app.locator("#measure").check();
  await click(0.15, 0.1);
  await told("block/+x");
  await click(-0.15, 0.1);
  await reports("Angle 90°");
  await click(0.15, 0.1);
  const { x, y } = await view.boundingBox();
  const drag = async (from, to) => {
    await page.mouse.move(x + from, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + to, y + 20, { steps: 4 });
    await page.mouse.up();
  };
  await drag(100, 493);
  await click(0.15, 0.1);
  await reports("Distance 20 mm");
  await drag(493, 100);
  await app.locator("#measure").uncheck();
});

test("a clicked edge reaches the model, which can round it", async () => {
  await click(0, 0.15);
  await told("block/+x|block/-y");
  const [{ selectionId }] = (await call("get_selection")).selections;
  await told(selectionId);
  const { facts } = await call("apply_feature", {
    bodyId: "block",
    feature: { kind: "fillet", radius: 2, selectionId },
  });
  assert.ok(Math.abs(facts.change.volume + 20 * (4 - Math.PI)) < 1e-6, JSON.stringify(facts));
  assert.equal((await call("get_selection")).state, "noHost");
});

test("a parameter is dragged, and a refused value is taken back", async () => {
  await app.locator("input[type=range][name=tall]").fill("38");
  await reports("Not met: low enough");
  await told("tall = 38");
  const { volume } = await call("compute_metrics", { bodyId: "block" });
  assert.ok(Math.abs(volume - 38 * (396 - 8 * Math.PI)) < 1e-6);
  await app.locator("input[type=number][name=tall]").fill("99");
  await app.locator("input[type=number][name=tall]").press("Enter");
  await reports("at most 40");
  assert.equal(await app.locator("input[type=number][name=tall]").inputValue(), "38");
});

test("it follows the host's theme, fetches nothing, and closes", async () => {
  const variables = { "--color-text-primary": "rgb(1, 2, 3)" };
  await page.evaluate((styles) => globalThis.bridge.setHostContext({ theme: "dark", styles }), { variables });
  await painted();
  const colors = await app
    .locator("body")
    .evaluate((body) => [getComputedStyle(body).backgroundColor, getComputedStyle(body).color]);
  assert.deepEqual(colors, ["rgb(30, 31, 35)", "rgb(1, 2, 3)"]);
  await page.evaluate(() => globalThis.bridge.teardownResource({}));
  assert.deepEqual([complaints, requests.length], [[], 2]);
});
