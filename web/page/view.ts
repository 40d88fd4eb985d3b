// Hands a canvas to the worker that paints it, and passes on what the person does there.

import { type Pair, listen } from "./gestures";
import type { FromView, Input, Scene, ToView } from "./messages";

/** The keys that the view has. */
const KEYS = /[0-6afhxyz+=\-[\] \r]|\p{Cc}/iu;

/** Gives a function that shows a scene, fitted and uncut if it is a new one. `notice` says why, if nothing can be shown. */
export function openView(
  source: string,
  module: WebAssembly.Module,
  canvas: HTMLCanvasElement,
  notice: HTMLElement,
): (scene: Scene, isNew: boolean) => void {
  const worker = new Worker(source);
  const offscreen = canvas.transferControlToOffscreen();
  worker.postMessage({ module, canvas: offscreen } satisfies ToView, [offscreen]);
  worker.onmessage = ({ data }: MessageEvent<FromView>) => {
    if ("failure" in data) {
      notice.hidden = false;
      notice.textContent ||= `The model cannot be shown, which needs WebGPU or WebGL 2. ${data.failure}`;
    } else {
      canvas.dataset.backend = data.backend;
      canvas.ariaLabel = data.caption || "The model";
    }
  };
  const send = (input: Input): void => worker.postMessage({ input } satisfies ToView);
  const scaled = ([x, y]: Pair): Pair => [x * devicePixelRatio, y * devicePixelRatio];
  const pixels = (length: number): number => Math.round(length * devicePixelRatio);
  new ResizeObserver(() =>
    send({ resize: { size: [pixels(canvas.clientWidth), pixels(canvas.clientHeight)], scale: devicePixelRatio } }),
  ).observe(canvas);
  listen(canvas, {
    press: (at, pans) => send({ press: { at: scaled(at), pans } }),
    move: (at) => send({ move: { at: scaled(at) } }),
    release: (adds) => send({ release: { adds } }),
    nudge: (by, pans) => send({ nudge: { by: scaled(by), pans } }),
    zoom: (at, notches) => send({ wheel: { at: scaled(at), notches } }),
    key: (key) => KEYS.test(key) && (send({ key: { key } }), true),
  });
  return (scene, isNew) => worker.postMessage({ scene, isNew } satisfies ToView);
}
