// A control for each of a script's parameters: a slider, a list, a tick box or a field. The chat's viewer has them too.

export type Choice = number | string | boolean;

export interface Parameter {
  name: string;
  value: Choice;
  default: Choice;
  min?: number;
  max?: number;
  choices?: Choice[];
  integer?: boolean;
}

/** What a control says: a value, or why what was typed is none. */
export interface Listener {
  change(name: string, value: Choice): void;
  refuse(message: string): void;
}

/** Its stated bounds, or else from half to twice its default. A whole number moves in whole steps. */
function range({ min, max, default: written, integer }: Parameter): Record<"min" | "max" | "step", string> {
  const usual = Number(written);
  const reach = Math.abs(usual) || 10;
  const [low, high] = [min ?? usual - reach / 2, max ?? usual + reach];
  const step = integer ? 1 : 10 ** Math.floor(Math.log10((high - low || 1) / 20));
  const [from, to] = integer ? [Math.ceil(low), Math.floor(high)] : [low, high];
  return { min: String(from), max: String(to), step: String(step) };
}

interface Row {
  controls: HTMLElement[];
  show(value: Choice): void;
}

function row(parameter: Parameter, listener: Listener): Row {
  const { name, choices } = parameter;
  const input = (type: string): HTMLInputElement => Object.assign(document.createElement("input"), { type, name });
  if (choices) {
    const list = Object.assign(document.createElement("select"), { name });
    list.append(...choices.map((choice) => new Option(String(choice))));
    list.onchange = () => listener.change(name, choices[list.selectedIndex] ?? parameter.default);
    return { controls: [list], show: (value) => (list.selectedIndex = choices.indexOf(value)) };
  }
  if (typeof parameter.default !== "number") {
    const isTick = typeof parameter.default === "boolean";
    const field = input(isTick ? "checkbox" : "text");
    field.onchange = () => listener.change(name, isTick ? field.checked : field.value);
    return { controls: [field], show: (value) => Object.assign(field, isTick ? { checked: value } : { value }) };
  }
  const slider = Object.assign(input("range"), range(parameter));
  const number = Object.assign(input("number"), { step: "any", ariaLabel: name });
  let shown = parameter.value;
  const show = (value: Choice): void => {
    shown = value;
    // A typed value may be off the slider's steps, or beyond its ends where those were only a guess.
    const { min, max, step } = range(parameter);
    const steps = (Number(value) - Number(min)) / Number(step);
    slider.min = String(Math.min(Number(min), Number(value)));
    slider.max = String(Math.max(Number(max), Number(value)));
    slider.step = Math.abs(steps - Math.round(steps)) < 1e-6 ? step : "any";
    slider.value = number.value = String(value);
  };
  slider.oninput = () => {
    const value = parameter.integer ? Math.round(slider.valueAsNumber) : Number(slider.valueAsNumber.toPrecision(6));
    number.value = String(value);
    listener.change(name, value);
  };
  number.onchange = () => {
    if (Number.isFinite(number.valueAsNumber)) return listener.change(name, number.valueAsNumber);
    show(shown);
    listener.refuse(`${name} needs a number, so it stays ${shown}.`);
  };
  return { controls: [slider, number], show };
}

export class Sliders {
  private rows = new Map<string, Row>();
  private declared = "";

  constructor(
    private readonly parent: HTMLElement,
    private readonly listener: Listener,
  ) {}

  /** The controls are made anew only if the declarations differ, so that one keeps the focus and the pointer. */
  show(parameters: Parameter[]): void {
    const declared = JSON.stringify(parameters.map((parameter) => ({ ...parameter, value: undefined })));
    if (declared !== this.declared) {
      this.declared = declared;
      this.rows = new Map(parameters.map((parameter) => [parameter.name, row(parameter, this.listener)]));
      const labels = [...this.rows].map(([name, { controls }]) => {
        const label = document.createElement("label");
        label.append(name, ...controls);
        return label;
      });
      this.parent.replaceChildren(...labels);
    }
    for (const { name, value } of parameters) this.rows.get(name)?.show(value);
  }
}
