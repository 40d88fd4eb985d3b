// The scene's meshes, as the server packs them.

export type Vector = [number, number, number];

export interface Listed {
  id: string;
  title: string;
  color: [number, number, number, number];
  digest: string;
}

export type Packed = { origin: Vector } & Record<
  "points" | "normals" | "triangles" | "faceEnds" | "edgePoints" | "edgeEnds" | "edgeFaces",
  string
>;

export interface Chosen {
  bodyId: string;
  kind: "body" | "face" | "edge";
  index: number;
}

export function bytes(text: string): ArrayBuffer {
  return Uint8Array.from(atob(text), (each) => each.charCodeAt(0)).buffer;
}

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** `a`, and some multiple of `b`. */
export const plus = (a: Vector, b: Vector, times = 1): Vector => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];

export function vector(all: Float32Array, at: number): Vector {
  return [all[3 * at] ?? 0, all[3 * at + 1] ?? 0, all[3 * at + 2] ?? 0];
}

/** The items of one of some runs, given where each ends. */
export function run(ends: Uint32Array, at: number): [from: number, to: number] {
  return [ends[at - 1] ?? 0, ends[at] ?? 0];
}

export class Body {
  readonly origin: Vector;
  readonly points: Float32Array;
  readonly normals: Int8Array;
  readonly triangles: Uint32Array;
  readonly faceEnds: Uint32Array;
  readonly edgePoints: Float32Array;
  readonly edgeEnds: Uint32Array;
  private readonly edgeFaces: Uint32Array;
  /** For each point and each point of an edge, how far it moves when the parts are pulled apart. */
  shifts: Float32Array;
  edgeShifts: Float32Array;

  constructor(
    public listed: Listed,
    packed: Packed,
  ) {
    this.origin = packed.origin;
    this.points = new Float32Array(bytes(packed.points));
    this.normals = new Int8Array(bytes(packed.normals));
    this.triangles = new Uint32Array(bytes(packed.triangles));
    this.faceEnds = new Uint32Array(bytes(packed.faceEnds));
    this.edgePoints = new Float32Array(bytes(packed.edgePoints));
    this.edgeEnds = new Uint32Array(bytes(packed.edgeEnds));
    this.edgeFaces = new Uint32Array(bytes(packed.edgeFaces));
    this.shifts = new Float32Array(this.points.length);
    this.edgeShifts = new Float32Array(this.edgePoints.length);
  }

  /** From the shift of each face. */
  explode(ofFaces: Float32Array): void {
    [this.shifts, this.edgeShifts] = [this.shifts.slice(), this.edgeShifts.slice()];
    for (let [corner, face] = [0, 0]; corner < this.triangles.length; corner++) {
      while (corner >= 3 * (this.faceEnds[face] ?? Infinity)) face++;
      this.shifts.set(vector(ofFaces, face), 3 * (this.triangles[corner] ?? 0));
    }
    this.edgeFaces.forEach((face, edge) => {
      const [from, to] = run(this.edgeEnds, edge);
      for (let at = from; at < to; at++) this.edgeShifts.set(vector(ofFaces, face), 3 * at);
    });
  }

  point(at: number, apart: number): Vector {
    return plus(plus(this.origin, vector(this.points, at)), vector(this.shifts, at), apart);
  }

  edgePoint(at: number, apart: number): Vector {
    return plus(plus(this.origin, vector(this.edgePoints, at)), vector(this.edgeShifts, at), apart);
  }
}

/** The lowest and the highest corner of the box round some bodies. */
export function bounds(bodies: Body[], apart: number): [Vector, Vector] {
  const [low, high] = [Infinity, -Infinity].map((far): Vector => [far, far, far]) as [Vector, Vector];
  const take = (point: Vector): void => {
    for (const k of [0, 1, 2] as const) [low[k], high[k]] = [Math.min(low[k], point[k]), Math.max(high[k], point[k])];
  };
  for (const body of bodies) {
    for (let at = 0; 3 * at < body.points.length; at++) take(body.point(at, apart));
    for (let at = 0; 3 * at < body.edgePoints.length; at++) take(body.edgePoint(at, apart));
  }
  return low[0] <= high[0]
    ? [low, high]
    : [
        [-1, -1, -1],
        [1, 1, 1],
      ];
}
