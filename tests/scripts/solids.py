#--- extrusion-along-the-normal
square = Wire.rectangle(10, 10)
assert Shape.extrude(square.on(Plane.XZ), 4).center == (0, -2, 0) and Shape.extrude(square.reversed(), length=4).center == (0, 0, 2)
assert Shape.extrude(square, length=4, both=True).bounds.size == (10, 10, 8)
#--- taper
frustum = lambda a, b, height: height * (a + b + sqrt(a * b)) / 3
less = 6 * tan(0.1)
part = Shape.extrude((Wire.rectangle(10, 10) - Wire.circle(2)).on(SKEW), length=6, taper=0.1)
near(part.volume, frustum(100, (10 - 2 * less) ** 2, 6) - frustum(4 * pi, (2 + less) ** 2 * pi, 6))
assert kinds(part) == ["cone", "plane"]
near(Shape.extrude(Wire.circle(5), length=6, taper=-0.1, both=True).volume, 2 * frustum(25 * pi, (5 + less) ** 2 * pi, 6))
near(Shape.extrude(Wire.circle(5), length=-6, taper=0.1).volume, frustum(25 * pi, (5 - less) ** 2 * pi, 6))
#--- twist
profile = Wire.rectangle(10, 4) - Wire.circle(1)
part = Shape.extrude(profile, length=20, twist=pi / 2)
near(part.volume, 20 * (40 - pi))
near(part.faces(name="top")[0].bounds.size, (4, 10, 0))
assert "cylinder" in kinds(part) and part.contains((3, 3, 10)) and not part.contains((3, -3, 10))
near(Shape.extrude(Wire.circle(1, origin=(4, 0)), length=10, twist=2 * pi, twist_center=O, both=True).volume, 20 * pi)
#--- until
disc = Wire.circle(2)
near(Shape.extrude(disc, until=Plane((0, 0, 10), (1, 0, 2))).volume, 40 * pi)
near(Shape.extrude(disc, until=Plane.XY.offset(-5)).center, (0, 0, -2.5))
ball = Shape.sphere(5, center=(0, 0, 20))
for limit in (ball, ball.faces()[0]):
    part = Shape.extrude(disc, until=limit)
    near(part.volume, 80 * pi - 2 * pi / 3 * (125 - 21**1.5))
    assert part.faces(name="top")[0].radius == 5
near(Shape.extrude(disc, until=Shape.box(1, 1, 1, origin=(9, 9, 7)).extreme_face(Z)).volume, 32 * pi)
refused("misses", Shape.extrude, Wire.circle(6), until=ball)
#--- loft-to-a-point
part = Shape.loft([Wire.rectangle(6, 4), (1, 1, 9)])
near(part.volume, 72)
assert kinds(part) == ["plane"] and part.faces(name="start")[0].center == O
part = Shape.loft([(0, 0, -3), Wire.circle(2), (0, 0, 6)], ruled=True)
near(part.volume, 12 * pi)
assert kinds(part) == ["cone"]
part = Shape.loft([Wire.rectangle(20, 10), Wire.circle(4, origin=(0, 0, 15)), (0, 0, 25)])
#--- loft-with-holes
ring = lambda outer, inner, z: Wire.circle(outer, origin=(0, 0, z)) - Wire.circle(inner, origin=(0, 0, z))
part = Shape.loft([ring(5, 4, 0), ring(3, 1, 6)])
near(part.volume, 2 * pi * (49 - 21))
near([part.faces(name=name)[0].area for name in ("start", "end")], [9 * pi, 8 * pi])
refused("holes", Shape.loft, [ring(5, 4, 0), Wire.circle(3, origin=(0, 0, 6))])
#--- taut-loft
sections = [Wire.circle(r, origin=(0, 0, z)) for r, z in [(10, 0), (10, 20), (3, 26), (3, 40)]]
assert Shape.loft(sections).bounds.size.x > 20.5
part = Shape.loft(sections, taut=True)
near(part.bounds.size, (20, 20, 40))
near([part.section(Plane.XY.offset(z)).area for z in (9, 23, 33)], [100 * pi, 6.5**2 * pi, 9 * pi], 1e-2)
#--- loft-with-directions
part = Shape.loft([Wire.rectangle(4, 4), Wire.rectangle(4, 4).translated((10, 0, 20))], start_direction=Z, end_direction=Z)
near(part.volume, 320)
assert part.nearest_face((2, 0, 0.01)).normal_at((2, 0, 0)) == X
#--- loft-with-guides
bulge = Wire.arc((4, 0, 0), (6, 0, 5), (4, 0, 10))
guides = [bulge.on(place) for place in Places.polar(0, 4)]
part = Shape.loft([Wire.circle(4), Wire.circle(4, origin=(0, 0, 10))], guides=guides)
near(part.volume, integral(lambda z: pi * (sqrt(7.25**2 - z * z) - 1.25) ** 2, -5, 5), 1e-6)
part = Shape.loft([Wire.rectangle(8, 8), Wire.circle(4, origin=(0, 0, 10))], guides=[bulge])
for t in (0.2, 0.5, 0.9):
    near(part.ray((20, 0, bulge.point_at(t).z), -X)[0].point, bulge.point_at(t), 1e-6)
