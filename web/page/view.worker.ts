// Meshes and paints the scene, so that a large one does not freeze the page.

import { View, initSync, loadScene } from "../pkg/occtmcp.js";
import type { FromView, Input, Scene, ToView } from "./messages";

let opened: Promise<View>;
/** Only the latest scene is worth reading. */
let unread: Scene | undefined;
let [paintIsDue, isNew] = [false, false];

function fail(error: unknown): void {
  postMessage({ failure: String(error) } satisfies FromView);
}

async function paint(): Promise<void> {
  const view = await opened;
  paintIsDue = false;
  if (unread) {
    loadScene(unread);
    if (isNew) view.input(JSON.stringify({ forget: {} } satisfies Input));
    [unread, isNew] = [undefined, false];
    view.reload();
  }
  postMessage({ backend: view.backend(), caption: view.paint() } satisfies FromView);
}

async function hear(message: ToView): Promise<void> {
  if ("module" in message) {
    initSync({ module: message.module });
    opened = View.open(message.canvas);
  }
  const view = await opened;
  if ("scene" in message) [unread, isNew] = [message.scene, isNew || message.isNew];
  const changed = !("input" in message) || view.input(JSON.stringify(message.input));
  if (changed && !paintIsDue) {
    paintIsDue = true;
    requestAnimationFrame(() => void paint().catch(fail));
  }
}

onmessage = ({ data }: MessageEvent<ToView>): void => void hear(data).catch(fail);
