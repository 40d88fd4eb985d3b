//! Lays a sheet flat. Each face of one skin is unrolled by itself, and laid against the neighbour from which it was reached.

use super::skin::Skins;
use super::{Bending, upward};
use crate::geometry::fit::fit_within;
use crate::geometry::{Path, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::{FIT, FREEFORM_FIT, NEAR, SMOOTH};
use crate::numeric::*;
use crate::ops::sketch::region::Region;
use crate::ops::sketch::wire::Wire;
use crate::query::features::Survey;
use crate::topology::Shape;
use std::collections::{BTreeMap, BTreeSet};

/// A row of a bend table. [`Shape::bent`] makes the bend again from its line, angle, fixed point and radius.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bend {
    /// The middle of the bend, in the flat pattern.
    pub line: [Vec3; 2],
    /// A point on the side of that which stays.
    pub fixed: Vec3,
    /// Positive if it turns up, as [`Shape::bent`] has that.
    pub angle: f64,
    /// On its inside.
    pub radius: f64,
    /// Its width in the flat pattern.
    pub allowance: f64,
    /// By how much the flat pattern is shorter than the two outside lengths together.
    pub deduction: f64,
}

/// A sheet before it is bent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FlatPattern {
    /// The flat solid. The sheet's largest flat part is where it was.
    pub shape: Shape,
    /// One of its sides.
    pub outline: Region,
    /// The plane of that side, with its normal up.
    pub plane: Plane,
    /// Of the sheet.
    pub thickness: f64,
    /// In an order in which each can be made without moving the lines of the later ones.
    pub bends: Vec<Bend>,
    /// Whether all the sheet's rims are square to it. If not, the outline is that of the side with more material.
    pub is_square: bool,
    /// The faces of the sheet's two sides, by index.
    pub skins: [Vec<usize>; 2],
}

/// A face, unrolled and laid down.
#[derive(Clone, Copy)]
struct Panel {
    /// That of a plane, with z outward; or that of a bend, with x through its middle.
    frame: Frame,
    /// The length that a radian of a bend takes. It is negative on the inside of one, which is seen from behind.
    neutral: Option<f64>,
    /// Where its x axis and its origin have gone.
    way: Vec2,
    shift: Vec2,
    /// How many faces lie between it and the first, and a point at which it was reached.
    remove: usize,
    entry: Vec2,
}

fn turned(vector: Vec2, by: Vec2) -> Vec2 {
    Vec2::new(vector.x * by.x - vector.y * by.y, vector.x * by.y + vector.y * by.x)
}

impl Panel {
    fn new(survey: &Survey, face: usize, thickness: f64, k_factor: f64) -> Self {
        let (point, outward) = survey.middle(face);
        let (frame, neutral) = match *survey.surface(face) {
            Surface::Cylinder { frame, radius } => {
                // It is unrolled from the middle of the widest gap between the points of its border.
                let mut angles = Vec::from_iter(survey.rim(face).map(|point| frame.angle_of(point)));
                angles.sort_by(f64::total_cmp);
                angles.push(angles[0] + TAU);
                let gap = angles.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
                let opening = gap.map_or(0.0, |gap| (gap[0] + gap[1]) / 2.0);
                let neutral = match survey.is_hollow(face) {
                    true => -(radius + k_factor * thickness),
                    false => radius - thickness + k_factor * thickness,
                };
                (Frame::with_x(frame.origin, frame.z, -frame.radial(opening).0), Some(neutral))
            }
            _ => (Frame::new(point, outward), None),
        };
        Self { frame, neutral, way: Vec2::unit_x(), shift: Vec2::zero(), remove: 0, entry: Vec2::zero() }
    }

    fn flat(&self, point: Vec3) -> Vec2 {
        let own = self.frame.local(point);
        let unrolled = self.neutral.map_or(own.truncate(), |neutral| Vec2::new(own.y.atan2(own.x) * neutral, own.z));
        turned(unrolled, self.way) + self.shift
    }

