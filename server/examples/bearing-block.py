# A bearing block on a foot, with two ribs and four bolt holes.
from occtmcp import *

bore = param("bore", 22, min=8, max=30)

foot = Shape.extrude(Wire.rectangle(96, 44).filleted(8), (0, 0, 1), 8)
tower = Shape.box(42, 20, 30, origin=(-21, -10, 0)) + Shape.cylinder(21, 20, at=(0, -10, 30), direction=(0, 1, 0))
rib = Shape.extrude(Wire.polygon([(21, -2.5, 8), (44, -2.5, 8), (21, -2.5, 28)]), (0, 1, 0), 5)
part = foot.union(tower, rib, rib.mirrored((1, 0, 0)))

part = part.drilled((0, -10, 30), (0, 1, 0), bore / 2).drilled((0, -10, 30), (0, 1, 0), bore / 2 + 3, depth=7)
for x in (-38, 38):
    for y in (-13, 13):
        part = part.drilled((x, y, 8), (0, 0, -1), 3.3)

ctx = ScriptContext()
ctx.add(part, id="block", color=ScriptContext.Colors.steel, name="Bearing block")
ctx.emit(description="A bearing block")
