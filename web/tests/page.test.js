// The page as a visitor uses it. Needs web/dist, Chromium, and the native program to compare with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PROGRAM, ROOT, openPage } from "./browser.js";

const { page, requests, close } = await openPage();
const folder = mkdtempSync(join(tmpdir(), "page-"));
after(() => close().finally(() => rmSync(folder, { recursive: true })));

const native = (...flags) =>
  execFileSync(PROGRAM, ["--scene", join(folder, "scene"), ...flags], {
    encoding: "utf8",
  });
const volumeIn = (text) => Number(/volume ([\d.]+)/.exec(text)[1]);
const nativeVolume = (...flags) => volumeIn(native("run", join(ROOT, "server/examples/bearing-block.py"), ...flags));
const reports = (text) => page.locator("#report", { hasText: text }).waitFor();

async function run(script) {
  await page.locator(".cm-content").fill(script);
  await page.click("#run");
}

async function download(format) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(`#${format}`)]);
  await file.saveAs(join(folder, file.suggestedFilename()));
  return join(folder, file.suggestedFilename());
}

test("an example is built and shown, and a click names a face", async () => {
  await reports(`volume ${nativeVolume()} `);
  await page.locator("#view[data-backend]").click({ position: { x: 450.5, y: 380 } });
  await page.locator("#view[aria-label^='block, ']").waitFor();
});

test("a slider changes the volume, and the downloads have the native build's", async () => {
  const volume = nativeVolume("--set", "bore=12");
  await page.locator("input[type=range][name=bore]").fill("12");
  await reports(`volume ${volume} `);
  for (const [format, tolerance] of [
    ["step", 1e-7],
    ["stl", 5e-3],
  ]) {
    const answer = native(
      "call",
      "import_file",
      JSON.stringify({ inputPath: await download(format), idPrefix: format }),
    );
    assert.ok(Math.abs(JSON.parse(answer).facts.volume / volume - 1) < tolerance, answer);
  }
});

test("a dropped file is opened", async () => {
  for (const name of ["pièce.step", "<b>.brep"]) {
    const volume = nativeVolume("-o", join(folder, name));
    const make = ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    };
    const dataTransfer = await page.evaluateHandle(make, [name, readFileSync(join(folder, name), "utf8")]);
    await page.dispatchEvent("#view", "drop", { dataTransfer });
    await reports(`${name}: solids 1`);
    assert.equal(volumeIn(await page.textContent("#report")), volume);
  }
});

test("a choice, a boolean and a string each get a control", async () => {
  await run("part = Shape.box(param('size', 1, choices=[1, 5]), 1 + param('wide', False), len(param('word', 'abc')))");
  await reports("volume 3 ");
  await page.selectOption("select[name=size]", "5");
  await reports("volume 15 ");
  await page.check("input[name=wide]");
  await reports("volume 30 ");
  await page.fill("input[name=word]", "<b>hello");
  await page.press("input[name=word]", "Enter");
  await reports("volume 80 ");
});

test("a broken script shows its line", async () => {
  await run("a = 1\nb = 2\npart = Shape.bax(1, 2, 3)\nc = 3");
  await reports("Line 3");
  assert.match(await page.locator(".cm-line:has(.cm-lintRange-error)").textContent(), /Shape\.bax/);
});

test("an endless script is stopped, and the next one runs", async () => {
  await run("for i in range(1000000000):\n    Shape.box(9, 9, 9) - Shape.sphere(5)");
  await page.click("#stop");
  await reports("Stopped");
  await run("ctx = ScriptContext()\nctx.add(Shape.box(1, 2, 3))\nctx.emit()");
  await reports("volume 6 ");
});

test("it is small, and fetches only its own files", () => {
  assert.ok(gzipSync(readFileSync(join(ROOT, "web/dist/occtmcp_bg.wasm"))).length < 5e6);
  assert.deepEqual(
    requests.filter((url) => !url.includes(page.url())),
    [],
  );
});
