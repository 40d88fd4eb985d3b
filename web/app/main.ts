// The viewer in a chat: it follows the scene, and tells the server and the model what the person picks.

import { type Pair, listen } from "../page/gestures";
import { type Choice, type Parameter, Sliders } from "../page/sliders";
import { Body, type Chosen, type Listed, type Packed, type Vector, bounds, bytes } from "./bodies";
import { Camera } from "./camera";
import { type Context, call, connect, notify, request, tell } from "./host";
import { Painter } from "./painter";
import { type Staging, pick } from "./pick";

interface Selected {
  selections: { selectionId: string; description: string }[];
  measurement?: string;
  points: Vector[];
}

/** The meshes of this many bodies come in one call. */
const BATCH = 25;
/** The viewer's height in pixels, where the host leaves that to it. */
const HEIGHT = 480;
/** The scene is read again when the person comes back to the viewer after this many milliseconds. */
const FRESH = 2000;
const NOTHING: Selected = { selections: [], points: [] };

function element<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

function report(ok: boolean, text: string): void {
  Object.assign(element("report"), { textContent: text, className: ok ? "" : "failed" });
}

function fail(error: unknown): void {
  report(false, error instanceof Error ? error.message : String(error));
}

const [canvas, camera] = [element<HTMLCanvasElement>("view"), new Camera()];
const sliders = new Sliders(element("parameters"), { change, refuse: (message) => report(false, message) });
let [bodies, chosen, selected]: [Body[], Chosen[], Selected] = [[], [], NOTHING];
let [painter, only, context]: [Painter | undefined, unknown, Context] = [undefined, undefined, {}];
let [box, isSteered, isExploded, paintIsDue, lastRead] = [bounds([], 0), false, false, false, 0];
/** The values that the person has set, and those that are still to be built. */
const [set, pending] = [new Map<string, Choice>(), new Map<string, Choice>()];
/** Calls take their turn, so that none sees a scene that another is changing. */
let turn = Promise.resolve();

function inTurn(job: () => Promise<void>): Promise<void> {
  return (turn = turn.then(job).catch(fail));
}

const size = (): Pair => [canvas.clientWidth, canvas.clientHeight];
const centred = ([x, y]: Pair): Pair => [x - size()[0] / 2, y - size()[1] / 2];

function staging(): Staging {
  const [apart, [sense, axis]] = [element("explode").valueAsNumber, element("cut").value.split(",").map(Number)];
  if (!sense || axis === undefined) return { bodies, camera, apart };
  const [low, high] = box.map((corner) => corner[axis]) as Pair;
  const normal = [0, 1, 2].map((k) => (k === axis ? sense : 0)) as Vector;
  return {
    bodies,
    camera,
    apart,
    cut: { normal, offset: sense * (low + (high - low) * element("depth").valueAsNumber) },
  };
}

function repaint(): void {
  if (paintIsDue) return;
  paintIsDue = true;
  requestAnimationFrame(() => {
    paintIsDue = false;
    if (!isSteered) camera.fit(size());
    const now = staging();
    painter?.paint(now, chosen, [0.08, 0.09, 0.11]);
    const ends = (now.apart > 0 ? [] : selected.points).map(camera.projection());
    element("rule").setAttribute("points", ends.map(([x, y]) => `${x + size()[0] / 2},${y + size()[1] / 2}`).join(" "));
  });
}

function reframe(): void {
  camera.enclose((box = bounds(bodies, element("explode").valueAsNumber)));
  repaint();
}

function inform(): void {
  const picked = selected.selections.map(({ selectionId, description }) => `${selectionId} is ${description}`);
  const values = [...set].map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join(", ");
  const lines =
    picked.length > 0 ? ["The person has selected, in the viewer:", ...picked] : ["Nothing is selected in the viewer."];
  tell(
    [...lines, selected.measurement, values && `They have set the parameters ${values}.`].filter(Boolean).join("\n"),
  );
}

async function select(next: Chosen[]): Promise<void> {
  const digest = ({ bodyId }: Chosen): string | undefined =>
    bodies.find(({ listed }) => listed.id === bodyId)?.listed.digest;
  selected = await call<Selected>("viewer_select", {
    selections: next.map((each) => ({ ...each, digest: digest(each) })),
  });
  chosen = next;
  const lines = [...selected.selections.slice(-2).map(({ description }) => description), selected.measurement];
  report(true, lines.filter(Boolean).join("\n"));
  inform();
  repaint();
}

function click(at: Pair, adds: boolean): void {
  const found = pick(staging(), at);
  const others = (): Chosen[] => chosen.filter((old) => JSON.stringify(old) !== JSON.stringify(found));
  const kept = (): Chosen[] => (adds ? others() : element("measure").checked && chosen.length === 1 ? others() : []);
  void inTurn(() => select([...kept(), ...(found && !(adds && others().length < chosen.length) ? [found] : [])]));
}

async function explode(): Promise<void> {
  if (isExploded || bodies.length === 0 || element("explode").valueAsNumber === 0) return;
  const { shifts } = await call<{ shifts: string[] }>("viewer_explosion", {
    bodyIds: bodies.map(({ listed }) => listed.id),
  });
  shifts.forEach((text, at) => bodies[at]?.explode(new Float32Array(bytes(text))));
  isExploded = true;
  reframe();
}