refused("misses profile 1", Shape.loft, [Wire.circle(4), Wire.circle(3, origin=(0, 0, 10))], guides=[bulge])
#--- sweeps
bend = Wire.arc(O, (20 - 20 * cos(pi / 4), 0, 20 * sin(pi / 4)), (20, 0, 20))
part = Shape.sweep(Wire.circle(3) - Wire.circle(2), bend)
near(part.volume, 5 * pi * 10 * pi)
assert kinds(part) == ["plane", "torus"] and part.faces(name="end")[0].center == (20, 0, 20)
part = Shape.sweep(profiles=[Wire.circle(3), Wire.circle(1).on(Plane((20, 0, 20), X))], along=bend)
near(part.volume, pi * 10 * pi * 13 / 3, 1e-6)
part = Shape.sweep(Wire.rectangle(4, 2), bend, twist=pi / 2)
near(part.volume, 80 * pi, 1e-6)
near(part.faces(name="end")[0].bounds.size, (0, 4, 2))
#--- revolved-profiles
part = Shape.revolve((Wire.rectangle(4, 4) - Wire.circle(1)).translated((10, 0)), O, Y, pi)
near(part.volume, (16 - pi) * 10 * pi)
assert [part.faces(name=name)[0].center for name in ("start", "end")] == [(10, 0, 0), (-10, 0, 0)]
#--- thickening
rod, block = Shape.cylinder(5, 10), Shape.box(10, 10, 10)
part = Shape.thicken(rod.faces(name="side"), 1)
near(part.volume, 110 * pi)
assert kinds(part) == ["cylinder", "plane"]
near(Shape.thicken(rod.faces()[0], -1).volume, 90 * pi)
near(Shape.thicken([block.extreme_face(way) for way in (X, Y, Z)], 1).volume, 331)
near(Shape.thicken(block.faces(), -1).volume, 488)
near(Shape.thicken(Shape.sphere(5).split(Plane.XY)[0].faces(name="side"), 1).volume, 2 / 3 * pi * 91)
near(Shape.thicken(Shape.cone(6, 3, 4).faces(name="side"), 1).volume, 5 * 2 * pi * (4.5 + 0.4))
refused("bends", Shape.thicken, rod.faces(name="side"), -6)
#--- filling
near(Shape.fill(Shape.box(2, 4, 6).extreme_face(Z).edges()).area, 8)
corners = [(0, 0, 0), (10, 0, 2), (10, 10, 0), (0, 10, 2)]
saddle = Shape.fill(Wire.polygon(corners))
part = Shape.thicken(saddle, 0.5)
near(saddle.center, (5, 5, 1), 1e-5)
near(saddle.area, integral(lambda x: integral(lambda y: sqrt(1 + 0.0016 * (x * x + y * y)), -5, 5, 40), -5, 5, 40), 1e-5)
near(part.volume, saddle.area / 2, 1e-3)
#--- splitting
near(sorted(piece.volume for piece in Shape.sphere(3).split(Plane.XY.offset(1))), [28 / 3 * pi, 80 / 3 * pi])
assert len(Shape.torus(9, 1).split(plane=SKEW.translated(-SKEW.origin))) == 2 and len(Shape.sphere(3).split(Plane.XY.offset(5))) == 1
#--- stretching
solids = [Shape.box(2, 3, 4), Shape.cylinder(2, 5), Shape.sphere(3), Shape.cone(3, 0, 4), Shape.torus(6, 2), Shape.box(8, 8, 8).filleted(2)]
for solid in solids:
    for posed in (solid, solid.on(SKEW)):
        part = posed.scaled((2, 1, 0.75))
        near(part.volume, 1.5 * solid.volume)
        assert [face.name for face in part.faces()] == [face.name for face in posed.faces()]
assert kinds(Shape.cone(3, 1, 4).scaled((2, 2, 1))) == ["cone", "plane"]
refused("above 0", solids[0].scaled, (1, 0, 1))
#--- embossing-a-plane
block, letters = Shape.box(30, 20, 4), Wire.text("B8", 8, align="center")
for depth in (0.5, -0.5):
    part = block.embossed(letters, block.extreme_face(Z), depth, name="mark")
    near(part.volume, 2400 + depth * letters.area)
    near([face.center.z for face in part.faces(name="mark*/top")], [2 + depth] * 2)
