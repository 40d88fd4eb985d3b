#--- vectors
a = Vec(3, 4)
assert a == (3, 4, 0) and (3, 4, 0) == a and [a] == [(3, 4, 0)] and a in {(3, 4, 0)}
assert a + (1, 1, 1) == (4, 5, 1) and (1, 1) - a == (-2, -3, 0) and 2 * a == a * 2 == (6, 8, 0) and -a / 2 == (-1.5, -2, 0)
assert a.length == 5 and a.unit() == (0.6, 0.8, 0) and a.dot(X) == 3 and X.cross(Y) == Z
x, *rest = a
assert (x, rest, len(a), a[-2], a[:2]) == (3, [4, 0], 3, 4, (3, 4)) and sum([a, a]) == a * 2 and Vec((1, 2, 3)).z == 3
assert isinstance(a, Vec) and not isinstance(a, Shape | Wire) and f"{a:.1f}" == "(3.0, 4.0, 0.0)"
refused("no direction", O.unit)
#--- planes
assert (Plane.XY.normal, Plane.YZ.normal, Plane.XZ.normal) == (Z, X, -Y)
assert Plane.XZ.offset(2).point(3, 4) == (3, -2, 4) and Plane.YZ.point(3, 4) == (0, 3, 4)
assert Plane.XY.rotated(X, pi / 2) == Plane.XZ and Plane(O, X) == Plane.YZ
assert Vec(3, 0, 3).on(SKEW) == SKEW.origin + Vec(2, -1, 0) * 3 / sqrt(5) + (1, 2, 2)
refused("along the normal", Plane, O, Z, Z)
#--- on-a-face
block = Shape.box(20, 30, 10)
for face in block.faces():
    assert face.plane.origin == face.center and face.plane.normal == face.normal
    part = block + Shape.extrude(Wire.circle(2).on(face), length=3)
    near(part.volume, 6000 + 12 * pi)
    near((block - Shape.cone(2, 0, 3, direction=-Z).on(face)).volume, 6000 - 4 * pi)
refused("not plane", Wire.circle(1).on, Shape.sphere(1).faces()[0])
#--- patterns
assert Places.grid(10, 4, 2, 2) == [(-5, -2, 0), (5, -2, 0), (-5, 2, 0), (5, 2, 0)]
assert [(p.origin, p.x_direction) for p in Places.polar(5, 4)][1] == ((0, 5, 0), Y)
cells = Places.hex(6, 4, 3)
near([min((a - b).length for b in cells if b != a) for a in cells], [6] * 12)
assert [p.origin for p in Places.along(Wire.polygon([O, (6, 0), (6, 6)], closed=False), 4)] == [O, (4, 0, 0), (6, 2, 0), (6, 6, 0)]
assert [p.origin for p in Places.along(Wire.circle(2), 4)][1].length - 2 < 1e-9
part = Shape.box(4, 1, 1).named("tooth").copies(Places.polar(10, 4))
near(part.bounds.size, (24, 24, 1))
assert part.faces(name="tooth[1]/+x")[0].center == (0, 12, 0)
near(Wire.circle(1).copies(p for p in cells).area, 12 * pi)
near(Wire.rectangle(4, 4).copies([O, (2, 2)]).area, 28)
refused("at most", Places.grid, 1, 1, 10**6, 10**6)
#--- alignment
box = Shape.box(2, 4, 6, align=("center", "max", "min")).bounds
assert (box.min, box.max) == ((-1, -4, 0), (1, 0, 6))
assert Shape.box(2, 4, 6, origin=(1, 1, 1), align="center").center == (1, 1, 1)
assert Wire.rectangle(2, 4, align=("min", "max")).bounds.min == (0, -4, 0)
refused("align must be", Shape.box, 1, 1, 1, align="middle")
#--- operators
block, pins = Shape.box(20, 20, 2), [Shape.cylinder(1, 9, at=(x, 0, -1)) for x in (-5, 5)]
near((block - pins).volume, 800 - 4 * pi)
near((block - (pin for pin in pins)).volume, 800 - 4 * pi)
near((block | pins[0]).volume, 800 + 7 * pi)
near(sum([block, *pins]).volume, 800 + 14 * pi)
near((block - []).volume, 800)
near((Wire.rectangle(9, 9) - [Wire.circle(1, origin=(x, 0)) for x in (-2, 2)]).area, 81 - 2 * pi)
near((Wire.line(O, X) + Wire.line(X, (1, 2))).length, 3)
refused("translated", lambda: block + (1, 2, 3))
