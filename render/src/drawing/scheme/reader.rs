//! A part whose faces are being given their sizes, and what the rules for that ask of it.

use super::size::*;
use crate::drawing::Threaded;
use crate::drawing::hidden::Model;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::*;
use kernel_adapter::query::features::{Neighbour, Survey};
use kernel_adapter::{Convexity, Shape};

/// A face is looked for at about this many points.
const SPOTS: usize = 7;

/// How a face is fixed.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Open,
    /// By sizes of its own, or of its feature.
    Sized,
    /// By its radius and its centre. What touches it needs one size less.
    Centred,
    /// By its size and the faces that it joins: a fillet or a chamfer.
    Blend,
    /// As another is, in a circular pattern.
    CopyOf(usize),
}

pub struct Reader<'a> {
    pub shape: &'a Shape,
    pub model: &'a Model,
    pub survey: Survey<'a>,
    pub bounds: Bounds,
    /// The axis of a turned part.
    pub spindle: Option<Round>,
    pub roles: Vec<Role>,
    /// For each face, how many it stands for.
    pub counts: Vec<usize>,
    pub sizes: Vec<Size>,
    /// Those whose features still need their centres placed.
    pub centred: Vec<Size>,
    pub pitch_circles: Vec<Round>,
}

/// The axis of a surface of revolution, with the radius of a cylinder, a ball or a torus's tube.
pub fn round_of(surface: &Surface) -> Option<Round> {
    let (frame, axis, radius) = match *surface {
        Surface::Cylinder { frame, radius } | Surface::Torus { frame, minor: radius, .. } => (frame, frame.z, radius),
        Surface::Cone { frame, .. } => (frame, frame.z, 0.0),
        Surface::Sphere { frame, radius } => (frame, Vec3::zero(), radius),
        _ => return None,
    };
    Some(Round { center: frame.origin, axis: axis_of(axis).map_or(axis, along_axis), radius })
}

/// The least and the greatest of some numbers.
pub fn range_of(numbers: impl IntoIterator<Item = f64>) -> Range {
    numbers.into_iter().fold([f64::MAX, f64::MIN], |[low, high], number| [low.min(number), high.max(number)])
}

impl Model {
    /// Some points of a face, the middle first, each with the outward normal there.
    pub fn spots(&self, face: usize) -> Vec<(Vec3, Vec3)> {
        let (own, triangles) = (&self.shape.faces()[face], &self.mesh.triangles[self.mesh.faces[face].clone()]);
        let middles = triangles.iter().step_by(1 + triangles.len() / SPOTS).map(|corners| {
            let middle = corners.iter().map(|&at| self.mesh.points[at as usize]).sum::<Vec3>() / 3.0;
            let signed = own.surface().signed_distance(middle);
            (middle - signed.normal * signed.height, signed.normal * sign(!own.is_reversed()))
        });
        [own.middle()].into_iter().chain(middles).collect()
    }

    /// Some faces, which are to be seen in some way.
    pub fn feature(&self, faces: &[usize], sight: Sight) -> Feature {
        let tried = faces.iter().step_by(1 + faces.len() / 4).flat_map(|&face| self.spots(face));
        Feature {
            faces: faces.into(),
            sites: tried.map(|spot| Site::new(spot, sight)).collect(),
            zone: Bounds::around(faces.iter().map(|&face| self.shape.faces()[face].bounds())),
            round: None,
            count: 1,
        }
    }

    /// Where round faces are on the outline of the views from the side.
    pub fn outline_sites(&self, faces: &[usize], round: &Round) -> Vec<Site> {
        let sides =
            axis_of(round.axis).into_iter().flat_map(other_axes).flat_map(|side| [along_axis(side), -along_axis(side)]);
        let mut sites = Vec::new();
        for side in sides {
            let sight = Sight::Along(side.cross(round.axis));
            for (point, out) in self.spots(faces[0]).into_iter().take(4) {
                let radial = unit(across(point - round.center, round.axis));
                let turned = |vector: Vec3| vector + (side - radial) * vector.dot(radial);
                let point = round.center + turned(point - round.center);
                let is_there =
                    faces.iter().any(|&face| self.shape.faces()[face].nearest(point).distance(point) < SHOWN);
                sites.extend(is_there.then_some(Site::new((point, turned(out)), sight)));
            }
        }
        sites
    }
}

