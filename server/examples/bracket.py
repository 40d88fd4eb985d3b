# An angle bracket with a gusset, and a row of holes in each leg.
from occtmcp import *

width = param("width", 60, min=40, max=160)
leg = param("leg", 45, min=30, max=90)
wall = param("wall", 4, min=2, max=8)
pairs = param("pairs", 1, min=1, max=3)

foot = Shape.box(width, leg, wall, origin=(-width / 2, 0, 0))
back = Shape.box(width, wall, leg, origin=(-width / 2, 0, 0))
part = foot + back
part = part.filleted(wall, edges=part.edges(between=("foot/+z", "back/+y")), name="root")
part = part.filleted(6, edges=part.edges(between=("foot/+y", "foot/*x")) + part.edges(between=("back/+z", "back/*x")), name="corner")

side = Wire.polygon([(-wall / 2, wall, wall), (-wall / 2, 0.75 * leg, wall), (-wall / 2, wall, 0.75 * leg)])
gusset = Shape.extrude(side, (1, 0, 0), wall)
part = part + gusset

for i in range(pairs):
    at = leg - 8 - i * (leg - 2 * wall - 12) / max(pairs - 1, 2)
    for x in (9 - width / 2, width / 2 - 9):
        part = part.drilled((x, at, 0), (0, 0, 1), 2.2, name="bolt").drilled((x, 0, at), (0, 1, 0), 2.2, name="screw")

ctx = ScriptContext()
ctx.add(part, id="bracket", color=ScriptContext.Colors.steel, name="Angle bracket")
ctx.emit(description="An angle bracket")
