#--- pipe-tee
part = Shape.cylinder(12, 70, at=(-35, 0, 0), direction=(1, 0, 0)) + Shape.cylinder(9, 32)
part = part.filleted(3, edges=[e for e in part.edges() if e.convexity == "concave"])
for x in (-35, 29):
    part = part + Shape.cylinder(20, 6, at=(x, 0, 0), direction=(1, 0, 0))
part = part.drilled((-35, 0, 0), (1, 0, 0), 9).drilled((0, 0, 32), (0, 0, -1), 6.5, depth=32)
part = part.chamfered(0.8, edges=[e for e in part.edges() if e.curve_type == "circle" and e.convexity == "convex"])
#--- moulded-box
part = Shape.box(80, 50, 25, origin=(-40, -25, 0))
part = part.drafted([f for f in part.faces() if abs(f.normal.z) < 0.5], (0, 0, 1), math.radians(3), (0, 0, 0))
part = part.filleted(8, edges=[e for e in part.edges() if 1 < e.center.z and e.center.z < 24])
part = part.filleted(3, edges=part.extreme_face((0, 0, 1)).edges())
part = part.shelled(2, open_faces=[part.extreme_face((0, 0, -1))])
#--- spanner
part = Shape.box(110, 12, 5, origin=(0, -6, 0)) + Shape.cylinder(15, 5) + Shape.cylinder(12, 5, at=(110, 0, 0))
part = part.filleted(15, edges=[e for e in part.edges() if e.convexity == "concave"])
part = part.filleted(1.2)
part = part - Shape.box(22, 13, 5, origin=(-18, -6.5, 0)).rotated((0, 0, 1), 0.26)
part = part - Shape.extrude(Wire.polygon([(110 + 7.5 * math.cos(i * math.pi / 3), 7.5 * math.sin(i * math.pi / 3)) for i in range(6)]), (0, 0, 1), 5)
#--- ribbed-bracket
part = Shape.box(60, 40, 6, origin=(0, -20, 0)) + Shape.box(6, 40, 50, origin=(0, -20, 0))
part = part + Shape.extrude(Wire.polygon([(6, -3, 6), (45, -3, 6), (6, -3, 40)]), (0, 1, 0), 6)
part = part.filleted(1.5)
#--- funnel
outline = Wire.polygon([(0, 0, 0), (5, 0, 0), (6, 0, 35), (40, 0, 75), (40, 0, 85), (0, 0, 85)])
part = Shape.revolve(outline, (0, 0, 0), (0, 0, 1))
part = part.filleted(8, edges=[e for e in part.edges() if 30 < e.center.z and e.center.z < 80])
part = part.shelled(1.2, open_faces=[part.extreme_face((0, 0, 1)), part.extreme_face((0, 0, -1))])
#--- drawer-pull
bar = Shape.sweep(Wire.circle(4), along=Wire.polygon([(0, 0, 0), (0, 0, 30), (96, 0, 30), (96, 0, 0)], closed=False).filleted(12))
part = bar.union(*[Shape.cylinder(9, 3, at=(x, 0, 0)) for x in (0, 96)])
part = part.filleted(2.5, edges=[e for e in part.edges() if e.convexity == "concave"])
for x in (0, 96):
    part = part.drilled((x, 0, 0), (0, 0, 1), 1.65, depth=12)
#--- keyed-shaft
part = Shape.cylinder(10, 30) + Shape.cylinder(14, 40, at=(0, 0, 30)) + Shape.cylinder(10, 35, at=(0, 0, 70))
part = part.filleted(1, edges=[e for e in part.edges() if e.convexity == "concave"])
part = part.chamfered(1, edges=[e for e in part.edges() if e.convexity == "convex"])
part = part - Shape.extrude(Wire.rectangle(20, 6).filleted(2.9).rotated((0, 1, 0), math.pi / 2).translated((6.5, 0, 14)), (1, 0, 0), 5)
part = part.drilled((0, -15, 90), (0, 1, 0), 2)
part = part.chamfered(0.3, edges=[e for e in part.edges() if e.curve_type == "bspline" and e.center.z > 80])
#--- soap-dish
part = Shape.extrude(Wire.ellipse(55, 38), (0, 0, 1), 20)
part = part.filleted(8, edges=part.extreme_face((0, 0, -1)).edges())
part = part.shelled(2.5, open_faces=[part.extreme_face((0, 0, 1))])
part = part.filleted(1, edges=part.extreme_face((0, 0, 1)).edges())
part = part - Shape.cylinder(2.5, 5, at=(-24, 0, -1)).linear_pattern((1, 0, 0), 12, 5)
#--- keycap
base, top = Wire.rectangle(18, 18).filleted(1.5), Wire.rectangle(13, 14).filleted(2.5).translated((0, 1, 9))
part = Shape.loft([base, top], ruled=True) - Shape.cylinder(30, 30, at=(0, -15, 38), direction=(0, 1, 0))
part = part.filleted(0.5, edges=part.extreme_face((0, 0, 1)).edges())
#--- mug-with-blended-handle
part = Shape.cylinder(40, 95) + Shape.torus(28, 5, at=(0, 42, 50), direction=(1, 0, 0))
part = part.filleted(3, edges=[e for e in part.edges() if e.convexity == "concave"])
part = part - Shape.cylinder(36, 90, at=(0, 0, 5))
part = part.filleted(2, edges=[e for e in part.edges() if e.center.z > 94 or e.center.z < 6])
#--- lever
part = Shape.cylinder(14, 20) + Shape.cylinder(8, 14, at=(70, 0, 3))
part = part + Shape.extrude(Wire.polygon([(0, -9, 6), (70, -5, 6), (70, 5, 6), (0, 9, 6)]), (0, 0, 1), 8)
part = part.filleted(1.5).drilled((0, 0, 0), (0, 0, 1), 7).drilled((70, 0, 0), (0, 0, 1), 4)
#--- cast-cover
part = Shape.box(70, 50, 20, origin=(-35, -25, 0)) + Shape.cylinder(12, 32, at=(10, 0, 0))
for x in (-29, 29):
    for y in (-19, 19):
        part = part.drilled((x, y, 0), (0, 0, 1), 2.5)
part = part.shelled(2.5, open_faces=[part.extreme_face((0, 0, -1))])
