"""What occtmcp's scripts have. Generated: get_api_reference gives it, with the category "stubs"."""

import math as math
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NoReturn, Self, overload

type Point = Sequence[float] | Plane
type Area = Wire | Profile | Face

class Refusal(ValueError, RuntimeError):
    cause: str | None
    largest: float | None
    place: Vec | None
    edges: list[int]

class Shape:
    volume: float
    area: float
    center: Vec
    bounds: Bounds
    @staticmethod
    def box(width: float, height: float, depth: float, origin: Point | None = None, align: Any = None) -> Shape:
        """Along X, Y and Z. Centred, unless origin gives the lowest corner. align says for each axis what is at the origin: min, center or max."""
    @staticmethod
    def cylinder(radius: Any, height: float, at: Any = (0, 0, 0), direction: Any = (0, 0, 1)) -> Shape:
        """at is the middle of the base."""
    @staticmethod
    def cone(bottom_radius: float, top_radius: float, height: float, at: Any = (0, 0, 0), direction: Any = (0, 0, 1)) -> Shape:
        """One radius may be 0."""
    @staticmethod
    def sphere(radius: Any, center: Point = (0, 0, 0)) -> Shape:
        """A ball."""
    @staticmethod
    def torus(major_radius: float, minor_radius: float, at: Any = (0, 0, 0), direction: Any = (0, 0, 1)) -> Shape:
        """A ring."""
    @staticmethod
    def compound(shapes: Any) -> Shape:
        """Several shapes as one, not fused."""
    @staticmethod
    def read(path: Any) -> Shape:
        """All that is in a STEP, IGES, .brep, STL, OBJ, PLY, 3MF or glTF file."""
    @staticmethod
    def extrude(profile: Any, direction: Any = None, length: float | None = None, holes: Any = (), taper: float = 0, twist: float = 0, both: bool = False, until: Any = None, twist_center: Point | None = None) -> Shape:
        """Of a closed wire, a profile or a plane face; along its normal by default. A positive taper narrows. twist is the whole angle, about the centroid. both goes the length each way. until is a face, a plane or a shape."""
    @staticmethod
    def revolve(profile: Any, axis_origin: Point, axis_direction: Point, angle: float = math.tau) -> Shape:
        """The profile must stay on one side of the axis."""
    @staticmethod
    def sweep(profile: Any, along: Any, frenet: bool = False, twist: float = 0) -> Shape:
        """The profile starts where it lies; corners are mitred. With frenet it turns with the path's curvature, as on a helix. Several profiles, each where the path passes through it, or a twist need an open path with no corner."""
    @staticmethod
    def loft(profiles: Any, ruled: bool = False, taut: bool = False, start_direction: Point | None = None, end_direction: Point | None = None, guides: Any = ()) -> Shape:
        """Through profiles, which may be unlike and have holes; an end may be a point. Smooth, or straight if ruled. A taut one never overshoots. Guides are wires that touch every profile."""
    @staticmethod
    def thicken(faces: Any, by: Any) -> Shape:
        """The solid between faces and their offsets: outward, or inward if negative."""
    @staticmethod
    def fill(edges: Any) -> Face:
        """A face on a closed loop of edges or wires in space, within 1e-4 of it."""
    @staticmethod
    def sheet(profile: Any, thickness: float, bend_radius: float | None = None, k_factor: float = 0.44, width: float | None = None) -> Shape:
        """A flat sheet on a closed profile; or one that is width wide, with an open wire as its middle layer. It keeps its inside bend radius (the thickness, by default) and K factor for later calls."""
    @staticmethod
    def text(text: str, height: float, depth: float, at: Any = (0, 0, 0), align: Any = "left", font: str | None = None) -> Shape:
        """The same extruded along Z, to add or subtract."""
    def named(self, name: str) -> Shape:
        """Names its faces by their roles, as plate/+z, boss/side and boss/top. Names last through every operation."""
    def union(self, *others: Any) -> Shape:
        """Also a + b, a | b and a + [b, c]. Many at once is quicker than one by one."""
    def subtracting(self, *others: Any) -> Shape:
        """Also a - b and a - [b, c]. A compound's solids may overlap."""
    def intersection(self, other: Any) -> Shape:
        """Also a & b."""
    def split(self, by: Any = None, plane: Plane | Face | None = None) -> list[Shape]:
        """The solids that a plane or another shape cuts it into."""
    def drilled(self, at: Any, direction: Any, radius: Any = None, depth: float | None = None, counterbore: Any = None, countersink: Any = None, point_angle: float | None = None, name: str | None = None, diameter: float | None = None) -> Shape:
        """A hole from at, which may be a list of places; through everything, with no depth. counterbore is (radius, depth), countersink (radius, angle)."""
    def tapped(self, at: Any, direction: Any, spec: str, depth: float | None = None, length: float | None = None, counterbore: Any = None, countersink: Any = None, point_angle: float | None = None, name: str | None = None) -> Shape:
        """A hole of the tap drill's size, whose thread is recorded and not cut. length is the thread's, if that is less than the depth."""
    def screw_hole(self, at: Any, direction: Any, screw: Any, kind: str = "clearance", depth: float | None = None, fit: str = "normal", name: str | None = None) -> Shape:
        """The hole for a size or a Parts.screw: clearance (close, normal or loose), tapped, counterbored or countersunk."""
    def filleted(self, radius: Any = None, edges: Any = None, name: str | None = None, radii: Any = (), start: Any = None, skip_failed: bool = False) -> Shape:
        """All edges by default. Smooth ones are ignored; it follows tangent edges. A list of radii varies along each edge, from the end nearer start, or the origin. radii holds pairs (edges, radius). skip_failed leaves sharp what cannot be rounded, with a warning."""
    def chamfered(self, distance: float, edges: Any = None, name: str | None = None, distance2: float | None = None, angle: float | None = None, faces: Any = None, skip_failed: bool = False) -> Shape:
        """Like filleted. With distance2 or angle, distance and angle are measured on faces, or on the face that all the edges have."""
    def full_round(self, face: Any, name: str | None = None) -> Shape:
        """A round in place of a rib's top or a slot's floor, tangent to its long sides."""
    def shelled(self, thickness: float, open_faces: Any = (), name: str | None = None, thicknesses: Any = (), outward: bool = False, join: str = "sharp") -> Shape:
        """Hollow, with the wall inside its faces, or outside. thicknesses holds pairs (faces, thickness). What is too thin for a cavity stays solid."""
    def offset(self, by: Any, faces: Any = None, name: str | None = None, join: str = "sharp") -> Shape:
        """Every face, or those given, moved outward; inward if negative. join="round" rounds the edges that open."""
    def drafted(self, faces: Any, direction: Any, angle: float, neutral_point: Point, name: str | None = None, parting: bool = False) -> Shape:
        """A positive angle narrows it along direction; with parting, both ways from neutral_point. Tangent faces lean too."""
    def with_faces_moved(self, faces: Any, by: Any) -> Shape:
        """Those faces moved by a vector, and their neighbours made to meet them."""
    def without_faces(self, faces: Any) -> Shape:
        """A hole, pocket, boss or blend taken away."""
    def threaded(self, faces: Any, spec: str, length: float | None = None, name: str | None = None) -> Shape:
        """A thread cut into rods of its diameter or tap-drilled bores, from the open end: M8, M8x1-6g, M8-LH, 1/4-20 UNC, Tr12x3 or G1/4."""
    def embossed(self, profile: Any, face: Any, depth: float, name: str | None = None) -> Shape:
        """Raises a profile on a face; engraves it if depth is negative. It is projected along its normal, or wrapped round a cylinder or a cone: on the side that its normal points to, or at the front if it lies across the axis."""
    def rib(self, path: Any, thickness: float, direction: Any = None, name: str | None = None) -> Shape:
        """Fills from an open plane wire to the body, along direction or else square to the wire."""
    def healed(self, tolerance: float = 0.001) -> Shape:
        """Gaps closed, slivers dropped and split faces merged."""
    def flanged(self, edges: Any, length: float, angle: float = math.pi/2, radius: Any = None, position: Any = "inside", insets: Any = (0, 0), relief: float | None = None, gap: Any = None, name: str | None = None) -> Shape:
        """Bends a leg up from each edge, towards the face that the edge is on. length is measured outside. inside keeps the outer size, outside puts the inner face at the edge, and adjacent starts the bend there. Flanges of one call are mitred, gap apart. insets leave the edge's ends free, with a slot relief wide."""
    def hemmed(self, edges: Any, length: float, radius: Any = None, insets: Any = (0, 0), relief: float | None = None, gap: Any = None, name: str | None = None) -> Shape:
        """Folds an edge right back over the face that it is on."""
    def bent(self, line: Any, angle: float, radius: Any = None, fixed: Any = None, k_factor: float | None = None, name: str | None = None) -> Shape:
        """line, on a flat face, is the middle of the bend; holes may cross it. The side with the point fixed stays, or else the heavier. A positive angle turns the other towards +Z (if upright: +Y, or else +X)."""
    def unfolded(self, k_factor: float | None = None, name: str | None = None) -> Shape:
        """The flat pattern of any solid of even thickness with cylindrical bends, where its largest flat part is. One that would overlap itself is refused."""
    def bends(self, k_factor: float | None = None) -> list[Bend]:
        """The bend table of that pattern, in an order in which bent folds it back."""
    def on(self, plane: Plane | Face) -> Self:
        """What was drawn in XY, moved on to a plane or a plane face."""
    def translated(self, by: Any) -> Self:
        """A moved copy."""
    def rotated(self, axis: Any, angle: float, origin: Point = (0, 0, 0)) -> Self:
        """A copy turned right-handed about an axis."""
    def mirrored(self, plane_normal: Any, plane_origin: Point = (0, 0, 0)) -> Self:
        """The mirror image alone. A plane may stand for both arguments."""
    def scaled(self, by: Any, center: Point = (0, 0, 0)) -> Self:
        """A copy scaled evenly, or by a factor for each of X, Y and Z."""
    def copies(self, places: Iterable[Point | Face]) -> Shape:
        """A compound of copies: moved by each point, or put on each plane."""
    def linear_pattern(self, direction: Any, spacing: float, count: int) -> Shape:
        """A compound of copies, the original first."""
    def circular_pattern(self, axis_point: Point, axis_direction: Point, count: int, angle: float = math.tau) -> Shape:
        """A compound; copy i is turned by i * angle / count."""
    def faces(self, name: str | None = None) -> list[Face]:
        """In index order: all, or those of a name or a role. * stands for any text."""
    def edges(self, between: Any = None, name: str | None = None) -> list[Edge]:
        """In index order, without degenerate edges: all, those between faces of two names, or those of faces of one."""
    def face(self, name: str) -> Face:
        """The one of a name or a role, or its largest piece."""
    def edge(self, name: str) -> Edge:
        """The same for an edge."""
    def vertices(self) -> list[Vec]: ...
    def solids(self) -> list[Shape]: ...
    def holes(self) -> list[Hole]:
        """As recognize_features finds them."""
    def extreme_face(self, direction: Any) -> Face:
        """The face whose centre lies farthest that way; of several that are level, the first."""
    def nearest_face(self, point: Point) -> Face: ...
    def nearest_edge(self, point: Point) -> Edge:
        """Seams do not count."""
    def section(self, plane: Plane | Face) -> Profile:
        """Where a plane cuts it."""
    def silhouette(self, plane: Plane | Face) -> Profile:
        """Its shadow on a plane."""
    def ray(self, origin: Point, direction: Any) -> list[Hit]:
        """Where a ray passes through faces, in order."""
    def distance_to(self, other: Any) -> float:
        """To a shape or a point: 0 if they touch or overlap."""
    def overlap(self, other: Any) -> float:
        """The volume in common: 0 when clear."""
    def contains(self, point: Point) -> bool:
        """Inside, or on a face."""
    def mated(self, mine: Any = None, to: Any = None, offset: Any = 0, angle: float | None = None, flip: Any = False) -> Shape:
        """A copy that is moved as little as will put mine against to. Plane faces meet, round faces and axes line up, and round edges and holes do both. mine may be a name; with none, the shape stands on its own origin. For several mates give lists, or a list of pairs. offset is a gap, or the distance between axes; angle is about the normal or axis. The answer says what is left free."""
    def __add__(self, other: Shape | Iterable[Shape]) -> Shape: ...
    def __or__(self, other: Shape | Iterable[Shape]) -> Shape: ...
    def __sub__(self, other: Shape | Iterable[Shape]) -> Shape: ...
    def __and__(self, other: Shape | Iterable[Shape]) -> Shape: ...
    def __radd__(self, other: int) -> Shape: ...