impl Threaded {
    pub fn crest(&self) -> Round {
        let [from, to] = self.span.ends();
        Round { center: from, axis: unit(to - from), radius: self.span.radii()[0] }
    }
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Model, spindle: Option<Round>) -> Self {
        let (shape, count) = (&model.shape, model.shape.faces().len());
        let (roles, counts, sizes, centred) = (vec![Role::Open; count], vec![1; count], Vec::new(), Vec::new());
        Self {
            shape,
            model,
            survey: Survey::new(shape),
            bounds: shape.bounds(),
            spindle,
            roles,
            counts,
            sizes,
            centred,
            pitch_circles: Vec::new(),
        }
    }

    pub fn open(&self) -> Vec<usize> {
        (0..self.roles.len()).filter(|&face| self.roles[face] == Role::Open).collect()
    }

    pub fn settle(&mut self, faces: &[usize], role: Role) {
        faces.iter().for_each(|&face| self.roles[face] = role);
    }

    pub fn round(&self, face: usize) -> Option<Round> {
        round_of(self.survey.surface(face))
    }

    pub fn cylinder(&self, face: usize) -> Option<Round> {
        self.round(face).filter(|_| matches!(self.survey.surface(face), Surface::Cylinder { .. }))
    }

    /// The axis that a plane face is square to, and its coordinate.
    pub fn level(&self, face: usize) -> Option<(usize, f64)> {
        axis_of(self.survey.normal(face)?).map(|axis| (axis, self.survey.middle(face).0[axis]))
    }

    pub fn is_on_spindle(&self, round: &Round) -> bool {
        self.spindle.is_some_and(|spindle| spindle.is_coaxial(round))
    }

    pub fn links(&self, face: usize) -> impl Iterator<Item = (usize, &Neighbour)> + Clone {
        self.survey.neighbours[face].iter().filter_map(|link| Some((link.face?, link)))
    }

    pub fn beside(&self, face: usize) -> impl Iterator<Item = usize> {
        self.links(face).map(|link| link.0)
    }

    pub fn tangents(&self, face: usize) -> impl Iterator<Item = usize> {
        self.links(face).filter(|link| link.1.convexity == Convexity::Smooth).map(|link| link.0)
    }

    /// The middle of an edge, and its direction there.
    pub fn midway(&self, link: &Neighbour) -> (Vec3, Vec3) {
        let (point, tangent) = self.shape.edges()[link.edge].path().along(0.5);
        (point, unit(tangent))
    }

    pub fn outward(&self, face: usize, point: Vec3) -> Vec3 {
        let own = &self.shape.faces()[face];
        own.surface().signed_distance(point).normal * sign(!own.is_reversed())
    }

    /// The heights between which some faces lie on an axis.
    pub fn heights(&self, faces: &[usize], round: &Round) -> Range {
        range_of(faces.iter().flat_map(|&face| self.survey.rim(face)).map(|point| round.height(point)))
    }

    /// How far some faces go round an axis, but for the widest gap between them.
    pub fn sweep(&self, faces: &[usize], round: &Round) -> f64 {
        let frame = Frame::new(round.center, round.axis);
        let points =
            faces.iter().flat_map(|&face| self.survey.rim(face)).filter(|&point| round.distance(point) > SHOWN);
        let mut angles = Vec::from_iter(points.map(|point| frame.angle_of(point)));
        angles.sort_by(f64::total_cmp);
        angles.extend(angles.first().map(|first| first + TAU));
        TAU - angles.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max)
    }

    pub fn feature(&self, faces: &[usize], sight: Sight) -> Feature {
        Feature { count: self.counts[faces[0]], ..self.model.feature(faces, sight) }
    }

    /// The thread on some faces of a cylinder.
    pub fn thread(&self, faces: &[usize], round: &Round) -> Option<&'a Threaded> {
        let [low, high] = self.heights(faces, round);
        self.model.threads.iter().find(|thread| {
            let [from, to] = range_of(thread.span.ends().map(|end| round.height(end)));
            thread.crest().is_like(round) && from < high - SHOWN && to > low + SHOWN
        })
    }

    /// Asks for one coordinate of a point of a feature.
    pub fn place(&mut self, axis: usize, point: Vec3, through: Option<Vec3>, feature: &Feature) {
        let feature = Feature { zone: Bounds::of([point]), ..feature.clone() };
        self.sizes.push(Size::new(Form::Place { axis, value: point[axis], through }, Vec::new(), feature));
    }

    pub fn note(&mut self, words: String, feature: Feature) {
        self.sizes.push(Size::new(Form::Note, vec![words], feature));
    }

    /// Asks for the angle between a direction and the nearer of the two axes that it lies between.
    pub fn angle(&mut self, apex: Vec3, way: Vec3, feature: &Feature) {
        let nearest = (0..3).max_by(|&a, &b| (way[a].abs() as f32).total_cmp(&(way[b].abs() as f32))).unwrap_or(0);
        let arms = [along_axis(nearest) * way[nearest].signum(), unit(way)];
        let words = format!("{}°", crate::figure::figures(angle_between(arms[0], arms[1]).to_degrees()));
        self.sizes.push(Size::new(Form::Angle { apex, arms }, vec![words], feature.clone()));
    }
}
