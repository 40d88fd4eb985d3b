# The lower half of a moulded case: drafted and shelled, with a lip, screw bosses and vents.
from occtmcp import *

length = param("length", 100, min=70, max=160)
width = param("width", 64, min=50, max=120)
wall = param("wall", 2.4, min=2, max=3)
vented = param("vented", True)
draft = math.radians(2)

parting = Plane.XY.offset(24)
tub = Shape.extrude(Wire.rectangle(length, width).filleted(10).on(parting), length=-24, taper=draft)
tub = tub.filleted(4, edges=tub.extreme_face((0, 0, -1)).edges())
tub = tub.shelled(wall, open_faces=tub.extreme_face((0, 0, 1)))

# The lip is the inner half of the rim.
outside, inside = tub.section(parting).wires()
lip = Shape.extrude(outside.offset(-wall / 2) - inside, length=2)

places = [place.on(parting.offset(-3)) for place in Places.grid(length - 24, width - 24, 2, 2)]
bosses = [Shape.extrude(Wire.circle(3.5, origin=place), until=tub, direction=(0, 0, -1), taper=-draft) for place in places]
part = tub + lip + bosses
for place in places:
    part = part.tapped(place, (0, 0, -1), "M3", depth=10, name="screw")

if vented:
    part -= Shape.extrude(Wire.slot(24, 2.5).copies(Places.grid(0, 6, 1, 5)), length=wall)