class Wire:
    start: Vec
    end: Vec
    length: float
    bounds: Bounds
    is_closed: bool
    area: float
    center: Vec
    normal: Vec
    @staticmethod
    def polygon(points: Any, closed: bool = True) -> Wire:
        """Straight lines through points."""
    @staticmethod
    def rectangle(width: float, height: float, align: Any = None) -> Wire:
        """In the XY plane, centred unless align is given as for a box."""
    @staticmethod
    def slot(length: float, width: float) -> Wire:
        """Along X, centred, with round ends. The length is overall."""
    @staticmethod
    def regular_polygon(sides: int, radius: Any) -> Wire:
        """The radius is to the corners. One is on +X."""
    @staticmethod
    def circle(radius: Any, origin: Point = (0, 0, 0), normal: Point = (0, 0, 1)) -> Wire:
        """A whole circle."""
    @staticmethod
    def ellipse(major_radius: float, minor_radius: float) -> Wire:
        """Centred, with the first radius along X."""
    @staticmethod
    def line(start: Any, end: Any) -> Wire:
        """One straight line."""
    @staticmethod
    def arc(start: Any, midpoint: Point, end: Any) -> Wire:
        """Part of the circle through three points."""
    @staticmethod
    def interpolate(points: Any, closed: bool = False, tangents: Any = None) -> Wire:
        """A smooth curve through points. tangents are its directions at both ends, or at each point, where some may be None."""
    @staticmethod
    def bezier(points: Any) -> Wire:
        """With these control points."""
    @staticmethod
    def helix(radius: Any, pitch: float, turns: float) -> Wire:
        """Right-handed, about +Z, from +X."""
    @staticmethod
    def join(wires: Any) -> Wire:
        """Wires or edges whose ends meet, in any order, as one. Also a + b of open wires."""
    @staticmethod
    def hull(items: Any) -> Wire:
        """A band stretched round points and circles, with true arcs."""
    @staticmethod
    def tangent_lines(a: Any, b: Any) -> list[Wire]:
        """Every line that touches two circles, or a point and a circle. The outer ones come first, the left before the right."""
    @staticmethod
    def tangent_arcs(a: Any, b: Any, radius: Any) -> list[Wire]:
        """Every arc from a point, line or circle to another that touches both, the shortest first."""
    @staticmethod
    def path(start: Any = (0, 0), *more: Any) -> Pen:
        """A pen, which draws in XY. Each of its calls gives a new one. name= names the face that a segment gives."""
    @staticmethod
    def text(text: str, height: float, at: Any = (0, 0, 0), align: Any = "left", font: str | None = None) -> Profile:
        """Letters in the XY plane, from the baseline at at. height is that of a capital; align may be center or right. font is a TrueType or OpenType file."""
    @staticmethod
    def read(path: Any, layer: str | None = None) -> Profile:
        """What the closed outlines of a DXF or SVG file enclose, in mm. One inside another is a hole. layer is a DXF layer, or the id or label of an SVG element."""
    def on(self, plane: Plane | Face) -> Self:
        """What was drawn in XY, moved on to a plane or a plane face."""
    def translated(self, by: Any) -> Self:
        """A moved copy."""
    def rotated(self, axis: Any, angle: float, origin: Point = (0, 0, 0)) -> Self:
        """A copy turned right-handed about an axis."""
    def mirrored(self, plane_normal: Any, plane_origin: Point = (0, 0, 0)) -> Self:
        """The mirror image alone. A plane may stand for both arguments."""
    def scaled(self, by: Any, center: Point = (0, 0, 0)) -> Self:
        """A copy scaled evenly, or by a factor for each of X, Y and Z."""
    def copies(self, places: Iterable[Point | Face]) -> Profile:
        """The same, as one profile."""
    def point_at(self, t: float) -> Vec:
        """At a share of its length, from 0 to 1."""
    def tangent_at(self, t: float) -> Vec:
        """Its direction there."""
    def reversed(self) -> Wire:
        """From its other end."""
    def filleted(self, radius: Any, at: Any = None) -> Self:
        """With its corners rounded: all, or those nearest some points."""
    def chamfered(self, distance: float, at: Any = None) -> Self:
        """The same, cut straight."""
    def offset(self, by: Any, join: str = "sharp") -> Profile:
        """What it encloses, grown outward; inward if negative. Pieces may part, merge or vanish. join="round" rounds the corners that open. Of an open wire, the band on both sides. a + b, a - b and a & b of closed wires give profiles too."""
    def __add__(self, other: Area | Iterable[Area]) -> Profile: ...
    def __or__(self, other: Area | Iterable[Area]) -> Profile: ...
    def __sub__(self, other: Area | Iterable[Area]) -> Profile: ...
    def __and__(self, other: Area | Iterable[Area]) -> Profile: ...

