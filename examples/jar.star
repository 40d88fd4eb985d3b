# A jar with a threaded neck, and the cap that screws onto it.
neck = param("neck", 40, min=24, max=70)
height = param("height", 50, min=25, max=120)
wall = param("wall", 2, min=1.5, max=3)

thread = "M%dx3" % neck
belly = Shape.cylinder(neck / 2 + wall + 1, height)
belly = belly.filleted(4, edges=belly.edges(between=("belly/bottom", "belly/side")), name="heel")
collar = Shape.cylinder(neck / 2, 10, at=(0, 0, height))
hollow = Shape.cylinder(neck / 2 - wall - 2, height + 10, at=(0, 0, wall))
jar = belly + collar - hollow
jar = jar.threaded(jar.faces(name="collar/side"), thread, length=7.5, name="thread")

crown = Shape.cylinder(neck / 2 + wall + 1, 6.2 + wall, at=(0, 0, height + 4))
cap = crown.chamfered(1, edges=crown.edges(between=("crown/top", "crown/side")), name="rim")
cap = cap.drilled((0, 0, height + 4), (0, 0, 1), neck / 2 - 1.5, depth=6.2, name="socket")
cap = cap.threaded(cap.faces(name="socket/side"), thread, name="thread")

ctx = ScriptContext()
ctx.add(jar, id="jar", color=ScriptContext.Colors.cyan, name="Jar")
ctx.add(cap, id="cap", color=ScriptContext.Colors.white, name="Cap")
ctx.emit(description="A threaded jar and its cap")
