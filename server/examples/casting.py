# A cast foot: a drafted boss on a plate, braced by ribs, with every inside edge filleted.
from occtmcp import *

ribs = param("ribs", 4, min=2, max=6)
height = param("height", 36, min=28, max=60)
draft = math.radians(3)

plate = Shape.extrude(Wire.rectangle(100, 100).filleted(12), length=10, taper=draft)
deck = plate.faces(name="top")[0]
boss = Shape.extrude(Wire.circle(18).on(deck), length=height, taper=draft)
part = plate + boss

slope = Wire.line((40, 10), (16, height + 2)).on(Plane.XZ)
for place in Places.polar(0, ribs):
    part = part.rib(slope.on(place), 6, name="rib")
part = part.filleted(2, edges=[edge for edge in part.edges() if edge.convexity == "concave"])

part = part.drilled(boss.faces(name="top")[0].center, (0, 0, -1), diameter=20, name="bore")
for corner in Places.grid(76, 76, 2, 2):
    part = part.drilled(corner.on(deck), (0, 0, -1), diameter=8.5, counterbore=(7, 1), name="bolt")
