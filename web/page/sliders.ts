// A slider for each of a script's parameters.

import type { Parameter } from "./messages";

/** Its stated bounds, or else from half to twice its default; in whole steps if all of those are whole. */
function range({ min, max, default: usual }: Parameter): Record<"min" | "max" | "step", string> {
  const reach = Math.abs(usual) || 10;
  const [low, high] = [min ?? usual - reach / 2, max ?? usual + reach];
  const whole = [usual, min ?? 0, max ?? 0].every(Number.isInteger) && high - low >= 4;
  const step = whole ? 1 : 10 ** Math.floor(Math.log10((high - low || 1) / 20));
  const [from, to] = whole ? [Math.ceil(low), Math.floor(high)] : [low, high];
  return { min: String(from), max: String(to), step: String(step) };
}

function row(parameter: Parameter, change: (name: string, value: number) => void): HTMLElement {
  const input = (type: string): HTMLInputElement =>
    Object.assign(document.createElement("input"), { type, name: parameter.name });
  const slider = Object.assign(input("range"), range(parameter));
  const number = Object.assign(input("number"), { step: "any", ariaLabel: parameter.name });
  const set = (value: number): void => {
    if (!Number.isFinite(value)) return;
    slider.value = number.value = String(value);
    change(parameter.name, value);
  };
  slider.value = number.value = String(parameter.value);
  slider.oninput = () => set(slider.valueAsNumber);
  number.onchange = () => set(number.valueAsNumber);
  const label = document.createElement("label");
  label.append(parameter.name, slider, number);
  return label;
}

export function showSliders(
  parent: HTMLElement,
  parameters: Parameter[],
  change: (name: string, value: number) => void,
): void {
  parent.replaceChildren(...parameters.map((parameter) => row(parameter, change)));
}