class Profile:
    bounds: Bounds
    area: float
    center: Vec
    normal: Vec
    def on(self, plane: Plane | Face) -> Self:
        """What was drawn in XY, moved on to a plane or a plane face."""
    def translated(self, by: Any) -> Self:
        """A moved copy."""
    def rotated(self, axis: Any, angle: float, origin: Point = (0, 0, 0)) -> Self:
        """A copy turned right-handed about an axis."""
    def mirrored(self, plane_normal: Any, plane_origin: Point = (0, 0, 0)) -> Self:
        """The mirror image alone. A plane may stand for both arguments."""
    def scaled(self, by: Any, center: Point = (0, 0, 0)) -> Self:
        """A copy scaled evenly, or by a factor for each of X, Y and Z."""
    def copies(self, places: Iterable[Point | Face]) -> Profile:
        """The same, as one profile."""
    def filleted(self, radius: Any, at: Any = None) -> Self:
        """With its corners rounded: all, or those nearest some points."""
    def chamfered(self, distance: float, at: Any = None) -> Self:
        """The same, cut straight."""
    def offset(self, by: Any, join: str = "sharp") -> Profile:
        """What it encloses, grown outward; inward if negative. Pieces may part, merge or vanish. join="round" rounds the corners that open. Of an open wire, the band on both sides. a + b, a - b and a & b of closed wires give profiles too."""
    def wires(self) -> list[Wire]:
        """Its outlines and holes."""
    def __add__(self, other: Area | Iterable[Area]) -> Profile: ...
    def __or__(self, other: Area | Iterable[Area]) -> Profile: ...
    def __sub__(self, other: Area | Iterable[Area]) -> Profile: ...
    def __and__(self, other: Area | Iterable[Area]) -> Profile: ...

