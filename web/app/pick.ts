// What is under a place on the screen.

import type { Pair } from "../page/gestures";
import { type Body, type Chosen, type Vector, dot, plus, run } from "./bodies";
import type { Camera } from "./camera";

/** How the bodies are shown. What is beyond `offset` along `normal` is cut away. */
export interface Staging {
  bodies: Body[];
  camera: Camera;
  apart: number;
  cut?: { normal: Vector; offset: number };
}

/** A click reaches this far for an edge, in pixels. */
const CLOSE = 5;

interface Found {
  chosen?: Chosen;
  near: number;
}

function frontFace({ bodies, camera, apart, cut }: Staging, [x, y]: Pair): Found {
  const project = camera.projection();
  let best: Found = { near: -Infinity };
  for (const body of bodies) {
    const seen = Array.from({ length: body.points.length / 3 }, (_, at) => project(body.point(at, apart)));
    for (let triangle = 0; 3 * triangle < body.triangles.length; triangle++) {
      const corners = [...body.triangles.subarray(3 * triangle, 3 * triangle + 3)] as Vector;
      const [a, b, c] = corners.map((corner) => seen[corner]) as [Vector, Vector, Vector];
      const area = (p: Vector, q: Vector): number => (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x);
      const whole = area(b, c) + area(c, a) + area(a, b);
      const shares: Vector = [area(b, c) / whole, area(c, a) / whole, area(a, b) / whole];
      const near = dot(shares, [a[2], b[2], c[2]]);
      if (!shares.every((share) => share >= -1e-9) || near <= best.near) continue;
      if (cut && dot(shares, corners.map((at) => dot(body.point(at, apart), cut.normal)) as Vector) > cut.offset)
        continue;
      const [bodyId, index] = [body.listed.id, body.faceEnds.findIndex((end) => triangle < end)];
      // The back of a face shows where a solid is cut, and that is no face of the model's.
      const isBody = index < 0 || (cut && whole > 0);
      best = { near, chosen: isBody ? { bodyId, kind: "body", index: 0 } : { bodyId, kind: "face", index } };
    }
  }
  return best;
}

/** An edge that is close and not hidden, or else the face in front. */
export function pick(staging: Staging, at: Pair): Chosen | undefined {
  const [{ bodies, camera, apart, cut }, close] = [staging, [] as (Found & { far: number; place: Pair })[]];
  const project = camera.projection();
  for (const body of bodies) {
    for (let index = 0; index < body.edgeEnds.length; index++) {
      const [first, end] = run(body.edgeEnds, index);
      for (let next = first + 1; next < end; next++) {
        const [from, to] = [body.edgePoint(next - 1, apart), body.edgePoint(next, apart)];
        const [a, b] = [project(from), project(to)];
        const [along, arm]: [Vector, Vector] = [
          [b[0] - a[0], b[1] - a[1], 0],
          [at[0] - a[0], at[1] - a[1], 0],
        ];
        const share = Math.max(0, Math.min(1, dot(arm, along) / dot(along, along) || 0));
        const [far, point] = [Math.hypot(...plus(arm, along, -share)), plus(from, plus(to, from, -1), share)];
        if (far > CLOSE || (cut && dot(point, cut.normal) > cut.offset)) continue;
        const [x, y, near] = project(point);
        close.push({ far, near, place: [x, y], chosen: { bodyId: body.listed.id, kind: "edge", index } });
      }
    }
  }
  const nearest = close.toSorted((a, b) => a.far - b.far).slice(0, 6);
  return (nearest.find(({ near, place }) => frontFace(staging, place).near < near + 2) ?? frontFace(staging, at))
    .chosen;
}
