"""Seeded chains that mix booleans with blends, shells, sweeps and lofts. Each step is refused, or valid to OCCT.

OCCT must also measure the volume that the server reports, and a step that can only add or only remove must have done so.
A step that is refused is left out of its chain, and one that finds no edges to blend is not counted.
Usage: python compare_edits.py FROM TO [--refusals]
"""

import math
import random
import sys
from collections import Counter

from casebook import EPILOGUE
from occt_shapes import measure, read_brep
from OCP.BRepGProp import BRepGProp
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.GProp import GProp_GProps
from random_cases import AXES, _primitive
from server import Broken, Refused, Server

START = "part = Shape.box(20, 20, 10, origin=(-10, -10, -5))\n"
REFUSALS = "--refusals" in sys.argv
STEPS = 6
DEFLECTION = 1e-3


def _point(rng):
    return tuple(rng.randint(-4, 4) * 2.5 for _ in range(3))


def _section(rng):
    return rng.choice(["Wire.circle(1.5)", "Wire.rectangle(3, 2)", "Wire.rectangle(4, 3).filleted(1)", "Wire.ellipse(2, 1)"])


def _form(rng):
    reach, rise = rng.randint(3, 6) * 2.5, rng.randint(2, 5) * 2.5
    path = rng.choice([
        f"Wire.polygon([(0, 0, 0), (0, 0, {rise}), ({reach}, 0, {rise})], closed=False)",
        f"Wire.arc((0, 0, 0), ({reach}, 0, {reach}), ({2 * reach}, 0, 0))",
        f"Wire.interpolate([(0, 0, 0), (0, 0, {rise}), (3, 2, {rise + reach})])",
    ])
    form = rng.choice([
        f"Shape.sweep({_section(rng)}, {path})",
        f"Shape.loft([{_section(rng)}.scaled(3), {_section(rng)}.translated((1, 0, {rise + 5}))])",
    ])
    return f"{form}.rotated({rng.choice(AXES)}, {rng.choice([0, math.pi / 2, 0.7])}).translated({_point(rng)})"


def _step(rng):
    """Its kind, its line, and the sign of the change in volume, or 0 if it may have either."""
    kind = rng.choice(["boolean", "boolean", "sweep", "fillet", "fillet", "chamfer", "shell"])
    if kind in ("boolean", "sweep"):
        operator = rng.choice("+-")
        tool = _form(rng) if kind == "sweep" else _primitive(rng, rng.choice(["machined", "turned", "generic"]))
        return kind, f"part = part {operator} {tool}", 1 if operator == "+" else -1
    size = rng.choice([0.2, 0.5, 1])
    if kind == "shell":
        return kind, f"part = part.shelled({size}, open_faces=[part.extreme_face({rng.choice(AXES)})])", -1
    convexity, every = rng.choice(["convex", "convex", "concave"]), rng.choice([1, 3, 7, 1000])
    edges = f'[e for e in part.edges() if e.convexity == "{convexity}"][{rng.randrange(min(every, 3))}::{every}]'
    return kind, f"part = part.{kind}ed({size}, edges={edges})", 0


def _has_volume(shape, found, volume):
    """OCCT's integrator mismeasures extruded curves and some splines, so its fine mesh and its slow integrator are asked too."""
    if math.isclose(found["volume"], volume, rel_tol=1e-4):
        return True
    BRepMesh_IncrementalMesh(shape, DEFLECTION, False, 0.1, True)
    second = GProp_GProps()
    BRepGProp.VolumeProperties_s(shape, second, UseTriangulation=True)
    if abs(second.Mass() - volume) <= DEFLECTION * found["area"] / 3:
        return True
    BRepGProp.VolumePropertiesGK_s(shape, second, 1e-7, True, True)
    return math.isclose(second.Mass(), volume, rel_tol=1e-6)


def _chain(server, seed, counts):
    rng, script, volume = random.Random(f"edits/{seed}"), START, 4000
    for _ in range(STEPS):
        kind, line, sign = _step(rng)
        try:
            server.call("execute_script", code=f"{script}{line}{EPILOGUE}".replace("Context()", "Context(export_step=False)"))
        except Refused as error:
            counts[kind, "refused"] += "no edge was given" not in str(error)
            if REFUSALS:
                print(f"#--- refused {seed}\n{' '.join(str(error).split())[:250]}\n{script}{line}\n", flush=True)
            continue
        except Broken as error:
            server.restart()
            return "broken", f"{error}\n{script}{line}"
        script += line + "\n"
        before, volume = volume, server.call("compute_metrics", bodyId="part")["volume"]
        shape = read_brep(server.body_file("part"))
        found = measure(shape)
        if not found["valid"]:
            return "invalid", script
        if not _has_volume(shape, found, volume) or sign * (volume - before) < -1e-6 * before:
            return "volume", f"{before} became {volume}, and OCCT finds {found['volume']}\n{script}"
        counts[kind, "valid"] += 1


def main(seeds, command="target/release/occtmcp"):
    counts, faults = Counter(), Counter()
    with Server(command) as server:
        for seed in seeds:
            if fault := _chain(server, seed, counts):
                faults[fault[0]] += 1
                print(f"#--- {fault[0]} {seed}\n{fault[1]}", flush=True)
    for kind in sorted({kind for kind, _ in counts}):
        print(f"{kind}: {counts[kind, 'valid']} valid, {counts[kind, 'refused']} refused")
    print(f"faults: {dict(faults)}")
    return not faults


if __name__ == "__main__":
    sys.exit(0 if main(range(*map(int, sys.argv[1:3]))) else 1)