class Pen:
    position: Vec
    def line_to(self, end: Any, *more: Any, name: str | None = None) -> Pen:
        """To a point, or to x, y."""
    def line_by(self, by: Any, *more: Any, name: str | None = None) -> Pen:
        """By a vector, or by dx, dy."""
    def polar(self, length: float, angle: float, name: str | None = None) -> Pen:
        """A line at an angle from +X."""
    def arc_to(self, end: Any, radius: Any = None, through: Point | None = None, center: Point | None = None, clockwise: bool | None = None, name: str | None = None) -> Pen:
        """By radius it is the shorter arc, anticlockwise unless that is negative. About a center it is the shorter, unless clockwise is given."""
    def tangent_arc_to(self, end: Any, *more: Any, name: str | None = None) -> Pen:
        """Carries on with no corner."""
    def spline_to(self, points: Any, tangent: Point | None = None, name: str | None = None) -> Pen:
        """Carries on smoothly through points. tangent is its direction at the last."""
    def close(self, name: str | None = None) -> Wire:
        """With a line back to the start, if one is needed."""
    def mirrored_close(self, axis: Any) -> Wire:
        """With its mirror image in "x", "y" or a direction through the origin."""
    def end(self) -> Wire:
        """Left open."""

class Face:
    area: float
    center: Vec
    bounds: Bounds
    surface_type: str
    normal: Vec | Any
    plane: Plane
    radius: float | Any
    axis: Axis | Any
    name: str
    def edges(self) -> list[Edge]: ...
    def normal_at(self, point: Point) -> Vec:
        """Outward, at its nearest point."""
    def outline(self) -> Profile:
        """Of a plane face, which itself serves as a profile."""

