// The page loses no work, agrees with itself, and can be used by keyboard and on a phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, beforeEach, test } from "node:test";
import { openPage } from "./browser.js";

const { page, close } = await openPage({ hasTouch: true });
after(close);

const BRICK = "part = Shape.box(param('long', 10, min=2, max=40), param('wide', 2.0), 1)";
const reports = (text) => page.locator("#report", { hasText: text }).waitFor();
const script = () => page.locator(".cm-content").innerText();
const number = (name) => page.locator(`input[type=number][name=${name}]`);
const slider = (name) => page.locator(`input[type=range][name=${name}]`);
const shows = (start) => page.locator(`#view[aria-label^='${start}']`).waitFor();

async function run(code) {
  await page.locator(".cm-content").fill(code);
  await page.click("#run");
}

async function type(name, value) {
  await number(name).fill(value);
  await number(name).press("Enter");
}

async function download(id) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(`#${id}`)]);
  return { name: file.suggestedFilename(), buffer: readFileSync(await file.path()), mimeType: "text/plain" };
}

/** Picks what is in the middle of the view until it is what is wanted: the view paints in its own time. */
async function picksInTheMiddle(start) {
  const timer = setInterval(() => page.press("#view", "Escape").then(() => page.press("#view", "Enter")), 700);
  await shows(start).finally(() => clearInterval(timer));
}

beforeEach(async () => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await reports(/./);
  await run("part = Shape.box(7, 1, 1)");
  await reports("volume 7 ");
  await run(BRICK);
  await reports("volume 20 ");
});

test("a script and its values outlast a reload, going back and an example", async () => {
  await type("long", "12");
  await reports("volume 24 ");
  await page.reload();
  await reports("volume 24 ");
  await page.goto("about:blank");
  await page.goBack();
  await reports("volume 24 ");
  const own = await page.inputValue("#examples");
  await page.selectOption("#examples", "Bracket");
  assert.equal(await slider("pairs").getAttribute("step"), "1");
  await page.selectOption("#examples", own);
  await reports("volume 24 ");
  assert.equal(await script(), BRICK);
});

test("a script is saved, opened and shared", async () => {
  const saved = await download("save");
  assert.equal(String(saved.buffer), BRICK);
  const buffer = Buffer.from("\ufeff# é\r\npart = Shape.box(3, 3, 3)\r\n");
  await page.setInputFiles("#file", { ...saved, name: "<b>Würfel.PY", buffer });
  await reports("volume 27 ");
  await page.click("#share");
  await page.locator("#link").waitFor();
  const [link, other] = [await page.inputValue("#link"), await page.context().browser().newPage()];
  await other.goto(link);
  await other.locator("#report", { hasText: "volume 27 " }).waitFor();
  assert.equal(await other.inputValue("#examples"), "<b>Würfel");
  await other.goto(link.slice(0, -12));
  await other.locator("#report", { hasText: "cut short" }).waitFor();
  await other.close();
});

test("a typed value holds through Run, and is in a download at once", async () => {
  await number("long").fill("30");
  await page.click("#run");
  await reports("volume 60 ");
  await number("wide").fill("5");
  await page.setInputFiles("#file", await download("step"));
  await reports("model.step: solids 1, faces 6, volume 150 ");
});

test("a slider runs the script on screen", async () => {
  await page.locator(".cm-content").fill(BRICK.replace(", 1)", ", 3)"));
  await slider("long").fill("11");
  await reports("volume 66 ");
  await page.locator(".cm-content").fill(`${BRICK} +`);
  await slider("long").fill("15");
  await reports("Line 1");
  assert.equal(await slider("long").inputValue(), "11");
});

test("after a refused or an empty value, all agree", async () => {
  for (const [typed, message] of [
    ["99", "at most 40"],
    ["", "needs a number"],
  ]) {
    await type("long", typed);
    await reports(message);
    assert.deepEqual([await number("long").inputValue(), await slider("long").inputValue()], ["10", "10"]);
  }
  await slider("wide").fill("3");
  await reports("volume 30 ");
});

test("a new model is fitted and uncut", async () => {
  await page.press("#view", "z");
  await run("part = Shape.sphere(2, center=(900, 0, 500))");
  await reports("volume 33.5");
  await page.setInputFiles("#file", await download("step"));
  await reports("model.step: solids 1");
  await picksInTheMiddle("imported, face");
});

