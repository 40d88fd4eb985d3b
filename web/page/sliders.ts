// A control for each of a script's parameters: a slider, a list, a tick box or a field.

import type { Choice, Parameter } from "./messages";

/** Its stated bounds, or else from half to twice its default; in whole steps if all of those are whole. */
function range({ min, max, default: written }: Parameter): Record<"min" | "max" | "step", string> {
  const usual = Number(written);
  const reach = Math.abs(usual) || 10;
  const [low, high] = [min ?? usual - reach / 2, max ?? usual + reach];
  const whole = [usual, min ?? 0, max ?? 0].every(Number.isInteger) && high - low >= 4;
  const step = whole ? 1 : 10 ** Math.floor(Math.log10((high - low || 1) / 20));
  const [from, to] = whole ? [Math.ceil(low), Math.floor(high)] : [low, high];
  return { min: String(from), max: String(to), step: String(step) };
}

function controls(parameter: Parameter, change: (name: string, value: Choice) => void): HTMLElement[] {
  const { name, value: now, choices } = parameter;
  const input = (type: string): HTMLInputElement => Object.assign(document.createElement("input"), { type, name });
  if (choices) {
    const list = Object.assign(document.createElement("select"), { name });
    list.append(...choices.map((choice) => new Option(String(choice), undefined, false, choice === now)));
    list.onchange = () => change(name, choices[list.selectedIndex] ?? now);
    return [list];
  }
  if (typeof now !== "number") {
    const isTick = typeof now === "boolean";
    const field = input(isTick ? "checkbox" : "text");
    Object.assign(field, isTick ? { checked: now } : { value: now });
    field.onchange = () => change(name, isTick ? field.checked : field.value);
    return [field];
  }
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
  return [slider, number];
}

function row(parameter: Parameter, change: (name: string, value: Choice) => void): HTMLElement {
  const label = document.createElement("label");
  label.append(parameter.name, ...controls(parameter, change));
  return label;
}

export function showSliders(
  parent: HTMLElement,
  parameters: Parameter[],
  change: (name: string, value: Choice) => void,
): void {
  parent.replaceChildren(...parameters.map((parameter) => row(parameter, change)));
}
