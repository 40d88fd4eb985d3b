#--- flat-lengths
for t, r, k, degrees in [(1, 1, 0.44, 90), (2, 0.5, 0.33, 45), (1.5, 4, 0.5, 135), (0.8, 1, 0.4, -90), (1, 2, 0, 10)]:
    angle = math.radians(degrees)
    base = Shape.sheet(Wire.rectangle(40, 20), t, bend_radius=r, k_factor=k).on(SKEW)
    part = base.flanged(base.nearest_edge(Vec(20, 0, t).on(SKEW)), 15, angle)
    allowance, setback = abs(angle) * (r + k * t), (r + t) * math.tan(min(abs(angle), pi / 2) / 2)
    near(part.volume, 20 * t * (55 - 2 * setback + abs(angle) * (r + t / 2)))
    near(part.unfolded().volume, 20 * t * (55 - 2 * setback + allowance))
    bend, = part.bends()
    near([bend.angle, bend.radius, bend.allowance, bend.deduction], [angle, r, allowance, 2 * setback - allowance])
#--- positions
base = Shape.sheet(Wire.rectangle(40, 20), 2, bend_radius=3)
for position, reach in [("inside", 20), ("outside", 22), ("adjacent", 25)]:
    near(base.flanged(base.nearest_edge((20, 0, 2)), 15, position=position).bounds.max, (reach, 10, 15))
#--- folding-back
def folded_back(part):
    again = part.unfolded()
    for bend in part.bends():
        again = again.bent(bend.line, bend.angle, bend.radius, bend.fixed)
    near([again.volume, again.area], [part.volume, part.area], 1e-6)
    near([again.center, again.bounds.min, again.bounds.max], [part.center, part.bounds.min, part.bounds.max], 1e-6)

base = Shape.sheet(Wire.rectangle(80, 50) - Wire.circle(6), 1.5, bend_radius=2)
tray = base.flanged(base.faces(name="top")[0].edges()[:4], 20)
folded_back(tray)
lips = [edge for edge in tray.edges() if edge.is_parallel_to(Y) and abs(edge.center.z - 20) < 1e-6 and abs(abs(edge.center.x) - 38.5) < 1e-6]
folded_back(tray.flanged(lips, 10))
folded_back(tray.hemmed(lips, 6, radius=0.2))
folded_back(base.flanged(base.nearest_edge((40, 0, 1.5)), 12, -1, insets=(10, 15)).on(SKEW))
folded_back(Shape.sheet(Wire.polygon([(0, 0), (20, 0), (25, 15), (50, 15), (50, -5)], closed=False), 1, width=30))
#--- holes-across-bends
flat = Shape.sheet(Wire.rectangle(60, 30) - Wire.circle(4, origin=(11, 0)) - Wire.slot(20, 3).translated((10, 10, 0)), 2, 3, 0.5)
part = flat.bent([(10, -20), (10, 20)], pi / 2)
near(part.volume, flat.volume, 1e-6)
again = part.unfolded()
near([again.volume, again.area, again.center], [flat.volume, flat.area, flat.center], 1e-6)
near(sorted(hole.diameter for hole in again.holes()), [8], 1e-6)
assert len(part.bends()) == 1
#--- mitres
base = Shape.sheet(Wire.regular_polygon(5, 30), 1)
for angle in [pi / 4, pi / 2, 2]:
    part = base.flanged(base.faces(name="top")[0].edges(), 8, angle, gap=0.3)
    assert len(part.bends()) == 5 and len(part.solids()) == 1
#--- one-flange-after-another
base = Shape.sheet(Wire.rectangle(40, 30), 1)
part = base.flanged(base.nearest_edge((20, 0, 1)), 10)
part = part.flanged(part.nearest_edge((0, 15, 1)), 10)
near(part.bounds.max, (20, 15, 10))
assert len(part.bends()) == 2
#--- any-solid-of-even-thickness
outer = Wire.polygon([(0, 0), (40, 0), (40, 2), (2, 2), (2, 30), (0, 30)]).filleted(5, at=[(0, 0)]).filleted(3, at=[(2, 2)])
angle_iron = Shape.extrude(outer, length=20) - Shape.cylinder(2, 9, at=(20, -3, 10), direction=Y)
near(angle_iron.unfolded(k_factor=0.4).volume, 2 * (20 * (35 + 25 + 3.8 * pi / 2) - 4 * pi))
half_pipe = (Shape.cylinder(10, 30) - Shape.cylinder(9, 30)) & Shape.box(40, 40, 80, origin=(0, -20, -40))
near(half_pipe.unfolded(k_factor=0.5).volume, 30 * 9.5 * pi)
#--- refusals
base = Shape.sheet(Wire.rectangle(40, 30), 1)
refused("closes on itself", (Shape.cylinder(10, 30) - Shape.cylinder(9, 30)).unfolded)
refused("even thickness", (base + Shape.cylinder(4, 6)).unfolded)
refused("even thickness", Shape.sphere(4).unfolded)
refused("bend alone takes", base.flanged, base.nearest_edge((20, 0, 1)), 1.5)
corner = Shape.sheet(Wire.polygon([(0, 0), (60, 0), (60, 20), (20, 20), (20, 60), (0, 60)]), 1)
inner = corner.flanged([corner.nearest_edge((40, 20, 1)), corner.nearest_edge((20, 40, 1))], 15, insets=(5, 5))
refused("overlap", inner.unfolded)