test("a script starts from the opened file each time", async () => {
  await page.setInputFiles("#file", await download("step"));
  await reports('body("imported")');
  for (const [factor, volume] of [
    [2, 160],
    [3, 540],
  ]) {
    await run(`ctx = ScriptContext()\nctx.add(ctx.body("imported").scaled(${factor}))\nctx.emit()`);
    await reports(`volume ${volume} `);
  }
});

test("a mesh is offered a solid, and a part its drawing", async () => {
  await run("part = Shape.box(20, 20, 5) - Shape.cylinder(4, 9, at=(0, 0, -4))");
  await reports("volume 1748.67");
  await page.setInputFiles("#file", await download("stl"));
  await reports("model.stl");
  await page.click("#step");
  await reports("Fit a solid");
  await page.click("#fit");
  await reports("faces 7, volume 1748.67");
  assert.match(String((await download("step")).buffer), /CYLINDRICAL_SURFACE/);
  assert.match(String((await download("pdf")).buffer), /^%PDF/);
});

test("an unmet requirement stands out, and an error has no inner path", async () => {
  await run(`${BRICK}\nrequire(part.volume < 10, "light enough")`);
  await page.locator("#unmet", { hasText: "light enough" }).waitFor();
  await page.setInputFiles("#file", { name: "bad.step", mimeType: "text/plain", buffer: Buffer.from("no") });
  await reports("bad.step");
  assert.doesNotMatch(await page.textContent("#report"), /\/(files|scene)/);
});

test("Tab reaches the view, whose keys are shown and work", async () => {
  await page.setInputFiles("#file", {
    name: "cube.py",
    mimeType: "text/plain",
    buffer: Buffer.from("part = Shape.box(9, 9, 9)"),
  });
  await reports("volume 729 ");
  await page.focus("#examples");
  for (let count = 0; count < 20 && !(await page.isVisible("#view-keys")); count++) await page.keyboard.press("Tab");
  assert.ok(await page.isVisible("#view-keys"));
  assert.equal(await script(), "part = Shape.box(9, 9, 9)");
  await page.keyboard.press("1");
  await picksInTheMiddle("part, face 2");
  for (let count = 0; count < 12; count++) await page.keyboard.press("ArrowDown");
  await picksInTheMiddle("part, face 5");
});

test("on a phone two fingers zoom and pan, and every control can be reached", async () => {
  for (const [width, height] of [
    [667, 375],
    [360, 640],
  ]) {
    await page.setViewportSize({ width, height });
    for (const control of await page.locator("header > :visible, header button:visible, #parameters input").all()) {
      await control.scrollIntoViewIfNeeded();
      const box = await control.boundingBox();
      assert.ok(box.x >= 0 && box.x + box.width <= width && box.y >= -1 && box.y + box.height <= height + 1);
    }
    assert.ok((await page.locator("#parameters").boundingBox()).height > 50);
  }
  await page.setInputFiles("#file", {
    name: "two.py",
    mimeType: "text/plain",
    buffer: Buffer.from("part = Shape.box(9, 9, 9) - Shape.cylinder(1, 9, at=(0, -5, 0), direction=(0, 1, 0))"),
  });
  await reports("volume 7");
  await page.press("#view", "1");
  await page.locator("#view").scrollIntoViewIfNeeded();
  await picksInTheMiddle("part, face 7");
  const [box, session] = [await page.locator("#view").boundingBox(), await page.context().newCDPSession(page)];
  const touch = (kind, ...xs) => {
    const touchPoints = xs.map((x, id) => ({ id, x: box.x + box.width / 2 + x, y: box.y + box.height / 2 }));
    return session.send("Input.dispatchTouchEvent", { type: kind, touchPoints });
  };
  // Three times as large, the bore is still in the middle after a pan that would have left it.
  for (const [from, to, wanted] of [
    [[-40, 40], [-60, 180], "part, face 7"],
    [[-20, 20], [70, 110], "part, face 2"],
  ]) {
    await touch("touchStart", ...from);
    await touch("touchMove", ...to);
    await touch("touchEnd");
    await page.press("#view", "Escape");
    await shows("The model");
    await picksInTheMiddle(wanted);
  }
});