    /// The same, laid so that two points are where they are on another.
    fn against(mut self, other: &Self, [a, b]: [Vec3; 2]) -> Self {
        let [own, its] = [&self, other].map(|panel| (panel.flat(b) - panel.flat(a)).normalize());
        self.way = turned(its, Vec2::new(own.x, -own.y));
        self.shift = other.flat(a) - self.flat(a);
        Self { remove: other.remove + 1, entry: other.flat(a), ..self }
    }
}

struct Layout<'a> {
    shape: &'a Shape,
    survey: &'a Survey<'a>,
    thickness: f64,
    /// The plane that the panels lie in, with z out of the skin.
    plane: Frame,
    panels: BTreeMap<usize, Panel>,
    /// The widest gap between the shape's faces.
    gap: f64,
}

impl Layout<'_> {
    fn lifted(&self, point: Vec2) -> Vec3 {
        self.plane.origin + self.plane.flat(point.x, point.y)
    }

    /// Lays down all of a skin that is joined to the panel that is there.
    fn spread(&mut self, skin: &BTreeSet<usize>, k_factor: f64) -> Result<()> {
        let mut pending = std::collections::VecDeque::from_iter(self.panels.keys().copied());
        while let Some(face) = pending.pop_front() {
            if let Some(seam) = self.shape.faces()[face].coedges().find(|used| !used.is_border()) {
                return Err(closed_ring(seam.edge.path().along(0.5).0));
            }
            for next in &self.survey.neighbours[face] {
                let Some(other) = next.face.filter(|other| skin.contains(other)) else { continue };
                let (own, path) = (self.panels[&face], self.shape.edges()[next.edge].path());
                let points = [0.0, 0.7].map(|share| path.along(share).0);
                let panel = self.panels.entry(other).or_insert_with(|| {
                    pending.push_back(other);
                    Panel::new(self.survey, other, self.thickness, k_factor).against(&own, points)
                });
                if points.iter().any(|&point| panel.flat(point).distance(own.flat(point)) > self.gap) {
                    return Err(closed_ring(points[0]));
                }
            }
        }
        Ok(())
    }

    fn border(&self) -> Result<Vec<Wire>> {
        let mut curves = Vec::new();
        for (&face, panel) in &self.panels {
            let is_rim = |face: Option<usize>| face.is_none_or(|face| !self.panels.contains_key(&face));
            for next in self.survey.neighbours[face].iter().filter(|next| is_rim(next.face)) {
                let path = self.shape.edges()[next.edge].path();
                let place = |point: Vec3| self.lifted(panel.flat(point));
                let flat = if panel.neutral.is_none() {
                    let origin = place(panel.frame.origin);
                    let frame = Frame::with_x(origin, self.plane.z, self.plane.flat(panel.way.x, panel.way.y));
                    path.transformed(&Transform::between(&panel.frame, &frame))
                } else {
                    let curve = fit_within(&path.curve().breaks(path.range()), FIT, |t| place(path.curve().point(t)));
                    let flat = Path::new(curve.ok_or_else(|| closed_ring(path.ends()[0]))?, path.range());
                    flat.recognize(FREEFORM_FIT.max(self.shape.edges()[next.edge].reach())).unwrap_or(flat)
                };
                curves.push(Wire::of([flat]));
            }
        }
        Wire::chained(&curves, self.gap)
    }

    /// The faces of each bend. A hole may part them, and so may the program that wrote them.
    fn bent_faces(&self) -> Vec<Vec<usize>> {
        let bent = Vec::from_iter(self.panels.iter().filter(|each| each.1.neutral.is_some()));
        let beside = Vec::from_iter(bent.iter().map(|(face, _)| {
            let all = self.survey.neighbours[**face].iter().filter_map(|next| next.face);
            BTreeSet::from_iter(all.filter(|other| self.panels.contains_key(other)))
        }));
        let mut sets = Sets::new(bent.len());
        for (a, b) in (0..bent.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let [own, its] = [a, b].map(|at| bent[at].1.frame);
            let is_coaxial = own.z.cross(its.z).magnitude() < SMOOTH
                && across(its.origin - own.origin, own.z).magnitude() < self.gap;
            if is_coaxial && (beside[a].contains(bent[b].0) || beside[a].intersection(&beside[b]).count() > 1) {
                sets.join(a, b);
            }
        }
        let mut groups = Vec::from_iter(
            sets.groups().into_iter().map(|group| Vec::from_iter(group.into_iter().map(|at| *bent[at].0))),
        );
        groups.iter_mut().for_each(|group| group.sort_by_key(|face| self.panels[face].remove));
        groups.sort_by_key(|group| std::cmp::Reverse(self.panels[&group[0]].remove));
        groups
    }

    fn bend(&self, faces: &[usize]) -> Option<Bend> {
        let first = &self.panels[&faces[0]];
        let (&Surface::Cylinder { radius, .. }, neutral) = (self.survey.surface(faces[0]), first.neutral?) else {
            return None;
        };
        let along = turned(Vec2::unit_y(), first.way);
        let own = |point: Vec2| Vec2::new(point.dot(first.way), point.dot(along));
        let points =
            faces.iter().flat_map(|face| self.survey.rim(*face).map(|point| own(self.panels[face].flat(point))));
        let rect = Rect::of(points);
        let at = |u: f64, v: f64| self.lifted(first.way * rect.at(u, v).x + along * rect.at(u, v).y);
        let (allowance, is_inside) = (rect.width(0), neutral < 0.0);
        let (angle, radius) = (allowance / neutral.abs(), if is_inside { radius } else { radius - self.thickness });
        Some(Bend {
            line: [at(0.5, 0.0), at(0.5, 1.0)],
            fixed: at(if own(first.entry).x < rect.at(0.5, 0.5).x { 0.0 } else { 1.0 }, 0.5),
            angle: angle * sign(is_inside) * upward(self.plane.z).dot(self.plane.z).signum(),
            radius,
            allowance,
            deduction: 2.0 * (radius + self.thickness) * (angle.min(FRAC_PI_2) / 2.0).tan() - allowance,
        })
    }
}

