#--- pen-lines-and-arcs
near(Wire.path(O).line_to((4, 0)).line_by((0, 3)).close().area, 6)
near(Wire.path(0, 0).line_to(4, 0).polar(4, radians(120)).close().area, 4 * sqrt(3))
corner = Wire.path(O).line_to((5, 0))
for pen in [corner.arc_to((0, 5), radius=5), corner.arc_to((0, 5), center=O), corner.arc_to((0, 5), through=(3, 4))]:
    near(pen.close().area, 25 * pi / 4)
near(corner.arc_to((0, 5), radius=-5).close().area, 25 - 25 * pi / 4)
near(corner.arc_to((0, 5), center=O, clockwise=True).close().area, 75 * pi / 4)
near(corner.tangent_arc_to((5, 4)).line_to((0, 4)).tangent_arc_to(O).close().area, 20 + 4 * pi)
refused("at least 3.535534", corner.arc_to, (0, 5), radius=3)
refused("before it", Wire.path(O).tangent_arc_to, X)
#--- pen-spline
wire = Wire.path(O).line_to((5, 0)).spline_to([(10, 5)], tangent=Y).end()
assert wire.end == (10, 5, 0) and wire.tangent_at(1) == Y
near(wire.tangent_at(5 / wire.length + 1e-9), X, 1e-6)
#--- pen-mirrored
wire = Wire.path(O).line_to((4, 0)).line_to((4, 3), name="flank").arc_to((0, 7), center=(0, 3)).mirrored_close("y")
near(wire.area, 24 + 8 * pi)
part = Shape.extrude(wire, length=1)
assert len(part.faces()) == 6
near(sorted(f.center.x for f in part.faces(name="part/flank")), [-4, 4])
#--- named-segments
wire = Wire.path(O).line_to((8, 0), name="sole").line_to((8, 2)).line_to((0, 8), name="slope").close(name="back")
for options in [{}, {"taper": 0.1}, {"twist": 0.5}, {"both": True}]:
    part = Shape.extrude(wire.filleted(0.5).on(SKEW), length=2, **options)
    assert [len(part.faces(name=name)) for name in ("sole", "slope", "back", "top", "bottom")] == [1] * 5
near(Shape.extrude(wire - Wire.circle(1, origin=(2, 2)), length=2).faces(name="slope")[0].area, 20)
near(Shape.revolve(wire, O, Y).faces(name="slope")[0].area, 80 * pi)
#--- slots-and-polygons
near(Wire.slot(20, 6).area, 84 + 9 * pi)
near(Wire.slot(20, 6).bounds.size, (20, 6, 0))
near(Wire.slot(6, 6).area, 9 * pi)
near(Wire.regular_polygon(6, 2).area, 6 * sqrt(3))
refused("at least 3", Wire.regular_polygon, 2, 1)
#--- hull
big, small, apart = 8, 3, 30
lean = asin((big - small) / apart)
hull = Wire.hull([Wire.circle(big), Wire.circle(small, origin=(apart, 0)), (5, 1), Wire.circle(1, origin=(9, 0))])
near(hull.length, 2 * apart * cos(lean) + big * (pi + 2 * lean) + small * (pi - 2 * lean))
assert kinds(Shape.extrude(hull, length=1)) == ["cylinder", "plane"]
near(Wire.hull(Wire.circle(2, origin=p).on(SKEW) for p in Places.grid(5, 5, 3, 3)).area, 100 + 80 + 4 * pi)
near(Wire.hull(Places.grid(5, 5, 3, 3)).area, 100)
#--- tangents
a, b = Wire.circle(5), Wire.circle(2, origin=(20, 0))
near([line.length for line in Wire.tangent_lines(a, b)], [sqrt(400 - 9)] * 2 + [sqrt(400 - 49)] * 2)
near([line.length for line in Wire.tangent_lines((13, 0), a)], [12, 12])
assert Wire.tangent_lines(a, (1, 0)) == []
arcs = Wire.tangent_arcs(a, b, 30)
assert len(arcs) == 8
for arc in arcs:
    near([arc.start.length, (arc.end - (20, 0)).length], [5, 2])
    near([arc.tangent_at(0).dot(arc.start), arc.tangent_at(1).dot(arc.end - (20, 0))], [0, 0])
near([arc.length for arc in Wire.tangent_arcs(Wire.line(O, X), Wire.line(O, Y), 2)], [pi] * 4)
assert len(Wire.tangent_arcs(Wire.line((0, -6), (1, -6)), a, 2)) == 2
#--- curves
near((Wire.bezier([O, (5, 10), (10, 0)]) + Wire.line((10, 0), O)).area, 100 / 3)
wire = Wire.interpolate([O, (10, 4), (20, 0)], tangents=[Y, X])
assert (wire.tangent_at(0), wire.tangent_at(1)) == (Y, X)
parabola = Wire.bezier([O, (0.5, 0), (1, 1)])
length = lambda x: x * sqrt(1 + 4 * x * x) / 2 + math.asinh(2 * x) / 4
near(parabola.length, length(1))
near(length(parabola.point_at(0.3).x), 0.3 * length(1))
assert Wire.rectangle(4, 2).point_at(5 / 12) == (2, 0, 0) and Wire.rectangle(4, 2).reversed().tangent_at(0.05) == Y
refused("from 0 to 1", wire.point_at, 2)
#--- corners
square = Wire.rectangle(10, 10)
near(square.filleted(2, at=[(5, 5), (-5, 5)]).area, 100 - 2 * (4 - pi))
near(square.chamfered(2, at=(5, 5)).area, 98)
frame = square - Wire.rectangle(4, 4)
near(frame.filleted(1, at=[(2, 2)]).area, 84 + (1 - pi / 4))
near(frame.chamfered(1).area, 84)
near(Wire.polygon([O, (5, 0), (5, 5)], closed=False).filleted(2).length, 6 + pi)
#--- stretched-profiles
near(Wire.circle(2).scaled((3, 1)).area, 12 * pi)
near((Wire.slot(10, 4) - Wire.circle(1)).rotated(Z, 0.4).scaled((2, 3)).area, 6 * (24 + 3 * pi))
