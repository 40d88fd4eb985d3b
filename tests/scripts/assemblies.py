#--- mates-on-planes-move-least
plate = Shape.box(40, 30, 6).on(SKEW)
block = Shape.box(4, 4, 2, origin=(50, 0, 0)).mated("-z", to=plate.face("+z"), offset=1.5)
near(block.face("-z").normal, -SKEW.normal)
near((block.center - SKEW.origin).dot(SKEW.normal), 3 + 1.5 + 1)
near((block.face("-z").center - Vec(52, 2, 0)).cross(SKEW.normal), O)
near(Shape.box(4, 4, 2).mated("-z", to=plate.face("+z"), flip=True).face("-z").normal, SKEW.normal)
turned = Shape.box(4, 4, 2).mated("-z", to=Plane.XY, angle=radians(30))
near([turned.face("+x").normal, turned.center], [(cos(pi / 6), 0.5, 0), Z])
#--- three-planes-fix-a-block-from-any-pose
corner = Shape.box(10, 10, 10, origin=O).on(SKEW)
for turn in range(8):
    block = Shape.box(2, 4, 6).rotated((1, turn, -2), turn).translated((turn * 9, -4, 2))
    block = block.mated(["-z", "-x", "-y"], to=[corner.face(role) for role in ("+z", "-x", "-y")], flip=[False, True, True], offset=[1, -2, None])
    near(block.center, Vec(3, 2, 14).on(SKEW))
#--- two-holes-and-a-face
base = Shape.box(60, 20, 4).drilled((-20, 0, 2), -Z, 2, name="a").drilled((10, 0, 2), -Z, 2, name="b").on(SKEW)
strap = Shape.box(8, 40, 2, origin=(-4, -5, 0)).drilled(O, Z, 2, name="a").drilled((0, 30, 0), Z, 2, name="b")
for turn in range(6):
    moved = strap.rotated((2, 1, turn), 1.1 * turn).mated([("a/side", base.face("a/side")), ("b/side", base.face("b/side")), ("-z", base.face("+z"))])
    near(moved.face("b/side").center, Vec(10, 0, 3).on(SKEW))
longer = Shape.box(8, 50, 2, origin=(-4, -5, 0)).drilled(O, Z, 2, name="a").drilled((0, 31, 0), Z, 2, name="b")
refused("mates 2 and 3 cannot hold together", longer.mated, [("-z", base.face("+z")), ("a/side", base.face("a/side")), ("b/side", base.face("b/side"))])
refused("mates 1 and 2", strap.mated, ["-z", "+z"], to=[base.face("+z"), base.face("+z")])
refused("mine must be of the shape", strap.mated, base.face("+z"), to=base.face("+z"))
refused("pick one", strap.mated, "*/side", to=base.face("a/side"))
#--- axes-edges-and-holes
rod = Shape.cylinder(3, 10, at=(5, 5, 0))
post = Shape.cylinder(1, 4, direction=(0, 1, -3))
near(post.mated("side", to=rod.face("side")).face("top").normal, -Z)
near(post.mated("side", to=rod.face("side"), flip=True).face("top").normal, Z)
beside = post.mated(["side", "top"], to=[rod.face("side"), Plane.XY], offset=[9, 0])
near([(beside.center - Vec(5, 5, 2)).length, beside.center.z], [9, 2])
near(post.mated("side|bottom", to=rod.edge("side|top"), offset=1).center, (5, 5, 13))
near(post.mated("side", to=Plane.XY, offset=1).center.z, 1)
near(Shape.sphere(2, center=X).mated("side", to=(1, 2, 3)).center, (1, 2, 3))
screw = Parts.screw("ISO 4762", "M6", 20)
plate = Shape.box(30, 30, 12, align="max").screw_hole((-15, -15, 0), -Z, screw, "counterbored").on(SKEW)
seated = screw.mated(to=plate.holes()[0])
near(seated.face("top").center, Vec(-15, -15, -0.4).on(SKEW))
near([plate.overlap(seated), plate.distance_to(seated)], [0, 0])
#--- screws-of-every-size
SIZES = {"ISO 4762": "2 2.5 3 4 5 6 8 10 12 14 16 20 24", "ISO 4017": "2 2.5 3 4 5 6 8 10 12 14 16 18 20 22 24"}
SIZES |= {"ISO 4014": "5 24", "ISO 10642": "2 2.5 3 4 5 6 8 10 12 14 16 20", "ISO 7380": "3 4 5 6 8 10 12 16"}
for standard, sizes in SIZES.items():
    for size in sizes.split():
        screw, d = Parts.screw(standard, f"M{size}", 6 * float(size)), float(size)
        near([screw.face("shank").radius, screw.bounds.min.z, len(screw.solids())], [d / 2, -6 * d, 1])
        block = Shape.box(4 * d, 4 * d, 2 * d, origin=(-2 * d, -2 * d, -2 * d))
        if d not in (18, 22):
            block = block.screw_hole(O, -Z, screw, "countersunk" if standard == "ISO 10642" else "counterbored")
            sunk = screw.mated(to=block.holes()[0])
            assert block.overlap(sunk) == 0 and sunk.bounds.max.z < 1e-9, (standard, size)
