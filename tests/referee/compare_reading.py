"""Times reading and meshing STEP files, beside OCCT, in one run. Both may use every core; the best of three counts.

Usage: python compare_reading.py FILE.step...
"""

import math
import os
import statistics
import subprocess
import sys
import time

from occt_shapes import corners, read_step, sub_shapes
from OCP.BRep import BRep_Tool
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.TopAbs import TopAbs_FACE
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS

ANGLE = 0.5
DEFLECTION = 1e-3  # of the part's diagonal


def occt(path):
    """The deflection, the seconds to read and to mesh, and the triangles."""
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        shape = read_step(path)
        reading = time.perf_counter() - start
        deflection = DEFLECTION * math.dist(*corners(shape))
        start = time.perf_counter()
        BRepMesh_IncrementalMesh(shape, deflection, False, ANGLE, True)
        runs.append((reading, time.perf_counter() - start))
    meshes = [BRep_Tool.Triangulation_s(TopoDS.Face(face), TopLoc_Location()) for face in sub_shapes(shape, TopAbs_FACE)]
    return deflection, [*map(min, zip(*runs)), sum(mesh.NbTriangles() for mesh in meshes if mesh)]


def main(paths):
    rows = []
    for path in paths:
        deflection, theirs = occt(path)
        answer = subprocess.check_output(["cargo", "bench", "--quiet", "-p", "bench", "--bench", "files", "--", str(ANGLE), os.path.abspath(path), str(deflection)])
        rows.append(list(zip(map(float, answer.split()), theirs)))
        (read, mesh, count), name = rows[-1], path.split("/")[-1]
        times = ", ".join(f"{what} {1e3 * a:.1f} ms to {1e3 * b:.1f}" for what, (a, b) in [("read", read), ("mesh", mesh)])
        print(f"{name}: {times}, triangles {count[0]:.0f} to {count[1]}", flush=True)
    for what, pairs in zip(["reading", "meshing", "triangles"], zip(*rows)):
        ours, theirs = map(sum, zip(*pairs))
        mean = statistics.geometric_mean(b / a for a, b in pairs)
        print(f"{what}, OCCT's over ours: {theirs / ours:.2f}x in all, geometric mean {mean:.2f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
