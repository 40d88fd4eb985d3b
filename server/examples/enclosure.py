# An enclosure with four screw posts and a cable hole, and its engraved lid.
from occtmcp import *

length = param("length", 90, min=50, max=200)
width = param("width", 60, min=40, max=150)
height = param("height", 30, min=18, max=80)
wall = param("wall", 2, min=1.2, max=3.5)
fit = param("fit", 0.2, min=0.1, max=0.5)

outline = Wire.rectangle(length, width).filleted(6)
case = Shape.extrude(outline, (0, 0, 1), height)
case = case.shelled(wall, open_faces=case.faces(name="case/top"), name="inside")
case = case.drilled((length / 2, 0, height / 2), (-1, 0, 0), 4, depth=wall, name="cable")

cover = Shape.extrude(outline, (0, 0, 1), wall).translated((0, 0, height))
lip = Shape.extrude(outline.offset(-wall - fit) - outline.offset(-2 * wall - fit), (0, 0, -1), 3).translated((0, 0, height))
label = Shape.text("PSU", 9, -0.5, at=(0, -4.5, height + wall), align="center")
lid = cover + lip - label

inset = 2 * wall + 6
for x in (inset - length / 2, length / 2 - inset):
    for y in (inset - width / 2, width / 2 - inset):
        post = Shape.cylinder(3.5, height - wall, at=(x, y, wall))
        case = (case + post).drilled((x, y, height), (0, 0, -1), 1.25, depth=10, name="pilot")
        lid = lid.drilled((x, y, height + wall), (0, 0, -1), 1.7, countersink=(2.7, math.pi / 2), name="screw")

require(height - wall >= 20, "the board needs 20 mm of height")

ctx = ScriptContext()
ctx.add(case, id="case", color=ScriptContext.Colors.gray, name="Case")
ctx.add(lid, id="lid", color=ScriptContext.Colors.blue, name="Lid")
ctx.emit(description="An enclosure with its lid")