class Edge:
    center: Vec
    bounds: Bounds
    curve_type: str
    length: float
    radius: float | Any
    arc_center: Vec | Any
    convexity: str
    name: str
    start: Vec
    end: Vec
    def point_at(self, t: float) -> Vec:
        """At a share of its length, from 0 to 1."""
    def tangent_at(self, t: float) -> Vec:
        """Its direction there."""
    def faces(self) -> list[Face]:
        """Those that meet in it; a hole's walls."""
    def is_parallel_to(self, axis: Any) -> bool:
        """Whether it is a line that runs that way."""

class Vec(Sequence[float]):
    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[float, ...]: ...
    def __len__(self) -> int: ...
    def __neg__(self) -> Vec: ...
    x: float
    y: float
    z: float
    length: float
    def __init__(self, x: Any, y: Any = None, z: float = 0) -> None:
        """Has + - * /, and is a sequence. Points that come back are these."""
    def dot(self, other: Any) -> float: ...
    def cross(self, other: Any) -> Vec: ...
    def unit(self) -> Vec:
        """The same way, with a length of 1."""
    def on(self, plane: Plane | Face) -> Self:
        """What was drawn in XY, moved on to a plane or a plane face."""
    def translated(self, by: Any) -> Self:
        """A moved copy."""
    def rotated(self, axis: Any, angle: float, origin: Point = (0, 0, 0)) -> Self:
        """A copy turned right-handed about an axis."""
    def mirrored(self, plane_normal: Any, plane_origin: Point = (0, 0, 0)) -> Self:
        """The mirror image alone. A plane may stand for both arguments."""
    def __add__(self, other: Sequence[float]) -> Vec: ...
    def __radd__(self, other: Sequence[float]) -> Vec: ...
    def __sub__(self, other: Sequence[float]) -> Vec: ...
    def __rsub__(self, other: Sequence[float]) -> Vec: ...
    def __mul__(self, other: float) -> Vec: ...
    def __rmul__(self, other: float) -> Vec: ...
    def __truediv__(self, other: float) -> Vec: ...

