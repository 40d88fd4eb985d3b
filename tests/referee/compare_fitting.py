"""Sends parts through STL and fit_solid, at two qualities and in a random pose, and counts those that come back.

Usage: python compare_fitting.py SERVER FIRST_SEED END_SEED. The parts are the `part` cases, and `machined` and `turned` chains.
OCCT judges each solid, and measures from the mesh's worst triangles to it.
"""

import random
import struct
import sys
from collections import Counter
from pathlib import Path

from OCP.BRep import BRep_Builder
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeVertex
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepGProp import BRepGProp
from OCP.BRepTools import BRepTools
from OCP.gp import gp_Pnt
from OCP.GProp import GProp_GProps
from OCP.TopAbs import TopAbs_SHELL
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS_Shape

from random_cases import _chain, _primitive
from server import Refused, Server

QUALITIES = [(0.1, 0.5), (0.01, 0.2)]


def parts(seeds):
    for text in (Path(__file__).parent.parent / "cases" / "part.star").read_text().split("#--- ")[1:]:
        yield "part", *text.split("\n", 1)
    for family in ("machined", "turned"):
        for seed in seeds:
            rng = random.Random(f"{family}/{seed}")
            operands = ["Shape.box(20, 20, 10, origin=(-10, -10, -5))"] + [_primitive(rng, family) for _ in range(rng.randint(3, 7))]
            yield family, seed, _chain(operands, [rng.choice("+--") for _ in operands[1:]])


def kinds(server, body):
    return Counter(face["surfaceType"] for face in server.call("query_topology", bodyId=body, entity="face", limit=5000)["results"])


def farthest(shape, stl, rng):
    """Of the middles of the sides of some triangles."""
    triangles = [struct.unpack_from("<9f", stl, at) for at in range(96, len(stl), 50)]
    shells, found = [], TopExp_Explorer(shape, TopAbs_SHELL)
    while found.More():
        shells.append(found.Current())
        found.Next()
    points = [[(each[k + 3 * side] + each[(k + 3 * side + 3) % 9]) / 2 for k in range(3)] for each in rng.sample(triangles, 4) for side in range(3)]
    return max(min(BRepExtrema_DistShapeShape(BRepBuilderAPI_MakeVertex(gp_Pnt(*point)).Vertex(), shell).Value() for shell in shells) for point in points)


def verdict(server, volume, quality, rng):
    path = server.scratch / "part.stl"
    server.call("export_scene", format="stl", outputPath=str(path), bodyIds=["part"], linearDeflection=quality[0], angularDeflection=quality[1])
    mesh = server.call("import_file", inputPath=str(path), idPrefix=f"mesh{quality[0]}")["bodyId"]
    try:
        fitted = server.call("fit_solid", bodyId=mesh)
    except Refused as refusal:
        return "refused", str(refusal)[:150]
    shape, solid, reported = TopoDS_Shape(), fitted["bodyId"], fitted["deviation"]["max"]
    BRepTools.Read_s(shape, str(server.body_file(solid)), BRep_Builder())
    measured = max(server.call("measure_deviation", fromBodyId=mesh, toBodyId=solid)["symmetricHausdorff"], farthest(shape, path.read_bytes(), rng))
    if measured > reported:
        return "BEYOND", f"{measured} > {reported}"
    theirs = GProp_GProps()
    BRepGProp.VolumeProperties_s(shape, theirs, 1e-7)
    if not BRepCheck_Analyzer(shape).IsValid() or abs(theirs.Mass() / fitted["facts"]["volume"] - 1) > 1e-4:
        return "INVALID", ""
    was, now, off = kinds(server, "part"), kinds(server, solid), abs(fitted["facts"]["volume"] / volume - 1)
    return ("same", "") if was == now and off <= 1e-4 else ("differs", f"+{dict(now - was)} -{dict(was - now)}, volume by {off:.1e}")


def main(command, first, end):
    totals = {}
    for family, name, script in parts(range(int(first), int(end))):
        rng = random.Random(f"pose/{family}/{name}")
        axis, shift = ([round(rng.gauss(0, size), 3) for _ in range(3)] for size in (1, 20))
        with Server(command) as server:
            try:
                server.call("execute_script", code=f"{script}\npart = part.rotated({axis}, {rng.uniform(0.1, 3):.3f}).translated({shift})")
            except Refused:
                continue
            volume = server.call("compute_metrics", bodyId="part")["volume"]
            for quality in QUALITIES:
                outcome, why = verdict(server, volume, quality, rng)
                totals.setdefault(family, Counter())[outcome] += 1
                if why or outcome != "same":
                    print(f"{family}/{name} at {quality[0]}: {outcome} {why}", flush=True)
    for family, counts in totals.items():
        print(family, dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
