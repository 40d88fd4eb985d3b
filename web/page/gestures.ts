// Pointers, the wheel and the arrow keys on a canvas. The chat's viewer has them too. Places are in CSS pixels.

export type Pair = [number, number];

export interface Gestures {
  press(at: Pair, pans: boolean): void;
  move(at: Pair): void;
  release(adds: boolean): void;
  /** From keys or two fingers. It ends a press. */
  nudge(by: Pair, pans: boolean): void;
  /** Each notch magnifies by a fifth. */
  zoom(at: Pair, notches: number): void;
  /** Enter is "\r", and Escape "\u001b". Says whether the key was used. */
  key(key: string): boolean;
}

/** How far a wheel scrolls for one notch: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];
const ARROWS: Record<string, Pair> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NAMED: Record<string, string> = { Enter: "\r", Escape: "\u001b" };
const KEY_STEP = 16;

/** With `shy`, the wheel scrolls the page until the canvas has the focus. */
export function listen(canvas: HTMLCanvasElement, to: Gestures, shy = false): void {
  const fingers = new Map<number, Pair>();
  const place = (event: MouseEvent): Pair => [event.offsetX, event.offsetY];
  const span = (): [middle: Pair, width: number] => {
    const [[ax, ay], [bx, by]] = [...fingers.values()] as [Pair, Pair];
    return [[(ax + bx) / 2, (ay + by) / 2], Math.max(1, Math.hypot(ax - bx, ay - by))];
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, place(event));
    if (fingers.size === 1) to.press(place(event), event.button !== 0 || event.shiftKey);
    else to.nudge([0, 0], true);
  };
  canvas.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = fingers.size > 1 ? span() : undefined;
    fingers.set(event.pointerId, place(event));
    if (!before) return to.move(place(event));
    const [[from, was], [middle, width]] = [before, span()];
    to.nudge([middle[0] - from[0], middle[1] - from[1]], true);
    to.zoom(middle, Math.log(width / was) / Math.log(1.2));
  };
  canvas.onpointerup = (event) => {
    fingers.delete(event.pointerId);
    to.release(event.shiftKey || event.ctrlKey || event.metaKey);
  };
  canvas.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    to.nudge([0, 0], true);
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    if (shy && !event.ctrlKey && !(document.hasFocus() && document.activeElement === canvas)) return;
    event.preventDefault();
    to.zoom(place(event), -event.deltaY / (NOTCH[event.deltaMode] ?? 1));
  };
  canvas.onkeydown = (event) => {
    const [arrow, key] = [ARROWS[event.key], NAMED[event.key] ?? event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) to.nudge([arrow[0] * KEY_STEP, arrow[1] * KEY_STEP], event.shiftKey);
    if (arrow || (key.length === 1 && to.key(key))) event.preventDefault();
  };
}
