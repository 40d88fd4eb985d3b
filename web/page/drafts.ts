// The person's scripts: kept in the browser as they are typed, and carried in links.

import { EXAMPLES, FIRST } from "./examples";
import type { Choice } from "./sliders";

export interface Draft {
  name: string;
  code: string;
  /** Those that were set from outside the script. */
  values: Record<string, Choice>;
}

/** Each script has a key of its own, so that two tabs do not write over each other's others. */
const PREFIX = "occtmcp:script:";
const CURRENT = "occtmcp:current";
const LINK = "#script=";
/** The most characters that a link may unpack to. */
const LONGEST = 1 << 20;

/** Where the browser refuses to store anything, they last as long as the tab. */
const unstored = new Map<string, string>();

function read(key: string): string | undefined {
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, text: string): void {
  try {
    localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
}

function keys(): string[] {
  try {
    return [...Object.keys(localStorage), ...unstored.keys()];
  } catch {
    return [...unstored.keys()];
  }
}

function parsed(text: string): Draft | undefined {
  try {
    const { name, code, values } = JSON.parse(text) as Partial<Draft>;
    return typeof name === "string" && typeof code === "string" ? { name, code, values: { ...values } } : undefined;
  } catch {
    return undefined;
  }
}

/** Whether leaving the page would lose a script. */
export function isAtRisk(): boolean {
  return [...unstored.keys()].some((key) => key.startsWith(PREFIX) && !EXAMPLES.has(key.slice(PREFIX.length)));
}

/** Those that are no examples. */
export function ownNames(): string[] {
  const names = keys().flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  return [...new Set(names)].filter((name) => !EXAMPLES.has(name)).toSorted();
}

export function load(name = read(CURRENT) ?? FIRST): Draft {
  const [kept, example] = [parsed(read(PREFIX + name) ?? ""), EXAMPLES.get(name)];
  if (example !== undefined) return { name, code: example, values: kept?.values ?? {} };
  return kept ?? load(FIRST);
}

/** A name that no other script has. */
export function freeName(wanted: string, code?: string): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted} ${count}`;
    const taken = EXAMPLES.has(name) || read(PREFIX + name) !== undefined;
    if (!taken || load(name).code === code) return name;
  }
}

/** Keeps a draft, which had the code `before`. An example that is edited becomes a script of the person's own, and so does a
 * script that another tab has changed. */
export function keep(draft: Draft, before = draft.code): void {
  const isOthers = read(PREFIX + draft.name) !== undefined && load(draft.name).code !== before;
  if (EXAMPLES.has(draft.name) ? EXAMPLES.get(draft.name) !== draft.code : isOthers) {
    draft.name = freeName(`${draft.name} (edited)`);
  }
  write(PREFIX + draft.name, JSON.stringify(draft));
  write(CURRENT, draft.name);
}

/** The script is in the part of the address that no server is sent. */
export async function link(draft: Draft): Promise<string> {
  const packed = new Blob([JSON.stringify(draft)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return location.href.split("#")[0] + LINK + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The script in the page's address, if there is one. It throws if that is damaged. */
export async function linked(): Promise<Draft | undefined> {
  if (!location.hash.startsWith(LINK)) return undefined;
  const packed = location.hash.slice(LINK.length);
  history.replaceState(null, "", location.pathname + location.search);
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const reader = unpacked.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done && text.length <= LONGEST; part = await reader.read()) {
    text += part.value;
  }
  const draft = parsed(text);
  if (!draft) throw new Error("no script");
  return { ...draft, name: freeName(draft.name.slice(0, 80), draft.code) };
}
