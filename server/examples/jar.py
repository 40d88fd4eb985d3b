# A jar with a threaded neck, and the cap that screws onto it. Each thread runs out into a relief.
from occtmcp import *

neck = param("neck", 40, min=24, max=70)
height = param("height", 50, min=25, max=120)
wall = param("wall", 2, min=1.5, max=3)

thread = "M%dx3" % neck
belly = Shape.cylinder(neck / 2 + wall + 1, height)
belly = belly.filleted(4, edges=belly.edges(between=("belly/bottom", "belly/side")), name="heel")
throat = Shape.cylinder(neck / 2 - 2.5, 3, at=(0, 0, height))
collar = Shape.cylinder(neck / 2, 6.5, at=(0, 0, height + 3))
collar = collar.threaded(collar.faces(name="collar/side"), thread, name="thread")
hollow = Shape.cylinder(neck / 2 - wall - 2.5, height + 10, at=(0, 0, wall))
jar = belly.union(throat, collar) - hollow

skirt = Shape.cylinder(neck / 2 + wall + 1, 7, at=(0, 0, height + 0.2))
skirt = skirt.drilled((0, 0, height), (0, 0, 1), neck / 2 - 1.5, name="socket")
skirt = skirt.threaded(skirt.faces(name="socket/side"), thread, name="thread")
crown = Shape.cylinder(neck / 2 + wall + 1, 2.5 + wall, at=(0, 0, height + 7.2))
crown = crown.chamfered(1, edges=crown.edges(between=("crown/top", "crown/side")), name="rim")
relief = Shape.cylinder(neck / 2 + 0.5, 2.5, at=(0, 0, height + 7.2))
cap = skirt + (crown - relief)

ctx = ScriptContext()
ctx.add(jar, id="jar", color=ScriptContext.Colors.cyan, name="Jar")
ctx.add(cap, id="cap", color=ScriptContext.Colors.white, name="Cap")
ctx.emit(description="A threaded jar and its cap")
