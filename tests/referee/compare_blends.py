"""Fillets and chamfers sharp edges of sound solids one at a time, by 2% of their length, beside OCCT.

Usage: python compare_blends.py FILE.brep...
"""

import ast
import math
import multiprocessing
import sys
from collections import Counter

from casebook import EPILOGUE
from occt_shapes import measure, read_brep, sub_shapes
from OCP.BRepFilletAPI import BRepFilletAPI_MakeChamfer, BRepFilletAPI_MakeFillet
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopoDS import TopoDS
from server import Broken, Refused, Server

MAKERS = {"fillet": (BRepFilletAPI_MakeFillet, "radius"), "chamfer": (BRepFilletAPI_MakeChamfer, "distance")}
MOST_EDGES = 20


def _blend(path, kind, index, size, answer):
    shape = read_brep(path)
    maker = MAKERS[kind][0](shape)
    try:
        maker.Add(size, TopoDS.Edge(sub_shapes(shape, TopAbs_EDGE)[index]))
        found = measure(maker.Shape())
    except Exception:
        found = {"valid": False}
    answer.send(found["volume"] if found["valid"] else None)


def occt_volume(*job):
    """In a child process, since OCCT may crash or hang."""
    reader, writer = multiprocessing.Pipe(False)
    child = multiprocessing.Process(target=_blend, args=(*job, writer))
    child.start()
    child.join(20)
    child.kill()
    return reader.recv() if reader.poll() else None


def sharp_edges(server, path):
    script = f"""part = Shape.read({path!r})
sharp = [[str(e), e.length] for e in part.edges() if e.convexity != "smooth"]
print(sharp[::max(1, math.ceil(len(sharp) / {MOST_EDGES}))])"""
    reply = server.request("tools/call", {"name": "execute_script", "arguments": {"code": script + EPILOGUE}})
    edges = [] if reply.get("isError") else ast.literal_eval(reply["structuredContent"]["output"])
    return [(int(name[5:-1]), length) for name, length in edges]


def our_result(server, kind, index, size):
    feature = {"kind": kind, "edges": [index], MAKERS[kind][1]: size}
    change = server.call("apply_feature", bodyId="part", feature=feature, outputBodyId="blended")["facts"]["change"]
    found = measure(read_brep(server.body_file("blended")))
    server.call("remove_body", bodyId="blended")
    return found | {"change": change["volume"]}


def main(paths, reference=occt_volume, command="target/release/occtmcp"):
    counts = Counter()
    with Server(command) as server:
        for path in paths:
            before = measure(read_brep(path))
            if not before["valid"] or before["solids"] != 1:
                continue
            for index, length in sharp_edges(server, path):
                for kind in MAKERS:
                    theirs, name = reference(path, kind, index, 0.02 * length), f"{path.split('/')[-1]} {kind} {index}"
                    counts.update(tried=1, occt=theirs is not None)
                    try:
                        ours = our_result(server, kind, index, 0.02 * length)
                    except Broken as error:
                        print(f"broken {name}: {error}", flush=True)
                        counts.update(broken=1)
                        server.restart()
                        continue
                    except Refused as error:
                        if theirs is not None:
                            print(f"refused {name}: {error}", flush=True)
                        continue
                    differs = theirs is not None and not math.isclose(ours["volume"], theirs, rel_tol=1e-5)
                    counts.update(ours=1, invalid=not ours["valid"], both=theirs is not None, differ=differs)
                    if differs or not ours["valid"]:
                        changes = [volume and volume - before["volume"] for volume in (ours["volume"], theirs)]
                        print(f"{'differs' if ours['valid'] else 'invalid'} {name}: {ours['change']} {changes}", flush=True)
    print(dict(counts))
    return counts["ours"] >= counts["occt"] and not counts["invalid"] and not counts["broken"]


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
