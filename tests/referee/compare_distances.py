"""Compares distances with OCCT's BRepExtrema, and times both.

A file of one part is set beside a turned copy of itself and beside a torus. One of several gets a report on all pairs.
Usage: python compare_distances.py SERVER FILE...
"""

import sys
import time

from occt_shapes import read_brep
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from server import Server


def surround(server, body):
    box = server.call("compute_metrics", bodyId=body)["boundingBox"]
    middle = [(low + high) / 2 for low, high in zip(box["min"], box["max"])]
    size = sum((high - low) ** 2 for low, high in zip(box["min"], box["max"])) ** 0.5
    code = f"""ctx = ScriptContext(export_step=False, replace=False)
ctx.add(ctx.body("{body}").rotated((1, 2, 3), 1, {middle}).translated(({0.9 * size}, {0.4 * size}, {0.3 * size})), id="copy")
ctx.add(Shape.torus({0.6 * size}, {0.08 * size}, at={middle}, direction=(3, 1, 2)), id="ring")
ctx.emit()"""
    server.call("execute_script", code=code)
    return [body, "copy", "ring"]


def main(command, paths):
    server = Server(command)
    for path in paths:
        server.restart(empty=True)
        ids = server.call("import_file", inputPath=path, splitParts=True)["addedBodyIds"]
        ids = ids if len(ids) > 1 else surround(server, ids[0])
        start = time.perf_counter()
        pairs = server.call("analyze_clearance", bodyIds=ids)["pairs"]
        ours, shapes = time.perf_counter() - start, {body: read_brep(server.body_file(body)) for body in ids}
        start = time.perf_counter()
        wanted = [BRepExtrema_DistShapeShape(shapes[pair["a"]], shapes[pair["b"]]).Value() for pair in pairs]
        theirs, apart = time.perf_counter() - start, [pair["minDistance"] - value for pair, value in zip(pairs, wanted)]
        print(f"{path.split('/')[-1]}: {len(pairs)} pairs, ours less OCCT's from {min(apart):.1e} to {max(apart):.1e}, {ours:.2f} s to {theirs:.2f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
