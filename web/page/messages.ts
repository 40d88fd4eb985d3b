// What the page and its workers say to each other.

import type { Parameter } from "./sliders";

/** A scene's files, by their paths. */
export type Scene = Map<string, Uint8Array>;

/** The first message to a worker. The module is compiled once, so a new worker starts at once and fetches nothing. */
export interface Start {
  module: WebAssembly.Module;
}

/** Tool calls that succeed together or change nothing. */
export interface Job {
  calls: [tool: string, arguments_: object][];
  /** A file that the calls read. */
  input?: { path: string; bytes: Uint8Array };
  /** The path of a file that they write. */
  output?: string;
  /** The scene that they start from, if not the last one: none, or that of the opened file. */
  starts?: "empty" | "opened";
  /** Whether their scene is that of the opened file from now on. */
  opens?: boolean;
}

interface Facts {
  solids: number;
  faces: number;
  volume: number;
  triangles?: number;
}

/** The result of a job's last call, or of the one that failed. */
export interface Answer {
  ok: boolean;
  text: string;
  /** The keys that the page reads. */
  data: {
    line?: number;
    column?: number;
    output?: string;
    summary?: string;
    parameters?: Parameter[];
    facts?: Facts;
    bodies?: { facts?: Facts }[];
    addedBodyIds?: string[];
    deviation?: { max: number };
    requirements?: { met: boolean; message: string }[];
    warnings?: string[];
  };
  file?: Uint8Array;
  /** The scene, if the job may have changed it. */
  scene?: Scene;
  /** Whether the worker can take no more jobs. */
  fatal?: boolean;
}

export type ToModeller = (Start & { scene: Scene; opened: Scene }) | Job;

/** The viewport's `Input`. */
export type Input =
  | { resize: { size: [number, number]; scale: number } }
  | { press: { at: [number, number]; pans: boolean } }
  | { move: { at: [number, number] } }
  | { release: { adds: boolean } }
  | { wheel: { at: [number, number]; notches: number } }
  | { key: { key: string } }
  | { nudge: { by: [number, number]; pans: boolean } }
  | { forget: object };

export type ToView = (Start & { canvas: OffscreenCanvas }) | { scene: Scene; isNew: boolean } | { input: Input };

export type FromView = { backend: string; caption: string } | { failure: string };
