# A bracket whose upright comes from a drawing. Its foot and gussets follow whatever outline that has.
from occtmcp import *

drawing = param("drawing", "server/examples/motor-mount.dxf")
thickness = param("thickness", 5, min=3, max=8)
depth = param("depth", 40, min=30, max=70)

upright = Shape.extrude(Wire.read(drawing).on(Plane.XZ), length=-thickness)
sole = upright.extreme_face((0, 0, -1)).bounds
foot = Shape.box(sole.size.x, depth, thickness, origin=sole.min, align=("min", "min", "max"))
foot = foot.filleted(6, edges=foot.edges(between=("foot/+y", "foot/*x")))
part = upright + foot

for x in (sole.min.x + 4, sole.max.x - 4):
    part = part.rib(Wire.line((thickness, 16), (depth - 10, 0)).on(Plane.YZ.offset(x)), 3, name="gusset")

slots = Wire.slot(14, 5.5).rotated((0, 0, 1), math.pi / 2).copies(Places.grid(sole.size.x / 2, 0, 2, 1))
part -= Shape.extrude(slots.on(foot.faces(name="-z")[0]), length=-thickness)
print(f"{len(upright.holes())} holes came from the drawing")
