# A toggle clamp: a four-bar linkage that locks when three of its pins are in line. Its parts are drawn flat, and mated.
from occtmcp import *

reach = param("reach", 70, min=55, max=110)
crank = param("crank", 45, min=42, max=50)
up = Vec(0, 0, 1)


def bar(outline: Wire, thickness: float, **holes: tuple[float, float]) -> Shape:
    part = Shape.extrude(outline, length=thickness).named("bar")
    for name, place in holes.items():
        part = part.drilled(place, up, diameter=6, name=name)
    return part


def strip(*circles: tuple[float, float]) -> Wire:
    return Wire.hull([Wire.circle(radius, origin=(x, 0)) for x, radius in circles])


cheek = Wire.hull([(-22, 0), (36, 0), Wire.circle(9, origin=(0, 36)), Wire.circle(9, origin=(20, 16))])
base = bar(cheek, 6, arm=(0, 36), handle=(20, 16)).on(Plane.XZ) + Shape.box(58, 40, 5, origin=(-22, -26, 0))
base = base.screw_hole([(x, 8, 5) for x in (-14, 28)], -up, "M6")

arm = bar(strip((0, 7), (reach - 7, 5)), 6, pivot=(0, 0), toggle=(20, 0))
arm += Shape.cylinder(6, 14, at=(reach, -7, 3), direction=(0, 1, 0))
arm = arm.screw_hole((reach, -7, 3), (0, 1, 0), "M6", "tapped", name="spindle")
arm = arm.mated("pivot/side|bar/bottom", to=base.edge("arm/side|bar/top"), angle=0)

handle = bar(strip((0, 7), (crank, 7), (120, 5)), 5, pivot=(0, 0), toggle=(crank, 0))
handle += Shape.extrude(Wire.circle(6) - Wire.circle(3), length=-10).named("boss")
handle = handle.mated(["pivot/side", "boss/top"], to=[base.face("handle/side"), base.face("bar/top")], angle=math.pi / 2)

link = bar(strip((0, 6), (crank - 20, 6)), 4, arm=(0, 0), handle=(crank - 20, 0))
link = link.mated([("bar/bottom", arm.face("bar/top")), ("arm/side", arm.face("toggle/side")), ("handle/side", handle.face("toggle/side"))])

ctx = ScriptContext(metadata={"name": "Toggle clamp"})
for number, (name, part, color) in enumerate([("base", base, "gray"), ("arm", arm, "steel"), ("link", link, "brass"), ("handle", handle, "red")]):
    ctx.add(part, id=name, part_number=f"TC-{number + 1:02}", material="steel", color=color)

mouth = min(arm.edges(name="spindle/side"), key=lambda edge: edge.center.z)
ctx.add(Parts.screw("ISO 4017", "M6", 40).mated(to=mouth, offset=22), id="spindle", parent="arm")

# Each pin is pressed into one part, and lets another turn.
pins = [("open", "base", base, "handle", "handle", 21), ("lift", "base", base, "arm", "arm", 12)]
pins += [("knee", "arm", arm, "toggle", "link", 10), ("toggle", "link", link, "handle", "handle", 9)]
for name, carrier, part, hole, moved, length in pins:
    ctx.add(Parts.dowel("ISO 8734", 6, length).mated(to=part.edge(f"{hole}/side|bar/bottom"), flip=True), id=f"{name}_pin", parent=carrier)
    ctx.joint(name, "revolute", carrier, moved, part.edge(f"{hole}/side|bar/top"), limits=(0, math.radians(55)) if name == "open" else None)
ctx.emit(description="A toggle clamp")
