// Runs tools, so that the page stays alive while they work.

import { Tools, initSync, loadScene, putFile, saveScene, takeFile } from "../pkg/occtmcp.js";
import type { Answer, Job, Scene, ToModeller } from "./messages";

let tools: Tools;
let scene: Scene;
let opened: Scene;

function work({ calls, input, output, starts, opens }: Job): Answer {
  if (starts) loadScene(starts === "opened" ? opened : new Map());
  if (input) putFile(input.path, input.bytes);
  let answer: Answer = { ok: true, text: "", data: {} };
  for (const [tool, arguments_] of calls) {
    if (answer.ok) answer = JSON.parse(tools.call(tool, JSON.stringify(arguments_))) as Answer;
  }
  if (input) takeFile(input.path);
  if (output) return { ...answer, file: takeFile(output) };
  if (!answer.ok) {
    loadScene(scene);
    return answer;
  }
  scene = saveScene();
  if (opens) opened = scene;
  return { ...answer, scene };
}

onmessage = ({ data }: MessageEvent<ToModeller>): void => {
  if ("module" in data) {
    initSync({ module: data.module });
    loadScene((scene = data.scene));
    opened = data.opened;
    tools = Tools.start();
    return;
  }
  try {
    postMessage(work(data));
  } catch (error) {
    const text = `The call ran out of memory or stack, or met an internal error (${String(error)}). The model is unchanged.`;
    postMessage({ ok: false, text, data: {}, fatal: true } satisfies Answer);
  }
};