/** Fetches the meshes of the bodies that have changed. */
async function read(): Promise<void> {
  lastRead = Date.now();
  const scene = await call<{ bodies: Listed[]; parameters: Parameter[] }>("viewer_scene");
  const listed = scene.bodies.filter(({ id }) => !Array.isArray(only) || only.includes(id));
  const known = new Map(bodies.map((body) => [body.listed.id, body]));
  const stale = listed.filter(({ id, digest }) => known.get(id)?.listed.digest !== digest);
  for (let first = 0; first < stale.length; first += BATCH) {
    const batch = stale.slice(first, first + BATCH);
    const { meshes } = await call<{ meshes: Packed[] }>("viewer_meshes", { bodyIds: batch.map(({ id }) => id) });
    batch.forEach((each, at) => known.set(each.id, new Body(each, meshes[at] as Packed)));
  }
  isExploded &&= stale.length === 0 && listed.length === bodies.length;
  bodies = listed.map((each) => Object.assign(known.get(each.id) as Body, { listed: each }));
  canvas.dataset.bodies = String(bodies.length);
  if (pending.size === 0) sliders.show(scene.parameters);
  if (bodies.length === 0) report(true, "The scene is empty.");
  reframe();
  await explode();
  const lasting = chosen.filter(({ bodyId }) => listed.some((each) => each.id === bodyId && !stale.includes(each)));
  if (lasting.length < chosen.length) await select(lasting);
}

function change(name: string, value: Choice): void {
  pending.set(name, value);
  void inTurn(async () => {
    const values = Object.fromEntries(pending);
    if (pending.size === 0) return;
    pending.clear();
    // Whether it worked or not, the controls then show the values that the model has.
    const answer = await call<{ requirements?: { met: boolean; message: string }[] }>("set_parameters", {
      values,
    }).finally(read);
    const unmet = (answer.requirements ?? []).filter(({ met }) => !met).map(({ message }) => `Not met: ${message}`);
    for (const [own, now] of Object.entries(values)) set.set(own, now);
    report(unmet.length === 0, unmet.join("\n"));
    inform();
  });
}

function adapt(changed: Context): void {
  context = { ...context, ...changed };
  const { theme, styles, displayMode, availableDisplayModes, containerDimensions } = context;
  const { style } = document.documentElement;
  style.colorScheme = theme ?? "light dark";
  for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value ?? null);
  element("full").hidden = !availableDisplayModes?.includes("fullscreen");
  if (displayMode !== "fullscreen" && containerDimensions?.height === undefined) {
    notify("ui/notifications/size-changed", { height: Math.min(HEIGHT, containerDimensions?.maxHeight ?? HEIGHT) });
  }
}

let drag: { from: Pair; pans: boolean; isClick: boolean } | undefined;

function steer(act: () => void): void {
  act();
  isSteered = true;
  repaint();
}

function fit(): void {
  isSteered = false;
  repaint();
}

const KEYS: Record<string, () => unknown> = {
  "+": () => steer(() => camera.zoom([0, 0], 1.2)),
  "=": () => KEYS["+"]?.(),
  "-": () => steer(() => camera.zoom([0, 0], 1 / 1.2)),
  f: fit,
  "\r": () => click([0, 0], false),
  " ": () => click([0, 0], true),
  "\u001b": () => inTurn(() => select([])),
};
listen(
  canvas,
  {
    press: (from, pans) => (drag = { from, pans, isClick: true }),
    move: (to) => {
      if (!drag) return;
      const [by, { pans }]: [Pair, typeof drag] = [[to[0] - drag.from[0], to[1] - drag.from[1]], drag];
      if (drag.isClick && Math.hypot(...by) < 5) return;
      drag = { from: to, pans, isClick: false };
      steer(() => (pans ? camera.pan(by) : camera.turn(by)));
    },
    release: (adds) => {
      if (drag?.isClick) click(centred(drag.from), adds);
      drag = undefined;
    },
    nudge: (by, pans) => {
      drag = undefined;
      steer(() => (pans ? camera.pan(by) : camera.turn(by)));
    },
    zoom: (at, notches) => steer(() => camera.zoom(centred(at), 1.2 ** Math.max(-10, Math.min(10, notches)))),
    key: (key) => (KEYS[key.toLowerCase()]?.(), key.toLowerCase() in KEYS),
  },
  true,
);
element("fit").onclick = fit;
element("depth").oninput = repaint;
element("cut").onchange = () => {
  element("depth").disabled = element("cut").value === "";
  repaint();
};
element("explode").oninput = () => (reframe(), inTurn(explode));
element("full").onclick = () => {
  const mode = context.displayMode === "fullscreen" ? "inline" : "fullscreen";
  request<{ mode: string }>("ui/request-display-mode", { mode }).then((now) => adapt({ displayMode: now.mode }), fail);
};
new ResizeObserver(repaint).observe(canvas);
// A browser takes the contexts of older viewers back, when a chat has many.
canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
canvas.addEventListener("webglcontextrestored", () => ((painter = new Painter(canvas)), repaint()));

try {
  painter = new Painter(canvas);
} catch (error) {
  fail(error);
}
connect({
  context: adapt,
  input: ({ bodyIds }) => (only = bodyIds),
  result: () => inTurn(read),
  closing: () => inTurn(async () => (chosen.length > 0 ? select([]) : undefined)),
}).then(() => {
  const refresh = (): unknown => Date.now() - lastRead > FRESH && inTurn(read);
  for (const event of ["pointerenter", "focusin"]) document.body.addEventListener(event, refresh);
}, fail);