cap = Parts.screw("din912", "M6", 20)
near(cap.volume, pi * (9 * 19.4 + 0.2 * (9 + 7.2 + 5.76) + 25 * 5.4 + 0.2 * (25 + 22 + 19.36)) - 3.3 * 25 * sqrt(3) / 2)
near(Parts.screw("hex", "M10", 30).bounds.size, (32 / sqrt(3), 16, 36.4))
assert Parts.screw("ISO 4762", "M6", 10, cut_thread=True).volume < Parts.screw("ISO 4762", "M6", 10).volume - 20
refused("has no size M7", Parts.screw, "ISO 4762", "M7x1", 20)
refused("ISO 4017", Parts.screw, "ISO 1", "M6", 20)
refused("at least 2", Parts.screw, "ISO 4762", "M6", -1)
#--- nuts-washers-dowels-keys-and-rings
for size in "2 2.5 3 4 5 6 8 10 12 14 16 18 20 22 24".split():
    assert Parts.nut("ISO 4035", f"M{size}").volume < Parts.nut("ISO 4032", f"M{size}").volume
    assert Parts.washer("ISO 7089", f"M{size}").face("bore").radius > float(size) / 2
near(Parts.nut("ISO 4032", "M8").bounds.size, (26 / sqrt(3), 13, 6.8))
assert Parts.nut("ISO 4032", "M8", cut_thread=True).volume < Parts.nut("ISO 4032", "M8").volume - 20
near(Parts.washer("ISO 7089", "M8").volume, pi * (64 - 4.2**2) * 1.6)
near(Parts.dowel("ISO 8734", 5, 20).bounds.size, (5, 5, 20))
key = Parts.key(20, 30)
near([key.bounds.min, key.bounds.max, key.volume], [(6.5, -3, 0), (12.5, 3, 30), 6 * (24 * 6 + 9 * pi)])
for standard, sizes in [("DIN 471", "3 4 5 6 7 8 9 10 12 14 15 16 17 18 20 22 24 25 28 30 35 40"), ("DIN 472", "8 10 12 13 16 19 20 22 24 26 28 30 32 35 40 42 47 52")]:
    for size in sizes.split():
        ring = Parts.circlip(standard, int(size))
        assert len(ring.solids()) == 1 and len([hole for hole in ring.holes() if hole.diameter <= 2.5]) == 2, (standard, size)
near(Parts.circlip("DIN 471", 20).face("seat").radius, 9.5)
for number, bore, size in [("608", 8, (22, 22, 7)), ("6204-2RS", 20, (47, 47, 14)), (6805, 25, (37, 37, 7)), ("623zz", 3, (10, 10, 4))]:
    near([Parts.bearing(number).face("bore").radius, Parts.bearing(number).bounds.size], [bore / 2, size])
#--- holes-for-screws
block = Shape.box(20, 20, 10, align=("center", "center", "max"))
for fit, diameter in [("close", 6.4), ("normal", 6.6), ("loose", 7)]:
    near(block.volume - block.screw_hole(O, -Z, "M6", fit=fit).volume, pi * diameter**2 / 4 * 10)
near(block.volume - block.screw_hole([(-5, 0, 0), (5, 0, 0)], -Z, "M6", "tapped", depth=8).volume, 2 * pi * 2.5**2 * 8)
near(block.volume - block.screw_hole(O, -Z, "M6", "counterbored").volume, pi * (5.5**2 * 6.4 + 3.3**2 * 3.6))
refused("does not go in a countersunk", block.screw_hole, O, -Z, Parts.screw("ISO 4762", "M6", 20), "countersunk")
#--- gear-teeth-are-involutes
for teeth in (8, 12, 17, 21, 22, 40, 120):
    gear, pitch = Parts.gear(2, teeth, 5, backlash=0), teeth
    near(gear.bounds.max.x, pitch + 2)
    for radius in (pitch, pitch + 1, pitch + 1.9):
        slope = acos(pitch * cos(radians(20)) / radius)
        half = pi / (2 * teeth) + tan(radians(20)) - radians(20) - (tan(slope) - slope)
        near(gear.ray((radius * cos(half), 0, 2), Y)[0].distance, radius * sin(half), 2e-4)
refused("inside the roots", Parts.gear, 1, 12, 5, bore=10)
#--- instances-are-moved-copies
pin = Shape.cylinder(2, 10).filleted(1)
row = pin.rotated(X, 0.3).linear_pattern(Y, 8, 3).on(SKEW).mirrored(X).scaled(2)
whole = (Shape.sphere(1, center=(900, 0, 0)) + row) - Shape.sphere(2, center=(900, 0, 0))
near([row.volume, row.area, row.center, row.bounds.min, row.bounds.max], [24 * pin.volume, 12 * pin.area, whole.center, whole.bounds.min, whole.bounds.max])
walked = pin
for _ in range(5000):
    walked = walked.rotated((1, 2, 3), 2 * pi / 5000, origin=Y)
near([walked.center, len(walked.faces(name="top"))], [pin.center, 1])
