#--- faces-and-edges
part = Shape.cylinder(3, 10).on(SKEW)
side, top = part.faces(name="side")[0], part.faces(name="top")[0]
assert side.radius == 3 and top.radius is None and top.axis is None
assert side.axis.origin == Vec(0, 0, 5).on(SKEW) and side.axis.cross(SKEW.normal) == O
assert side.normal_at(Vec(9, 0, 2).on(SKEW)) == SKEW.x_direction
near(top.outline().area, 9 * pi)
near(Shape.extrude(top, length=2).center, Vec(0, 0, 11).on(SKEW))
rim = top.edges()[0]
assert rim.arc_center == top.center and set(rim.faces()) == {side, top} and rim.start == rim.end
near((rim.point_at(0.5) - rim.start).length, 6)
block = Shape.box(2, 4, 6)
near(Wire.join(reversed(block.extreme_face(Z).edges())).area, 8)
assert set(block.vertices()) == {(x, y, z) for x in (-1, 1) for y in (-2, 2) for z in (-3, 3)}
assert block.nearest_face((0.2, 1.9, 0)).normal == Y and block.nearest_edge((5, 0, 5)).center == (1, 0, 3)
#--- holes
part = Shape.box(20, 20, 10).drilled((5, 0, 5), -Z, diameter=4, depth=6).drilled((-5, 0, 5), -Z, 1)
through, blind = sorted(part.holes(), key=lambda hole: hole.diameter)
assert (blind.position, blind.axis, blind.through, through.through) == ((5, 0, 5), -Z, False, True)
near([blind.depth, blind.radius, through.depth, blind.face.area], [6, 2, 10, 24 * pi])
#--- sections
near(Shape.sphere(5).section(Plane.XY.offset(3)).area, 16 * pi)
near(Shape.cylinder(2, 40, at=(0, 0, -20)).section(Plane(O, (0, 1, 1))).area, 4 * pi * sqrt(2))
near(Shape.torus(10, 2).section(Plane.XY).area, 80 * pi)
near(Shape.torus(10, 2).section(Plane.XZ).area, 8 * pi)
block = Shape.box(2, 4, 6)
near([block.section(Plane.XY.offset(z)).area for z in (-3, 0, 3)], [8] * 3)
assert block.section(Plane.XZ).normal == -Y
refused("does not cut", block.section, Plane.XY.offset(4))
#--- silhouettes
n = SKEW.normal
near(Shape.box(2, 4, 6).silhouette(SKEW).area, 24 * n.x + 12 * n.y + 8 * n.z)
near(Shape.sphere(5).silhouette(SKEW).area, 25 * pi)
near(Shape.cylinder(2, 9).silhouette(SKEW).area, 4 * pi * n.z + 36 * hypot(n.x, n.y))
near(Shape.cone(3, 0, 8).silhouette(Plane.XZ).area, 24)
near(Shape.torus(10, 2).silhouette(Plane.XY).area, 80 * pi)
near(Shape.torus(10, 2).silhouette(Plane.XZ).area, 80 + 4 * pi)
near((Shape.box(20, 20, 4) - Shape.cylinder(3, 9, at=(0, 0, -4))).silhouette(Plane.XY.offset(7)).area, 400 - 9 * pi)
#--- silhouettes-of-rounded-solids
# What is rounded by r has a shadow that is r wider all round.
block = Shape.box(8, 10, 12).filleted(2)
core = Shape.box(4, 6, 8).silhouette(SKEW)
near(block.silhouette(SKEW).area, core.area + 2 * core.wires()[0].length + 4 * pi)
ring = Wire.ellipse(10, 10 * SKEW.normal.z)
near(Shape.torus(10, 2).silhouette(SKEW).area, 4 * ring.length, 1e-6)
near(Shape.sphere(3).scaled((1, 2, 3)).silhouette(SKEW).area, pi * hypot(6 * 9, 3 * 9 * 2, 3 * 6 * 2) / 3, 1e-6)
#--- silhouettes-with-cusps
# So flat a view of a ring closes its hole, and leaves the shadow of a rounded disc.
view = Plane(O, (0, 5, 1))
disc = Wire.ellipse(10, 10 * view.normal.z)
near(Shape.torus(10, 3).silhouette(view).area, disc.area + 3 * disc.length + 9 * pi, 1e-6)
# A steeper one leaves a lens, whose sides are 4 inside the ellipse and cross at its tips.
view = Plane(O, (0, 4, 3))
disc, tip = Wire.ellipse(10, 6), math.asin(math.sqrt(((40 / 6) ** 2 - 36) / 64))
turns = [tip + (pi / 2 - tip) * i / 2000 for i in range(2001)]
side = [(math.cos(t) * (10 - 24 / n), math.sin(t) * (6 - 40 / n)) for t in turns for n in [hypot(10 * math.sin(t), 6 * math.cos(t))]]
lens = 2 * sum((a[0] - b[0]) * (a[1] + b[1]) for a, b in zip(side, side[1:]))
near(Shape.torus(10, 4).silhouette(view).area, disc.area + 4 * disc.length + 16 * pi - lens, 1e-6)
outline = Wire.path((0, 0)).line_to((6, 0)).spline_to([(9, 5), (4, 12), (6, 18)]).line_to((0, 18)).close()
near(Shape.revolve(outline, O, Y).silhouette(Plane.XY).area, 2 * outline.area, 1e-6)
#--- rays-and-distances
part = Shape.box(20, 20, 10) - Shape.sphere(3)
hits = part.ray((0, 0, 50), -Z)
assert [(hit.point.z, hit.normal) for hit in hits] == [(5, Z), (3, -Z), (-3, Z), (-5, -Z)]
assert hits[1].face.radius == 3 and hits[0].distance == 45 and part.ray((0, 0, 50), Z) == []
near(part.distance_to(Shape.sphere(1, center=(13, 14, 0))), 4)
near([part.distance_to(p) for p in [O, (0, 0, 4), (0, 0, 7)]], [3, 0, 2])
assert part.distance_to(Shape.sphere(4)) == 0 and part.overlap(Shape.sphere(1)) == 0 and part.overlap(Shape.sphere(3)) == 0
near(part.overlap(Shape.sphere(4)), 4 / 3 * pi * 37)
assert [part.contains(p) for p in [O, (0, 0, 4), (0, 0, 5), (0, 0, 6)]] == [False, True, True, False]


#--- the-first-of-level-faces-is-the-extreme-one
comb = Shape.box(20, 20, 10) - Shape.cylinder(3, 40, at=(-3, -20, -5), direction=(0, 1, 0))
for turn in range(1, 20):
    posed = comb.rotated((1, 0, 0), turn / 7)
    down = Vec(0, math.sin(turn / 7), -math.cos(turn / 7))
    feet = [face for face in posed.faces() if face.center.dot(down) > 4.999]
    assert len(feet) == 2 and posed.extreme_face(down).area == feet[0].area
