# A fan: twisted blades round a hub, trimmed to a circle, on a shaft with a flat.
from occtmcp import *

blades = param("blades", 7, min=3, max=9)
diameter = param("diameter", 110, min=80, max=160)
twist = param("twist", 35, min=10, max=50)

chord = Wire.path((-9, 0)).arc_to((9, 0), through=(0, 1.6)).end()
section = chord.offset(0.8).rotated((0, 0, 1), math.radians(55)).on(Plane.YZ.offset(12))
blade = Shape.extrude(section, length=diameter / 2, twist=-math.radians(twist))
blade &= Shape.extrude(Wire.circle(diameter / 2), length=15, both=True)

hub = Shape.extrude(Wire.circle(20), length=12, both=True)
hub = hub.filleted(2, edges=hub.faces(name="top")[0].edges())
shaft = Wire.circle(4) - Wire.rectangle(8, 2).translated((0, 4))
part = hub + blade.copies(Places.polar(0, blades)) - Shape.extrude(shaft, length=12, both=True)
