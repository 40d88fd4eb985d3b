// Hands a canvas to the worker that paints it, and passes on what the person does there.

import type { FromView, Input, Scene, ToView } from "./messages";

/** How far a wheel scrolls for one notch: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/** Gives a function that shows a scene. `notice` says why, if nothing can be shown. */
export function openView(
  source: string,
  module: WebAssembly.Module,
  canvas: HTMLCanvasElement,
  notice: HTMLElement,
): (scene: Scene) => void {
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
  const place = (event: MouseEvent): [number, number] => [
    event.offsetX * devicePixelRatio,
    event.offsetY * devicePixelRatio,
  ];
  const pixels = (length: number): number => Math.round(length * devicePixelRatio);
  new ResizeObserver(() =>
    send({ resize: { size: [pixels(canvas.clientWidth), pixels(canvas.clientHeight)], scale: devicePixelRatio } }),
  ).observe(canvas);
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    send({ press: { at: place(event), pans: event.button !== 0 || event.shiftKey } });
  };
  canvas.onpointermove = (event) => send({ move: { at: place(event) } });
  canvas.onpointerup = (event) => send({ release: { adds: event.shiftKey || event.ctrlKey || event.metaKey } });
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    send({ wheel: { at: place(event), notches: -event.deltaY / (NOTCH[event.deltaMode] ?? 1) } });
  };
  canvas.onkeydown = (event) => {
    const key = event.key === "Escape" ? "\u001b" : event.key;
    if (key.length === 1 && !event.ctrlKey && !event.metaKey) send({ key: { key } });
  };
  return (scene) => worker.postMessage({ scene } satisfies ToView);
}
