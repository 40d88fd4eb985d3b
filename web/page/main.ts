// The page: joins the editor, the sliders and the buttons to the two workers.

import bearingBlock from "../../server/examples/bearing-block.py";
import bottle from "../../server/examples/bottle.py";
import bracket from "../../server/examples/bracket.py";
import mouldedCase from "../../server/examples/case.py";
import casting from "../../server/examples/casting.py";
import clamp from "../../server/examples/clamp.py";
import enclosure from "../../server/examples/enclosure.py";
import fan from "../../server/examples/fan.py";
import gear from "../../server/examples/gear.py";
import gearbox from "../../server/examples/gearbox.py";
import jar from "../../server/examples/jar.py";
import lever from "../../server/examples/lever.py";
import { Editor } from "./editor";
import type { Answer, Choice, Job } from "./messages";
import { Modeller } from "./modeller";
import { showSliders } from "./sliders";
import { openView } from "./view";

const EXAMPLES: Record<string, string> = {
  "Bearing block": bearingBlock,
  Bottle: bottle,
  Bracket: bracket,
  Casting: casting,
  Enclosure: enclosure,
  Fan: fan,
  Gear: gear,
  Gearbox: gearbox,
  Jar: jar,
  Lever: lever,
  "Moulded case": mouldedCase,
  "Toggle clamp": clamp,
};
/** A module has 4 GiB of memory at most, and holds a file several times over. */
const MOST_MIB = 256;

function element<T extends HTMLElement = HTMLButtonElement>(id: string): T {
  return document.getElementById(id) as T;
}

function report(ok: boolean, ...lines: (string | undefined)[]): void {
  element("report").classList.toggle("failed", !ok);
  element("report").textContent = lines.filter(Boolean).join("\n");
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
const editor = new Editor(element("editor"), () => void runScript());

/** Runs a job, and gives its answer unless a later job has taken its place. */
async function perform(job: Job): Promise<Answer | undefined> {
  const [start, answering] = [performance.now(), modeller.run(job)];
  element("stop").disabled = false;
  element("status").textContent = "Working";
  const answer = await answering;
  if (modeller.busy) return undefined;
  element("stop").disabled = true;
  element("step").disabled = element("stl").disabled = !modeller.hasScene;
  element("status").textContent = answer.ok ? `Done in ${Math.round(performance.now() - start)} ms` : "Not done";
  if (answer.scene) show(answer.scene);
  if (!answer.ok) report(false, answer.text);
  return answer;
}

async function build(code: string, values: Map<string, Choice>): Promise<Answer | undefined> {
  const answer = await perform({ calls: [["execute_script", { code, parameters: Object.fromEntries(values) }]] });
  if (answer?.ok) report(true, answer.data.output?.trimEnd(), answer.data.summary);
  if (answer && code === editor.text) editor.mark(answer);
  return answer;
}

/** Runs the editor's script with its defaults. Its sliders then run it again, one build at a time. */
async function runScript(): Promise<void> {
  const [code, values] = [editor.text, new Map<string, Choice>()];
  const answer = await build(code, values);
  if (!answer?.ok) return;
  let [moved, building] = [false, false];
  const change = async (name: string, value: Choice): Promise<void> => {
    values.set(name, value);
    moved = true;
    if (building) return;
    for (building = true; moved;) {
      moved = false;
      const built = await build(code, values);
      if (!built || built.fatal) break;
    }
    building = false;
  };
  showSliders(element("parameters"), answer.data.parameters ?? [], (name, value) => void change(name, value));
}

async function open(file: File | undefined): Promise<void> {
  if (!file) return;
  if (file.size > MOST_MIB * 2 ** 20)
    return report(false, `${file.name} is larger than the page's limit of ${MOST_MIB} MiB.`);
  const input = { path: `/files/${file.name}`, bytes: new Uint8Array(await file.arrayBuffer()) };
  const clear: Job["calls"] = modeller.hasScene ? [["clear_scene", {}]] : [];
  const answer = await perform({
    input,
    calls: [...clear, ["import_file", { inputPath: input.path, splitParts: true }]],
  });
  if (!answer?.ok || !answer.data.facts) return;
  const { solids, faces, volume } = answer.data.facts;
  element("parameters").replaceChildren();
  report(
    true,
    `${file.name}: solids ${solids}, faces ${faces}, volume ${Number(volume.toPrecision(8))} mm³.`,
    ...(answer.data.warnings ?? []),
    'A script gets its first body with ScriptContext().body("imported").',
  );
}

async function download(format: "step" | "stl"): Promise<void> {
  const output = `/files/model.${format}`;
  const answer = await perform({ output, calls: [["export_scene", { format, outputPath: output }]] });
  if (!answer?.file) return;
  const href = URL.createObjectURL(new Blob([answer.file as BlobPart]));
  Object.assign(document.createElement("a"), { href, download: `model.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const [examples, chooser] = [element<HTMLSelectElement>("examples"), element<HTMLInputElement>("file")];
function loadExample(): void {
  editor.text = EXAMPLES[examples.value] ?? "";
  void runScript();
}
examples.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
examples.onchange = loadExample;
element("run").onclick = runScript;
element("stop").onclick = () => modeller.stop();
element("open").onclick = () => chooser.click();
element("step").onclick = () => download("step");
element("stl").onclick = () => download("stl");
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
loadExample();
