"""Compares the front, top and right views of the part/ cases with OCCT's hidden-line pass, and times drawings and pictures.

A stretch that OCCT gives twice counts once, and as visible if either is. Each DXF is audited. The best of three times counts.
Usage: python compare_views.py SERVER, with ezdxf installed.
"""

import math
import statistics
import sys
import time
from collections import defaultdict

import casebook
import ezdxf
import occt_script
from ezdxf.path import make_path
from occt_shapes import corners, read_brep, sub_shapes
from OCP.BRepAdaptor import BRepAdaptor_Curve
from OCP.GCPnts import GCPnts_QuasiUniformDeflection
from OCP.GeomAbs import GeomAbs_BSplineCurve
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt
from OCP.HLRAlgo import HLRAlgo_Projector
from OCP.HLRBRep import HLRBRep_Algo, HLRBRep_HLRToShape
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopoDS import TopoDS
from server import Server

VIEWS = {"front": ((0, -1, 0), (1, 0, 0)), "top": ((0, 0, 1), (1, 0, 0)), "right": ((1, 0, 0), (0, 1, 0))}


def best(work):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def hide(shape, back, right):
    algo = HLRBRep_Algo()
    algo.Add(shape)
    algo.Projector(HLRAlgo_Projector(gp_Ax2(gp_Pnt(), gp_Dir(*back), gp_Dir(*right))))
    algo.Update()
    algo.Hide()
    found = HLRBRep_HLRToShape(algo)
    return [[found.VCompound(), found.OutLineVCompound()], [found.HCompound(), found.OutLineHCompound()]]


def sag(curve):
    """OCCT gives some curves as coarse polygons. This is how far one may stray from its curve, by the turns at its corners."""
    if curve.GetType() != GeomAbs_BSplineCurve or curve.Degree() != 1:
        return 0
    poles = [complex(*curve.BSpline().Pole(i + 1).Coord()[:2]) for i in range(curve.NbPoles())]
    sides = [b - a for a, b in zip(poles, poles[1:]) if a != b]
    return max((max(abs(a), abs(b)) * abs((b / a).imag / abs(b / a)) / 6 for a, b in zip(sides, sides[1:])), default=0)


def lengths(compounds, size):
    """Visible and hidden, without what lies on an earlier line."""
    step, drawn, totals = size / 1500, defaultdict(list), [0, 0]
    for kind, group in enumerate(compounds):
        for edge in (edge for compound in group if not compound.IsNull() for edge in sub_shapes(compound, TopAbs_EDGE)):
            curve = BRepAdaptor_Curve(TopoDS.Edge(edge))
            stops, stray = GCPnts_QuasiUniformDeflection(curve, size * 2e-6), max(size * 1e-5, sag(curve))
            points = [complex(stops.Value(i + 1).X(), stops.Value(i + 1).Y()) for i in range(stops.NbPoints())]
            for a, b in ((a, b) for a, b in zip(points, points[1:]) if a != b):
                count = math.ceil(abs(b - a) / step)
                half = (b - a) / count / 2
                for middle in (a + half * (2 * i + 1) for i in range(count)):
                    x, y = round(middle.real / step), round(middle.imag / step)
                    near = (((middle - at) / way, way, its) for i in (-1, 0, 1) for j in (-1, 0, 1) for at, way, its in drawn.get((x + i, y + j), ()))
                    if not any(abs(off.real) < 1.001 and abs(off.imag * way) < max(stray, its) for off, way, its in near):
                        totals[kind] += 2 * abs(half)
                        drawn[x, y].append((middle, half, stray))
    return totals


def drawn_lengths(path):
    document = ezdxf.readfile(path)
    assert not document.audit().has_errors
    curves = [[list(make_path(each).flattening(1e-4)) for each in document.modelspace().query(f'*[layer=="{layer}"]')] for layer in ("VISIBLE", "HIDDEN")]
    return [sum(a.distance(b) for points in group for a, b in zip(points, points[1:])) for group in curves]


def main(command):
    server, ratios = Server(command + " --no-gpu"), defaultdict(list)
    path = str(server.scratch / "sheet.dxf")
    for case in casebook.load(prefixes=["part/"]):
        server.call("execute_script", code=case.script + casebook.EPILOGUE)
        shape = read_brep(server.body_file("part"))
        spec = {"sheet": {"size": "a1", "scale": "1:1"}, "views": list(VIEWS)}
        ours, _ = best(lambda: server.call("generate_drawing", outputPath=path, spec=spec))
        theirs, hidden = best(lambda: [hide(shape, *view) for view in VIEWS.values()])
        ratios["drawing"].append(theirs / ours)
        wanted = [sum(kind) for kind in zip(*(lengths(view, math.dist(*corners(shape))) for view in hidden))]
        found = drawn_lengths(path)
        picture, _ = best(lambda: server.call("render_preview"))
        try:
            ratios["picture"].append(best(lambda: occt_script.build(case.script))[0] / picture)
        except Exception:
            print("OCCT cannot build", case.name)
        apart = ", ".join(f"{kind} {a:.1f} to {b:.1f} ({100 * (a / b - 1):+.2f}%)" for kind, a, b in zip(["visible", "hidden"], found, wanted) if b)
        print(f"{case.name}: {apart}; drawing {1e3 * ours:.0f} ms to {1e3 * theirs:.0f}, picture {1e3 * picture:.0f} ms", flush=True)
    for what, each in ratios.items():
        print(f"{what}, OCCT's time over ours: geometric mean {statistics.geometric_mean(each):.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