fn closed_ring(place: Vec3) -> Error {
    Error::argument("the sheet closes on itself, and must be cut open before it can lie flat").at(place)
}

impl Shape {
    /// The flat pattern of any solid of even thickness whose bends are cylindrical. One that would overlap itself is refused.
    pub fn unfolded(&self, bending: &Bending) -> Result<FlatPattern> {
        self.require_workable()?;
        let survey = Survey::new(self);
        let Skins { thickness, faces: skins, is_square } = Skins::of(self, &survey)?;
        bending.radius_for(thickness)?;
        let first = skins[0].iter().copied().find(|&face| survey.surface(face).is_plane()).unwrap_or(skins[0][0]);
        let ((point, outward), mut panel) =
            (survey.middle(first), Panel::new(&survey, first, thickness, bending.k_factor));
        let plane = match panel.neutral {
            Some(_) => Frame::with_x(point, outward, panel.frame.z.cross(outward)),
            None => panel.frame,
        };
        panel.shift = -panel.flat(point);
        let gap = self.edges().iter().map(|edge| 4.0 * edge.reach()).fold(10.0 * NEAR, f64::max);
        let mut layout =
            Layout { shape: self, survey: &survey, thickness, plane, panels: [(first, panel)].into(), gap };
        layout.spread(&skins[0].iter().copied().collect(), bending.k_factor)?;
        let overlaps = |error: Error| Error {
            message: "the flat pattern would overlap or touch itself".into(),
            ..error.unnamed()
        };
        let outline = Region::enclosed(&layout.border()?).map_err(overlaps)?;
        if let [_, other, ..] = &outline.pieces[..] {
            return Err(overlaps(Error::argument("").at(other[0].ends()[0])));
        }
        let shape = outline.extrude(-outward, thickness)?;
        let side = shape.faces().iter().filter(|face| face.normal().is_some_and(|own| own.dot(outward) > 0.99));
        Ok(FlatPattern {
            outline: Region::of_faces(side, upward(outward))?,
            plane: Plane::new(point, upward(outward), None)?,
            bends: layout.bent_faces().iter().filter_map(|faces| layout.bend(faces)).collect(),
            shape,
            thickness,
            is_square,
            skins,
        })
    }
}
