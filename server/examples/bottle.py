# A bottle with a threaded neck, and lettering wrapped round it.
from occtmcp import *

radius = param("radius", 30, min=24, max=45)
height = param("height", 80, min=60, max=140)
label = param("label", "SPRING WATER")

side = (
    Wire.path((0, 0))
    .line_to((radius - 5, 0))
    .tangent_arc_to((radius, 5))
    .line_to((radius, height), name="belly")
    .spline_to([(14, height + 30)], tangent=(0, 1), name="shoulder")
    .line_by((0, 14), name="neck")
    .line_by((-14, 0), name="mouth")
    .close()
)
body = Shape.revolve(side.on(Plane.XZ), (0, 0, 0), (0, 0, 1))
part = body.shelled(2.5, open_faces=body.faces(name="mouth"))
part = part.threaded(part.faces(name="body/neck"), "M28x3", length=10)

words = Wire.text(label, 8, at=(0, height / 2), align="center").on(Plane.XZ)
part = part.embossed(words, part.faces(name="body/belly"), 0.6, name="label")
