// The page: joins the editor, the sliders and the buttons to the two workers.

import * as drafts from "./drafts";
import { Editor } from "./editor";
import { EXAMPLES } from "./examples";
import type { Answer, Job } from "./messages";
import { Modeller } from "./modeller";
import { type Choice, type Parameter, Sliders } from "./sliders";
import { openView } from "./view";

/** A module has 4 GiB of memory at most, and holds a file several times over. */
const MOST_MIB = 256;
const SCRIPT_FILE = /\.(py|star|txt)$/i;
const FILES = "/files/";

function element<T extends HTMLElement = HTMLButtonElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** The folders of the worker's own disk mean nothing to the person. */
function plain(text: string): string {
  return text.replaceAll(/(?<![\w/])\/(files|scene)\//g, "");
}

function report(ok: boolean, ...lines: (string | undefined)[]): void {
  element("report").classList.toggle("failed", !ok);
  element("report").textContent = plain(lines.filter(Boolean).join("\n"));
}

/** A worker's code, held in memory so that starting one needs no network. */
async function workerSource(name: string): Promise<string> {
  return URL.createObjectURL(await (await fetch(`${name}.worker.js`)).blob());
}

const [module, modellerSource, viewSource] = await Promise.all([
  fetch("occtmcp_bg.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer())),
  workerSource("modeller"),
  workerSource("view"),
]).catch((error: unknown) => {
  report(false, `The page could not load its kernel. ${String(error)}`);
  throw error;
});
const modeller = new Modeller(modellerSource, module);
const show = openView(viewSource, module, element("view"), element("no-view"));
const [scripts, chooser] = [element<HTMLSelectElement>("examples"), element<HTMLInputElement>("file")];
const editor = new Editor(element("editor"), () => void run(), edited);
const sliders = new Sliders(element("parameters"), { change, refuse: (message) => report(false, message) });

let draft = drafts.load();
/** What the model on screen was built with. None if it is an opened file. */
let built: { code: string; values: Record<string, Choice>; parameters: Parameter[] } | undefined;
/** Whether the next model is another part, and whether the one on screen has triangles for faces. */
let [isNew, isMesh] = [true, false];
/** The builds that are under way, and whether one more is wanted after them. They give whether the last one worked. */
let [building, isStale]: [Promise<boolean> | undefined, boolean] = [undefined, false];

function listScripts(): void {
  const group = (label: string, names: string[]): HTMLElement[] => {
    const options = Object.assign(document.createElement("optgroup"), { label });
    options.append(...names.map((name) => new Option(name, name)));
    return names.length > 0 ? [options] : [];
  };
  scripts.replaceChildren(...group("Yours", drafts.ownNames()), ...group("Examples", [...EXAMPLES.keys()]));
  scripts.value = draft.name;
}

function edited(code: string): void {
  const { name, code: before } = draft;
  draft.code = code;
  drafts.keep(draft, before);
  if (draft.name !== name) listScripts();
}

function showRequirements(all: Answer["data"]["requirements"] = []): void {
  const unmet = all.filter(({ met }) => !met).map(({ message }) => `Not met: ${message}`);
  Object.assign(element("unmet"), { textContent: unmet.join("\n"), hidden: unmet.length === 0 });
}

/** Runs a job, and gives its answer unless a later job has taken its place. */
async function perform(job: Job): Promise<Answer | undefined> {
  const [start, answering] = [performance.now(), modeller.run(job)];
  element("stop").disabled = false;
  element("status").textContent = "Working";
  const answer = await answering;
  if (modeller.busy) return undefined;
  element("stop").disabled = true;
  for (const id of ["step", "stl", "pdf"]) element(id).disabled = !modeller.hasScene;
  element("status").textContent = answer.ok ? `Done in ${Math.round(performance.now() - start)} ms` : "Not done";
  if (answer.scene) {
    show(answer.scene, isNew);
    isNew = false;
    isMesh = [answer.data, ...(answer.data.bodies ?? [])].some(({ facts }) => facts?.triangles);
    element("fit").hidden = !(isMesh && job.opens);
    showRequirements(answer.data.requirements);
  }
  if (!answer.ok) report(false, answer.text);
  return answer;
}

/** The values that were set, less those of parameters that a script no longer has, or whose defaults were edited. */
function valuesFor(code: string): Record<string, Choice> {
  const declaration = (text: string, name: string): string | undefined =>
    [...text.matchAll(/param\(\s*(["'])(.*?)\1[^)]*/g)].find((call) => call[2] === name)?.[0];
  const computesNames = /param\(\s*[^\s"']/.test(code);
  const holds = ([name]: [string, Choice]): boolean =>
    built
      ? declaration(code, name) === declaration(built.code, name)
      : computesNames || declaration(code, name) !== undefined;
  return Object.fromEntries(Object.entries(draft.values).filter(holds));
}

/** Builds the script on screen. If values are refused, the controls go back to those of the model. */
async function buildOnce(): Promise<boolean> {
  const [own, code] = [draft, editor.text];
  const values = valuesFor(code);
  const answer = await perform({ starts: "opened", calls: [["execute_script", { code, parameters: values }]] });
  if (!answer || own !== draft) return false;
  if (code === editor.text) editor.mark(answer);
  if (answer.ok) {
    built = { code, values, parameters: answer.data.parameters ?? [] };
    // The page keeps an opened file, and has no undo.
    report(true, answer.data.output?.trimEnd(), answer.data.summary?.replace(/\nThis replaced bodies .*/, ""));
  }
  if (isStale) return answer.ok;
  const changed = Object.entries(values).filter(([name, value]) => built?.values[name] !== value);
  if (changed.length > 0) {
    const taken = changed.map(([name, value]) => `${name} = ${value}`).join(", ");
    report(false, answer.text, `The model is unchanged, so ${taken} was taken back.`);
  }
  draft.values = { ...built?.values };
  drafts.keep(draft);
  sliders.show(built?.parameters ?? []);
  return answer.ok;
}

/** One build at a time, and then one of what has changed meanwhile. */
function build(): Promise<boolean> {
  isStale = true;
  return (building ??= (async () => {
    let ok = false;
    while (isStale) {
      isStale = false;
      ok = await buildOnce();
    }
    building = undefined;
    return ok;
  })());
}

/** Ends what is running. */
async function interrupt(): Promise<void> {
  isStale = false;
  modeller.stop();
  await building;
}

async function run(): Promise<void> {
  modeller.stop();
  await build();
}

function change(name: string, value: Choice): void {
  draft.values[name] = value;
  void build();
}

async function choose(next: drafts.Draft): Promise<void> {
  await interrupt();
  [draft, built, isNew] = [next, undefined, true];
  drafts.keep(draft);
  editor.text = draft.code;
  sliders.show([]);
  listScripts();
  await build();
}

/** Runs calls whose scene is the one that scripts then start from. */
async function openWith(job: Job, lines: (data: Answer["data"]) => string[]): Promise<void> {
  const answer = await perform({ ...job, opens: true });
  if (!answer?.ok) return;
  built = undefined;
  sliders.show([]);
  report(true, ...lines(answer.data), ...(answer.data.warnings ?? []));
}

function figures({ facts }: Answer["data"]): string {
  return `solids ${facts?.solids}, faces ${facts?.faces}, volume ${Number(facts?.volume.toPrecision(8))} mm³.`;
}

/** The bodies of the opened file. */
let imported: string[] = [];

async function open(file: File | undefined): Promise<void> {
  if (!file) return;
  if (file.size > MOST_MIB * 2 ** 20) {
    return report(false, `${file.name} is larger than the page's limit of ${MOST_MIB} MiB.`);
  } else if (SCRIPT_FILE.test(file.name)) {
    const code = (await file.text()).replaceAll(/\r\n?/g, "\n");
    return choose({ name: drafts.freeName(file.name.replace(SCRIPT_FILE, ""), code), code, values: {} });
  }
  await interrupt();
  const input = { path: FILES + file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  isNew = true;
  const job: Job = { input, starts: "empty", calls: [["import_file", { inputPath: input.path, splitParts: true }]] };
  await openWith(job, (data) => {
    imported = data.addedBodyIds ?? [];
    return [`${file.name}: ${figures(data)}`, `A script gets it with ctx.body("${imported[0]}").`];
  });
}

async function fit(): Promise<void> {
  await interrupt();
  const calls = imported.map((bodyId): Job["calls"][0] => ["fit_solid", { bodyId, outputBodyId: bodyId }]);
  await openWith({ calls, starts: "opened" }, (data) => [
    `Fitted: ${figures(data)}`,
    `It is within ${data.deviation?.max} mm of the mesh.`,
  ]);
}

function save(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Of the part that the script and the fields describe, so it waits for that. */
async function download(format: "step" | "stl" | "pdf"): Promise<void> {
  const due = built && built.code !== editor.text ? build() : building;
  if (due && !(await due)) return;
  if (isMesh && format === "step") {
    element("fit").focus();
    const offer = element("fit").hidden ? "Open its file, and fit a solid to it." : "Fit a solid to it first.";
    return report(false, `STEP holds exact faces, and this is a mesh. ${offer}`);
  }
  const outputPath = `${FILES}model.${format}`;
  const drawing = { outputPath, spec: { title: built ? draft.name : "Model" } };
  const call: Job["calls"][0] =
    format === "pdf" ? ["generate_drawing", drawing] : ["export_scene", { format, outputPath }];
  const answer = await perform({ output: outputPath, calls: [call] });
  if (answer?.file) save(`model.${format}`, answer.file as BlobPart);
}

async function share(): Promise<void> {
  const field = Object.assign(element<HTMLInputElement>("link"), { hidden: false, value: await drafts.link(draft) });
  field.select();
  const copied = await navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  element("status").textContent = copied ? "The link is copied" : "Copy the link";
}

async function follow(otherwise?: drafts.Draft): Promise<void> {
  let isDamaged = false;
  const next = (await drafts.linked().catch(() => void (isDamaged = true))) ?? otherwise;
  if (next) await choose(next);
  if (isDamaged) report(false, "The link's script cannot be read. It may have been cut short.");
}

scripts.onchange = () => choose(drafts.load(scripts.value));
element("run").onclick = run;
element("stop").onclick = interrupt;
element("open").onclick = () => chooser.click();
element("save").onclick = () => save(`${draft.name}.py`, editor.text);
element("share").onclick = share;
element("link").onblur = () => (element("link").hidden = true);
element("fit").onclick = fit;
for (const format of ["step", "stl", "pdf"] as const) element(format).onclick = () => download(format);
chooser.onchange = () => open(chooser.files?.[0]).finally(() => (chooser.value = ""));
ondragover = ondragleave = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
};
// Before the editor hears of it, which would paste the file's text.
const drop = (event: DragEvent): void => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.remove("dropping");
  void open(event.dataTransfer.files[0]);
};
addEventListener("drop", drop, { capture: true });
addEventListener("beforeunload", (event) => drafts.isAtRisk() && event.preventDefault());
onhashchange = () => follow();
await follow(draft);