class Axis(Vec):
    x: float
    y: float
    z: float
    length: float
    origin: Vec
    direction: Vec
    def dot(self, other: Any) -> float: ...
    def cross(self, other: Any) -> Vec: ...
    def unit(self) -> Vec:
        """The same way, with a length of 1."""

class Plane:
    XY: ClassVar[Plane]
    YZ: ClassVar[Plane]
    XZ: ClassVar[Plane]
    origin: Vec
    normal: Vec
    x_direction: Vec
    y_direction: Vec
    def __init__(self, origin: Point, normal: Point, x_direction: Point | None = None) -> None:
        """By default its x is level and its y points up. Plane.XY, Plane.YZ and Plane.XZ have the normals +Z, +X and -Y."""
    def offset(self, distance: float) -> Plane:
        """Moved along its normal."""
    def point(self, u: float, v: float) -> Vec:
        """The point that is drawn at (u, v)."""
    def on(self, plane: Plane | Face) -> Self:
        """What was drawn in XY, moved on to a plane or a plane face."""
    def translated(self, by: Any) -> Self:
        """A moved copy."""
    def rotated(self, axis: Any, angle: float, origin: Point = (0, 0, 0)) -> Self:
        """A copy turned right-handed about an axis."""
    def mirrored(self, plane_normal: Any, plane_origin: Point = (0, 0, 0)) -> Self:
        """The mirror image alone. A plane may stand for both arguments."""

class Places:
    @staticmethod
    def grid(dx: float, dy: float, nx: int, ny: int) -> list[Vec]:
        """Columns and rows, centred on the origin."""
    @staticmethod
    def hex(spacing: float, nx: int, ny: int) -> list[Vec]:
        """The same as in a honeycomb, each spacing from its neighbours."""
    @staticmethod
    def polar(radius: Any, count: int, start: Any = 0, angle: float = math.tau) -> list[Plane]:
        """Round Z, each with its x outward; place i is at start + i * angle / count. A plane serves as its origin where a point is wanted."""
    @staticmethod
    def along(wire: Any, count: int) -> list[Plane]:
        """At even steps, each with its x along the wire. An open wire has one at each end."""

class Parts:
    @staticmethod
    def screw(standard: str, size: Any, length: float, cut_thread: bool = False) -> Shape:
        """ISO 4762 (socket head), 4017 and 4014 (hex), 10642 (countersunk) or 7380 (button), from M2 to M24 where it has the size. Its head is on XY and its shank below. Faces: seat, shank, top, tip. The thread is recorded."""
    @staticmethod
    def nut(standard: str, size: Any, cut_thread: bool = False) -> Shape:
        """ISO 4032, or 4035 (thin). It and those below stand on XY, round Z, and have faces such as bottom, top, bore and side."""
    @staticmethod
    def washer(standard: str, size: Any) -> Shape:
        """ISO 7089."""
    @staticmethod
    def dowel(standard: str, diameter: float, length: float) -> Shape:
        """ISO 8734 or 2338."""
    @staticmethod
    def key(diameter: float, length: float) -> Shape:
        """DIN 6885 A, as it sits at +X in a shaft of that diameter round Z. Subtract it for its groove."""
    @staticmethod
    def circlip(standard: str, diameter: float) -> Shape:
        """DIN 471 for a shaft, or 472 for a bore. Its face seat has the groove's radius."""
    @staticmethod
    def bearing(number: Any) -> Shape:
        """A ball bearing of the series 60, 62, 63, 68 or 69."""
    @staticmethod
    def gear(module: float, teeth: int, width: float, bore: Any = None, keyway: bool = False, pressure_angle: float | None = None, backlash: float | None = None) -> Shape:
        """An involute spur gear, with a tooth and the keyway at +X. The defaults are 20°, and 0.05 modules between two."""