#--- wrapping-a-cylinder
rod, letters = Shape.cylinder(10, 20), Wire.text("ROUND", 6, at=(0, 7), align="center")
for depth in (0.5, -0.5):
    part = rod.embossed(letters.on(Plane.XZ), rod.faces(name="side"), depth, name="mark")
    near(part.volume - rod.volume, letters.area * depth * (1 + depth / 20), 1e-6)
    assert {face.radius for face in part.faces(name="mark*/top")} == {10 + depth}
tube = Shape.cylinder(12, 20) - rod
part = tube.embossed(Wire.rectangle(30, 5), tube.nearest_face((10, 0, 10)), 1)
near(part.volume - tube.volume, 150 * 0.95)
refused("too long", rod.embossed, Wire.rectangle(70, 5), rod.faces(name="side"), 1)
#--- wrapping-a-cone
cone = Shape.cone(12, 6, 20)
part = cone.embossed(Wire.circle(3, origin=(0, 10)).on(Plane.XZ), cone.faces(name="side"), 0.5)
near(cone.faces(name="side")[0].area - part.faces(name="cone/side")[0].area, 9 * pi, 1e-6)
#--- projecting-on-a-ball
ball, cap = Shape.sphere(10), lambda radius: 2 * pi / 3 * (radius**3 - (radius**2 - 9) ** 1.5)
for depth in (1, -1):
    part = ball.embossed(Wire.circle(3).on(Plane.YZ), ball.faces()[0], depth)
    near(part.volume - ball.volume, cap(10 + depth) - cap(10), 1e-6)
#--- ribs
angle = Shape.extrude(Wire.polygon([O, (30, 0), (30, 3), (3, 3), (3, 30), (0, 30)]).on(Plane.XZ), length=10, both=True)
for start, end in [((23, 3), (3, 23)), ((20, 6), (6, 20)), ((2, 24), (24, 2))]:
    part = angle.rib(Wire.line(start, end).on(Plane.XZ), 2)
    near(part.volume - angle.volume, 400)
    assert len(part.faces()) == 11
near(angle.rib(Wire.arc((13, 3), (13 - sqrt(50), 13 - sqrt(50)), (3, 13)).on(Plane.XZ), 2).volume - angle.volume, 200 - 50 * pi)
near(angle.rib(Wire.polygon([(13, 0, 3), (13, 0, 9), (3, 0, 13)], closed=False), 2).volume - angle.volume, 160)
refused("meets nothing", angle.rib, Wire.line((23, 3), (3, 23)).on(Plane.XZ), 30)
#--- threads
# The groove is a section that goes round the axis, so each turn of it has that section's moment.
def groove(spec, diameter, pitch):
    rod = Shape.cylinder(diameter / 2, 3 * pitch)
    cut = rod.threaded(rod.faces(name="side"), spec)
    ends = [cut.ray((20, 0, pitch * (1 + i / 40)), -X)[0].point.x for i in range(40)]
    return cut, max(ends) - min(ends)


for spec, diameter, pitch, depth in [("M8x1", 8, 1, 0.613), ("1/4-20 UNC", 6.35, 1.27, 0.613), ("Tr12x3", 12, 3, 0.583), ("G1/4", 13.157, 25.4 / 19, 0.64)]:
    part, found = groove(spec, diameter, pitch)
    near(found / pitch, depth, 0.05)
right, left = groove("M8", 8, 1.25)[0], groove("M8-LH", 8, 1.25)[0]
near(left.volume, right.volume)
reach = lambda rod, y, z: rod.ray((0, 20 * y, z), (0, -y, 0))[0].distance
near([reach(left, 1, z) for z in (1.1, 1.5, 1.9)], [reach(right, -1, z) for z in (1.1, 1.5, 1.9)], 1e-6)
assert groove("M8-6e", 8, 1.25)[0].volume < right.volume < groove("M8-6h", 8, 1.25)[0].volume
#--- several-threads
plate = Shape.box(30, 12, 3) - Shape.cylinder(2.5, 3, at=(0, 0, -1.5)).named("bore").copies([(-8, 0), (8, 0)])
bores = plate.faces(name="bore*/side")
part = plate.threaded(bores, "M6")
near(plate.volume - part.volume, 2 * (plate.volume - plate.threaded(face=bores[0], spec="M6").volume), 1e-6)
#--- tapping
part = Shape.box(20, 20, 10).tapped((0, 0, 5), -Z, "M6", 8)
near(part.volume, 4000 - 50 * pi)
refused("no more than the depth", part.tapped, (5, 5, 5), -Z, "M3", 4, length=5)
