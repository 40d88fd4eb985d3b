// Paints bodies with WebGL 2.

import { type Body, type Chosen, type Vector, dot, plus, run } from "./bodies";
import type { Staging } from "./pick";

const VERTEX = `#version 300 es
in vec3 point, normal, shift;
uniform mat3 axes;
uniform vec3 origin, scale, nudge;
uniform float apart;
out vec3 place, facing;
void main() {
  place = origin + point + shift * apart;
  facing = normal * axes;
  gl_Position = vec4((place * axes + nudge) * scale, 1);
}`;

// Where a solid is cut, the backs of its faces show. They are painted flat and hatched, as the face of the cut,
// and lifted in front of their edges.
const FRAGMENT = `#version 300 es
precision highp float;
in vec3 place, facing;
uniform vec4 color, cut;
uniform bool lit;
uniform float lift;
out vec4 result;
void main() {
  if (dot(place, cut.xyz) > cut.w) discard;
  vec3 way = normalize(facing);
  float light = 0.42 + 0.4 * abs(dot(way, vec3(-0.35, 0.55, 0.76))) + 0.22 * abs(way.z);
  float hatch = mod(gl_FragCoord.x + gl_FragCoord.y, 12.0) < 1.5 ? 0.35 : 0.72;
  bool isCut = !gl_FrontFacing && cut.xyz != vec3(0);
  gl_FragDepth = gl_FragCoord.z - (isCut && lit ? lift : 0.0);
  result = vec4(color.rgb * (!lit ? 1.0 : isCut ? hatch : light), 1) * color.a;
}`;

const HIGHLIGHT = [1, 0.5, 0.05, 1];
const ATTRIBUTES = ["point", "normal", "shift"];

interface Uploaded {
  shifts: Float32Array;
  faces: WebGLVertexArrayObject;
  edges: WebGLVertexArrayObject;
  /** Where each edge's pieces end. */
  pieceEnds: Uint32Array;
  buffers: WebGLBuffer[];
}

export class Painter {
  private readonly gl: WebGL2RenderingContext;
  private readonly program: WebGLProgram;
  private readonly uploaded = new Map<Body, Uploaded>();

  constructor(private readonly canvas: HTMLCanvasElement) {
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!gl) throw new Error("The model cannot be shown, which needs WebGL 2.");
    [this.gl, this.program] = [gl, gl.createProgram()];
    for (const [kind, source] of [
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT],
    ] as const) {
      const shader = gl.createShader(kind) as WebGLShader;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    ATTRIBUTES.forEach((name, at) => gl.bindAttribLocation(this.program, at, name));
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  private upload(body: Body): Uploaded {
    const [{ gl }, buffers, pieces] = [this, [] as WebGLBuffer[], [] as number[]];
    const fill = (target: number, data: ArrayBufferView): void => {
      buffers.unshift(gl.createBuffer());
      gl.bindBuffer(target, buffers[0] ?? null);
      gl.bufferData(target, data, gl.STATIC_DRAW);
    };
    const array = (
      indices: Uint32Array,
      ...attributes: (Float32Array | Int8Array | null)[]
    ): WebGLVertexArrayObject => {
      const made = gl.createVertexArray();
      gl.bindVertexArray(made);
      fill(gl.ELEMENT_ARRAY_BUFFER, indices);
      attributes.forEach((data, at) => {
        if (!data) return;
        fill(gl.ARRAY_BUFFER, data);
        gl.enableVertexAttribArray(at);
        gl.vertexAttribPointer(at, 3, data instanceof Int8Array ? gl.BYTE : gl.FLOAT, true, 0, 0);
      });
      return made;
    };
    const pieceEnds = body.edgeEnds.map((end, edge) => {
      for (let next = run(body.edgeEnds, edge)[0] + 1; next < end; next++) pieces.push(next - 1, next);
      return pieces.length;
    });
    const faces = array(body.triangles, body.points, body.normals, body.shifts);
    const edges = array(Uint32Array.from(pieces), body.edgePoints, null, body.edgeShifts);
    return { shifts: body.shifts, faces, edges, pieceEnds, buffers };
  }

  /** Lets go of what is no longer shown, or has new shifts. */
  private forget(shown: Set<Body>): void {
    for (const [body, { shifts, faces, edges, buffers }] of this.uploaded) {
      if (shown.has(body) && shifts === body.shifts) continue;
      for (const buffer of buffers) this.gl.deleteBuffer(buffer);
      for (const array of [faces, edges]) this.gl.deleteVertexArray(array);
      this.uploaded.delete(body);
    }
  }

  paint({ bodies, camera, apart, cut }: Staging, chosen: Chosen[], ink: Vector): void {
    const { gl, canvas } = this;
    const uniform = (name: string): WebGLUniformLocation | null => gl.getUniformLocation(this.program, name);
    const [width, height, { pixel, target }] = [canvas.clientWidth, canvas.clientHeight, camera];
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const depth = 2 * camera.radius + Math.hypot(...plus(target, camera.pivot, -1));
    gl.uniformMatrix3fv(uniform("axes"), false, camera.axes.flat());
    gl.uniform3f(uniform("scale"), 2 / (width * pixel), 2 / (height * pixel), -1 / depth);
    gl.uniform4fv(uniform("cut"), cut ? [...cut.normal, cut.offset - dot(cut.normal, target)] : [0, 0, 0, 1]);
    gl.uniform1f(uniform("apart"), apart);
    gl.uniform1f(uniform("lift"), (2 * pixel) / depth);
    const draw = (mode: number, [from, to]: [number, number], color: number[], [x, y] = [0, 0]): void => {
      // Edges stand a little in front of their faces.
      gl.uniform3f(uniform("nudge"), x * pixel, y * pixel, mode === gl.LINES ? 1.5 * pixel : 0);
      gl.uniform1i(uniform("lit"), Number(mode !== gl.LINES));
      gl.uniform4fv(uniform("color"), color);
      gl.drawElements(mode, to - from, gl.UNSIGNED_INT, 4 * from);
    };
    this.forget(new Set(bodies));
    for (const body of bodies.toSorted((a, b) => b.listed.color[3] - a.listed.color[3])) {
      const own = this.uploaded.get(body) ?? this.upload(body);
      const picked = (kind: Chosen["kind"]): number[] =>
        chosen.filter((each) => each.bodyId === body.listed.id && each.kind === kind).map(({ index }) => index);
      this.uploaded.set(body, own);
      gl.uniform3fv(uniform("origin"), plus(body.origin, target, -1));
      gl.bindVertexArray(own.faces);
      draw(gl.TRIANGLES, [0, body.triangles.length], picked("body").length > 0 ? HIGHLIGHT : body.listed.color);
      for (const [from, to] of picked("face").map((face) => run(body.faceEnds, face))) {
        draw(gl.TRIANGLES, [3 * from, 3 * to], HIGHLIGHT);
      }
      gl.bindVertexArray(own.edges);
      draw(gl.LINES, [0, own.pieceEnds.at(-1) ?? 0], [...ink, 1]);
      // A line is one pixel wide, so a wider one is several.
      for (const edge of picked("edge")) {
        for (const x of [-1, 0, 1])
          for (const y of [-1, 0, 1]) draw(gl.LINES, run(own.pieceEnds, edge), HIGHLIGHT, [x, y]);
      }
    }
  }
}