class Bounds:
    min: Vec
    max: Vec
    size: Vec
    center: Vec

class Hit:
    point: Vec
    normal: Vec
    face: Face
    distance: float

class Hole:
    position: Vec
    axis: Axis
    diameter: float
    radius: float
    depth: float
    through: bool
    face: Face
    def faces(self) -> list[Face]:
        """Those that meet in it; a hole's walls."""

class Bend:
    line: list[Vec]
    angle: float
    radius: float
    fixed: Vec
    allowance: float
    deduction: float

class ScriptContext:
    class Colors:
        red: ClassVar[tuple[float, ...]]
        green: ClassVar[tuple[float, ...]]
        blue: ClassVar[tuple[float, ...]]
        yellow: ClassVar[tuple[float, ...]]
        orange: ClassVar[tuple[float, ...]]
        purple: ClassVar[tuple[float, ...]]
        cyan: ClassVar[tuple[float, ...]]
        white: ClassVar[tuple[float, ...]]
        gray: ClassVar[tuple[float, ...]]
        steel: ClassVar[tuple[float, ...]]
        brass: ClassVar[tuple[float, ...]]
        copper: ClassVar[tuple[float, ...]]
    def __init__(self, export_step: bool = True, metadata: Any = None, replace: bool = True) -> None:
        """Gathers the bodies. export_step also writes output.step. With replace=False the scene's other bodies stay."""
    def add(self, shape: Any, id: str | None = None, color: Any = None, name: str | None = None, roughness: float | None = None, metallic: float | None = None, part_number: str | None = None, material: str | None = None, density: float | None = None, parent: str | None = None) -> None:
        """Adds a shape, a wire, a face or an edge as a body. Moved copies of one shape are instances of one part. Common materials have densities, in g/cm³. parent is a body's id, or a subassembly such as "gearbox/input"."""
    def add_compound(self, shapes: Any, id: str | None = None, color: Any = None, name: str | None = None, roughness: float | None = None, metallic: float | None = None, part_number: str | None = None, material: str | None = None, density: float | None = None, parent: str | None = None) -> None:
        """Adds several shapes as one body."""
    def add_graph(self, graph: Any, id: str | None = None, source_body_id: str | None = None, sqlite: bool = False) -> None:
        """Writes the topology of a shape as graph-<n>.json, in the form of graph_ml. No SQLite file is written."""
    def add_graphs_for_all_shapes(self, sqlite: bool = False) -> None:
        """The same for each body that was added so far."""
    def body(self, id: str) -> Shape:
        """The shape of a body that was in the scene before the script."""
    def emit(self, description: str | None = None) -> None:
        """Ends the gathering. The scene changes once the script has ended well."""
    def joint(self, id: str, kind: str, a: Any, b: Any, axis: Any = None, at: Any = None, limits: Any = None, value: Any = 0, follows: str | None = None, ratio: float | None = None, lead: float | None = None, slide_limits: Any = None) -> None:
        """Lets b move on a: revolute, slider, cylindrical or fixed. Each is a body's id, a subassembly or a list of those; what is never a b stands still, as does None. axis is a round face or edge, a hole, a plane, or a direction through at. As built, it reads value. It goes ratio times as far as the joint that it follows. A cylindrical one slides by lead in a turn. set_joints poses them, and check_motion sweeps them."""

def param(name: str, default: Any, min: float | None = None, max: float | None = None, choices: Any = None) -> Any:
    """A number, a string or a boolean that can be set from outside."""

def fail(*reasons: Any) -> NoReturn:
    """Stops the script."""

def require(condition: Any, message: str) -> None:
    """Reported with every run, met or not. It does not stop the script."""
