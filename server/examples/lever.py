# A hand lever: a hub and an eye joined by arcs that touch both, with a window, a keyway and a set screw.
from occtmcp import *

reach = param("reach", 80, min=60, max=140)
bore = param("bore", 12, min=8, max=16)
screw = param("screw", "M5", choices=["M4", "M5", "M6"])

hub, eye = Wire.circle(14), Wire.circle(8, origin=(reach, 0))

# Of all the arcs that touch both, the flanks are those that bend in towards the arm.
arcs = Wire.tangent_arcs(hub, eye, 2.5 * reach)
upper = min((arc for arc in arcs if arc.start.y > 0 and arc.end.y > 0), key=lambda arc: arc.point_at(0.5).y)
lower = upper.mirrored(Plane.XZ)
ends = [Wire.arc(upper.start, (-14, 0), lower.start), Wire.arc(upper.end, (reach + 8, 0), lower.end)]
window = Wire.hull([Wire.circle(5, origin=(24, 0)), Wire.circle(2.5, origin=(reach - 18, 0))])

arm = Shape.extrude(Wire.join([upper, lower, *ends]) - window, length=4, both=True)
boss = Shape.extrude(Wire.circle(12), length=9, both=True)
keyway = Wire.rectangle(bore / 2 + 2, 4, align=("min", "center"))
bores = Shape.extrude(Wire.circle(bore / 2) + keyway + Wire.circle(4, origin=(reach, 0)), length=10, both=True)

part = arm + boss
part = part.filleted(1.5, edges=part.edges(between=("arm/*", "boss/side"))) - bores
part = part.tapped((-14, 0, 0), (1, 0, 0), screw, depth=14, name="set_screw")
