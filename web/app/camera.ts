// A parallel camera that circles a point, with Z up. Places on the screen are in CSS pixels from its middle, with y down.

import type { Pair } from "../page/gestures";
import { type Vector, dot, plus } from "./bodies";

const ISO: Pair = [Math.PI / 4, Math.atan(Math.SQRT1_2)];

export class Camera {
  target: Vector = [0, 0, 0];
  /** The size of a pixel, in mm. */
  pixel = 1;
  /** The middle of the model, and the radius of a ball round it. */
  pivot: Vector = [0, 0, 0];
  radius = 1;
  private angles = ISO;

  /** To the right, up, and towards the viewer. */
  get axes(): [Vector, Vector, Vector] {
    const [round, above] = this.angles;
    const [sin, cos, up, out] = [Math.sin(round), Math.cos(round), Math.sin(above), Math.cos(above)];
    return [
      [cos, sin, 0],
      [-sin * up, cos * up, out],
      [sin * out, -cos * out, up],
    ];
  }

  /** Gives each point's place on the screen, and how near it is, all in pixels. */
  projection(): (point: Vector) => Vector {
    const [[right, up, back], { target, pixel }] = [this.axes, this];
    return (point) => {
      const arm = plus(point, target, -1);
      return [dot(arm, right) / pixel, -dot(arm, up) / pixel, dot(arm, back) / pixel];
    };
  }

  pan([x, y]: Pair): void {
    this.target = plus(plus(this.target, this.axes[0], -x * this.pixel), this.axes[1], y * this.pixel);
  }

  turn([x, y]: Pair): void {
    const [seenX, seenY] = this.projection()(this.pivot);
    const above = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.angles[1] + 0.008 * y));
    [this.angles, this.target] = [[this.angles[0] - 0.008 * x, above], this.pivot];
    this.pan([seenX, seenY]);
  }

  zoom([x, y]: Pair, factor: number): void {
    this.pan([-x, -y]);
    this.pixel = Math.max(1e-6 * this.radius, Math.min(this.radius, this.pixel / factor));
    this.pan([x, y]);
  }

  enclose([low, high]: [Vector, Vector]): void {
    const diagonal = plus(high, low, -1);
    [this.pivot, this.radius] = [plus(low, diagonal, 0.5), Math.max(Math.hypot(...diagonal) / 2, 1e-6)];
  }

  fit([width, height]: Pair): void {
    [this.target, this.pixel] = [this.pivot, (2.05 * this.radius) / Math.max(1, Math.min(width, height))];
  }
}
