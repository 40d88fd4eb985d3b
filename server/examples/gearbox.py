# A reduction gearbox. Every part is placed by a mate, and the shafts turn in the ratio of their gears.
from occtmcp import *

module = param("module", 1.5, choices=[1.5, 2])
teeth = {"input": 18, "output": param("teeth", 45, min=24, max=60)}
face = param("face", 14, min=12, max=24)
floor, collar, down = 11, 4, Vec(0, 0, -1)
height = floor + face + 2 * collar

centers = {"input": Vec(0, 0), "output": Vec(module * sum(teeth.values()) / 2, 0)}
inside = Wire.hull([Wire.circle(module * count / 2 + 5, origin=centers[name]) for name, count in teeth.items()])
bolts = Places.along(inside.offset(6).wires()[0], 6)
screw = Parts.screw("ISO 4762", "M5", 16)

housing = Shape.extrude(inside.offset(12), length=height).named("tub")
housing -= Shape.extrude(inside.on(Plane.XY.offset(floor)), length=height)
housing = housing.screw_hole([place.on(Plane.XY.offset(height)) for place in bolts], down, screw, "tapped", depth=14, name="bolt")
lid = Shape.extrude(inside.offset(12), length=floor).named("lid")
lid = lid.screw_hole([place.on(Plane.XY.offset(floor)) for place in bolts], down, screw, "counterbored", name="bolt")
for name, center in centers.items():
    housing = housing.drilled(center - down * floor, down, 9, counterbore=(13, 8), name=name)
    lid = lid.drilled(center, -down, 9, counterbore=(13, 8), name=name)
lid = lid.mated([("lid/bottom", housing.face("tub/top")), *((f"{name}/side", housing.face(f"{name}/side")) for name in centers)])

ctx = ScriptContext(metadata={"name": "Gearbox"})
ctx.add(housing, id="housing", part_number="GB-101", material="aluminium", color="steel")
ctx.add(lid, id="lid", part_number="GB-102", material="aluminium", color="blue")
ctx.add_compound([screw.mated(to=hole) for hole in lid.holes() if hole.diameter < 6], id="screws", color="gray")

key = Parts.key(10, face - 2).translated((0, 0, collar + 1))
shaft = Shape.cylinder(5, height + 2 * floor + 14, at=(0, 0, -floor)).named("journal") + Shape.cylinder(6.5, collar).named("collar") - key
spacer = (Shape.cylinder(6.5, collar) - Shape.cylinder(5, collar)).named("spacer")
for number, name in enumerate(centers):
    lower, upper = (Parts.bearing("6000").mated(to=part.edge(f"{name}/seat|{name}/side")) for part in (housing, lid))
    # The second gear is turned by half a turn and half a tooth, so that a gap faces the first one's tooth.
    phase = number * (math.pi + math.pi / teeth[name])
    axle = shaft.mated(to=lower.edge("inner_top|inner_chamfer2"), angle=phase)
    shoulder = axle.edge("collar/top|journal/side")
    gear = Parts.gear(module, teeth[name], face, bore=10, keyway=True).mated(to=shoulder, angle=phase)
    ctx.add_compound([lower, upper], id=f"{name}_bearings", color="white")
    ctx.add(axle, id=f"{name}_shaft", name="Shaft", part_number="GB-103", material="steel", color="steel", parent=name)
    ctx.add(gear, id=f"{name}_gear", material="brass", color="brass", parent=name)
    ctx.add(key.mated([(f"key/{role}", axle.face(f"key/{role}")) for role in ("bottom", "side1", "side2")]), id=f"{name}_key", color="red", parent=name)
    ctx.add(spacer.mated(to=gear.edge("top|bore")), id=f"{name}_spacer", name="Spacer", material="steel", color="gray", parent=name)

ctx.joint("input", "revolute", "housing", "input", housing.edge("input/seat|input/side"))
ctx.joint("output", "revolute", "housing", "output", housing.edge("output/seat|output/side"), follows="input", ratio=-teeth["input"] / teeth["output"])
ctx.emit(description="A reduction gearbox")
