//! What a spec attaches to named faces, edges and vertices. A dimension takes the place of the automatic one that it makes needless.

use super::Scheme;
use super::reader::round_of;
use super::size::*;
use crate::Error;
use crate::camera::facing;
use crate::drawing::fits::Fit;
use crate::drawing::hidden::Model;
use crate::drawing::spec::{Anchor, Dimension, Direction, Limits, Measure, Spec, ViewSpec};
use crate::drawing::symbols;
use crate::figure::*;
use kernel_adapter::Entity;
use kernel_adapter::geometry::{Curve, Surface};
use kernel_adapter::numeric::*;
use kernel_adapter::query::features::Survey;
use kernel_adapter::topology::Bounded;

/// Gives a point of each face, edge or vertex that a name stands for, or says why it cannot.
pub type Finder<'a> = dyn FnMut(&str) -> Result<Vec<(Entity, Vec3)>, String> + 'a;

fn wrong(field: &str, why: impl std::fmt::Display) -> Error {
    Error::options(format!("\"spec.{field}\" {why}"))
}

fn signed(deviation: f64) -> String {
    let size = (deviation.abs() * 1e6).round() / 1e6;
    format!(
        "{}{size}",
        if size == 0.0 {
            ""
        } else if deviation > 0.0 {
            "+"
        } else {
            "-"
        }
    )
}

/// A dimension's number with its fit or its tolerance. `value` is a length, a radius or an angle in degrees.
pub fn sized_words(given: &Dimension, field: &str, value: f64) -> Result<String, Error> {
    let (before, value, after) = match given.kind {
        Measure::Linear => ("", value, ""),
        Measure::Radial => ("R", value, ""),
        Measure::Diameter => ("⌀", 2.0 * value, ""),
        Measure::Angular => ("", value, "°"),
    };
    let limits = |[upper, lower]: [f64; 2]| match upper == -lower {
        true => format!("±{}{after}", &signed(upper).trim_start_matches('+')),
        false => format!("{}{after}/{}{after}", signed(upper), signed(lower)),
    };
    let mut words = vec![given.label.clone().unwrap_or(format!("{before}{}{after}", figures(value)))];
    if let Some(class) = &given.fit {
        let fit = Fit::parse(class)
            .ok_or_else(|| wrong(&format!("{field}.fit"), "is no class of ISO 286, such as H7 or g6"))?;
        if given.tolerance.is_some() || ![Measure::Linear, Measure::Diameter].contains(&given.kind) {
            return Err(wrong(&format!("{field}.fit"), "is for a diameter or a length that has no tolerance"));
        }
        words.extend([class.clone()].into_iter().chain(fit.deviations(value).map(|own| format!("({})", limits(own)))));
    }
    words.extend(given.tolerance.as_ref().map(|given| match *given {
        Limits::Even(by) => limits([by.abs(), -by.abs()]),
        Limits::Uneven([a, b]) => limits([a.max(b), a.min(b)]),
        Limits::Words(ref words) => words.clone(),
    }));
    Ok(words.join(" "))
}

impl Size {
    /// Whether it is an automatic one that says what a distance to the second of two points does.
    pub fn is_replaced_by(&self, ends: [Vec3; 2], way: Vec3) -> bool {
        self.field.is_none()
            && match self.form {
                Form::Place { axis, value, .. } => {
                    axis_of(way) == Some(axis) && is_same(value, ends[1][axis]) && self.lines.is_empty()
                }
                Form::Length { ends: own, way: its } => {
                    is_parallel(way, its) && (0..2).all(|end| is_same(own[end].dot(way), ends[end].dot(way)))
                }
                _ => false,
            }
    }

    /// Takes some of its round features into a size of their own, which has other words for its number.
    pub fn split_off(&mut self, is_taken: &dyn Fn(&Feature) -> bool, words: &str) -> Option<Self> {
        let line = usize::from(matches!(self.form, Form::Tag));
        let is_round = self.place().is_none() && self.field.is_none() && self.lines.get(line)?.starts_with(['⌀', 'R']);
        let (count, features) =
            (self.features.len(), Vec::from_iter(self.features.extract_if(.., |own| is_round && is_taken(own))));
        if features.is_empty() {
            return None;
        }
        let mut lines = self.lines.clone();
        if let Some(at) = lines.iter().position(|line| line.contains("EQ SP")).filter(|_| !self.features.is_empty()) {
            let spacing = lines.remove(at);
            self.lines[at] = if spacing.starts_with("EQ SP") { format!("{count} {spacing}") } else { spacing };
        }
        lines[line] = [words].into_iter().chain(lines[line].split(' ').skip(1)).collect::<Vec<_>>().join(" ");
        Some(Self { form: self.form.clone(), lines, features, view: None, field: None })
    }
}

/// A face, an edge or a vertex, as a dimension takes it.
#[derive(Clone)]
struct Target {
    feature: Feature,
    /// On it, or its centre.
    point: Vec3,
    normal: Option<Vec3>,
    /// Of a straight edge, or of what is round.
    axis: Option<Vec3>,
    ends: Option<[Vec3; 2]>,
    is_hollow: Option<bool>,
    /// Whether it is a face of no kind that a distance could be taken from.
    is_free: bool,
}

struct Attacher<'a, 'b> {
    model: &'a Model,
    survey: Survey<'a>,
    /// The part's axes on the sheet.
    pose: Frame,
    find: &'a mut Finder<'b>,
    spec: &'a Spec,
}

impl Attacher<'_, '_> {
    fn target(&self, entity: Entity, point: Vec3) -> Result<Target, Error> {
        let shape = &self.model.shape;
        let feature =
            Feature { faces: Vec::new(), sites: Vec::new(), zone: Bounds::of([point]), round: None, count: 1 };
        let mut target =
            Target { feature, point, normal: None, axis: None, ends: None, is_hollow: None, is_free: false };
        match entity {
            Entity::Face => {
                let apart = |&face: &usize| shape.faces()[face].nearest(point).distance(point);
                let holds = |bounds: Bounds| bounds.union(Bounds::of([point])).diagonal() < bounds.diagonal() + SHOWN;
                let near = (0..shape.faces().len()).filter(|&face| holds(shape.faces()[face].bounding_box()));
                let face =
                    near.min_by(|a, b| apart(a).total_cmp(&apart(b))).map_or_else(|| shape.nearest_face(point), Ok)?;
                let (surface, normal) = (self.survey.surface(face), self.survey.normal(face));
                let round = round_of(surface).map(|own| match surface {
                    Surface::Torus { .. } => own,
                    _ => Round { center: own.center + own.axis * own.height(point), ..own },
                });
                target.feature = self.model.feature(&[face], normal.map_or(Sight::Any, Sight::Across));
                if let Some(round) = round.filter(|round| !round.axis.is_zero()) {
                    let from_end = self.model.feature(&[face], Sight::Along(round.axis)).sites;
                    target.feature.sites = [self.model.outline_sites(&[face], &round), from_end].concat();
                }
                target.feature.round = round.filter(|round| round.radius > 0.0);
                (target.normal, target.axis) = (normal, round.map(|round| round.axis).filter(|axis| !axis.is_zero()));
                (target.point, target.is_free) =
                    (round.map_or(point, |round| round.center), normal.is_none() && round.is_none());
                target.is_hollow = round.map(|_| self.survey.is_hollow(face));
            }
            Entity::Edge => {
                let edge = shape.nearest_edge(point)?;
                let (path, faces) = (shape.edges()[edge].path(), &shape.index().faces_at[edge]);
                let out = unit(faces.iter().filter_map(|&face| shape.faces()[face].normal_at(point).ok()).sum());
                target.feature.sites.push(Site::new((point, out), Sight::Any));
                match *path.curve() {
                    Curve::Line { direction, .. } => {
                        (target.axis, target.ends) = (Some(unit(direction)), Some(path.ends()))
                    }
                    Curve::Circle { frame, radius } => {
                        target.feature.round = Some(Round { center: frame.origin, axis: frame.z, radius });
                        target.feature.sites[0].sight = Sight::Along(frame.z);
                        (target.point, target.axis) = (frame.origin, Some(frame.z));
                    }
                    _ => target.is_free = true,
                }
                target.feature.zone = path.bounds();
            }
            Entity::Vertex => {}
        }
        Ok(target)
    }

    fn targets(&mut self, field: &str, name: &str) -> Result<Vec<Target>, Error> {
        let found =
            (self.find)(name).map_err(|why| wrong(field, format!("cannot be found: {}", why.trim_end_matches('.'))))?;
        found.into_iter().map(|(entity, point)| self.target(entity, self.pose.local(point))).collect()
    }

    /// One end of a distance or an angle. Several faces may be one, if they lie in one plane or about one axis.
    fn end(&mut self, field: &str, given: &Option<Anchor>) -> Result<Target, Error> {
        let Some(Anchor::Name(name)) = given else {
            return Err(wrong(field, "must be a name or a selection id, as the other end is"));
        };
        let all = self.targets(field, name)?;
        let is_as_first =
            |own: &Target| match (own.normal.zip(all[0].normal), own.axis.zip(all[0].axis), own.point - all[0].point) {
                (Some((a, b)), _, gap) => is_parallel(a, b) && gap.dot(a).abs() < SHOWN,
                (_, Some((a, b)), gap) => is_parallel(a, b) && across(gap, a).magnitude() < SHOWN,
                (_, _, gap) => gap.magnitude() < SHOWN,
            };
        match all.iter().all(is_as_first) {
            false => Err(wrong(field, format!("stands for {} things in different places. Name one", all.len()))),
            true if all[0].is_free => {
                Err(wrong(field, "is neither flat, straight nor round, so nothing can be measured from it"))
            }
            true => Ok(all[0].clone()),
        }
    }

    /// The frame of the view that a dimension names, or else of that along an axis.
    fn frame(&self, given: &Dimension, axis: Option<Vec3>) -> Result<Frame, Error> {
        let Some(name) = &given.view else {
            let back = axis.and_then(axis_of).map_or(-Vec3::unit_y(), |axis| along_axis(axis) * sign(axis != 1));
            return Ok(facing(Vec3::zero(), back, Vec3::unit_z()));
        };
        let name = self
            .spec
            .detail_views
            .iter()
            .flatten()
            .find(|own| own.name.eq_ignore_ascii_case(name))
            .map_or(name, |own| &own.from_view);
        match self.spec.sections.iter().flatten().find(|own| own.name.eq_ignore_ascii_case(name)) {
            Some(section) => Ok(section.frames("sections")?.0),
            None => self
                .spec
                .views
                .iter()
                .flatten()
                .find(|own| own.name.eq_ignore_ascii_case(name))
                .unwrap_or(&ViewSpec::named(name))
                .frame("views"),
        }
    }

    fn linear(&mut self, given: &Dimension, field: &str) -> Result<Size, Error> {
        let [mut a, mut b] = match &given.of {
            Some(name) => match &self.targets(&format!("{field}.of"), name)?[..] {
                [edge @ Target { ends: Some(ends), .. }] => ends.map(|point| Target {
                    point,
                    axis: None,
                    feature: Feature { zone: Bounds::of([point]), ..edge.feature.clone() },
                    ..edge.clone()
                }),
                [a, b] => [a.clone(), b.clone()],
                _ => {
                    return Err(wrong(
                        &format!("{field}.of"),
                        "must be one straight edge, or two faces. Or give from and to",
                    ));
                }
            },
            None => [self.end(&format!("{field}.from"), &given.from)?, self.end(&format!("{field}.to"), &given.to)?],
        };
        let (gap, axis) = (b.point - a.point, a.axis.or(b.axis));
        let aside = axis.map(|axis| across(gap, axis)).filter(|aside| aside.magnitude() > SHOWN);
        let way = match given.orientation.unwrap_or(Direction::Aligned) {
            Direction::Horizontal => self.frame(given, axis)?.x,
            Direction::Vertical => self.frame(given, axis)?.y,
            Direction::Aligned => a.normal.or(b.normal).unwrap_or(unit(aside.unwrap_or(gap))),
        };
        // A circle has one place along its own axis, and a cylinder or a line has none.
        let is_definite = |own: &Target| {
            let is_circle = own.feature.faces.is_empty() && own.feature.round.is_some();
            own.normal.is_none_or(|normal| is_parallel(normal, way))
                && (is_circle || own.axis.is_none_or(|axis| is_square(axis, way)))
        };
        if !is_definite(&a) || !is_definite(&b) {
            return Err(wrong(field, "is between things that are not parallel, or not square to its orientation"));
        } else if gap.dot(way).abs() < SHOWN {
            return Err(wrong(field, "is between things that are no distance apart"));
        }
        for own in [&mut a, &mut b].into_iter().filter(|own| own.feature.round.is_some()) {
            own.feature.zone = Bounds::of([own.point]);
            let axis = own.axis;
            own.feature.sites.retain(|site| axis.is_none_or(|axis| site.sight == Sight::Along(axis)));
        }
        if a.feature.round.is_some() != b.feature.round.is_some() {
            if a.feature.round.is_some() { &mut b } else { &mut a }.feature.sites.clear();
        }
        let form = Form::Length { ends: [a.point, b.point], way };
        let mut size = Size::new(form, vec![sized_words(given, field, gap.dot(way).abs())?], a.feature);
        size.features.push(b.feature);
        Ok(size)
    }

    fn angular(&mut self, given: &Dimension, field: &str) -> Result<Size, Error> {
        let ends = [self.end(&format!("{field}.from"), &given.from)?, self.end(&format!("{field}.to"), &given.to)?];
        let hinge = match ends.each_ref().map(|own| (own.normal, own.axis)) {
            [(Some(a), _), (Some(b), _)]
            | [(_, Some(a)), (_, Some(b))]
            | [(Some(a), _), (_, Some(b))]
            | [(_, Some(a)), (Some(b), _)] => a.cross(b),
            _ => Vec3::zero(),
        };
        let ways = ends.each_ref().map(|own| unit(own.axis.unwrap_or(own.normal.unwrap_or(hinge).cross(hinge))));
        let turn = ways[0].cross(ways[1]);
        if turn.magnitude() < SQUARE {
            return Err(wrong(field, "needs two planes, lines or axes that are not parallel"));
        }
        let apex =
            ends[0].point + ways[0] * ((ends[1].point - ends[0].point).cross(ways[1]).dot(turn) / turn.magnitude2());
        let arms = [0, 1].map(|end| ways[end] * sign((ends[end].point - apex).dot(ways[end]) >= 0.0));
        let words = sized_words(given, field, angle_between(arms[0], arms[1]).to_degrees())?;
        let faces = ends.iter().flat_map(|own| own.feature.faces.clone()).collect();
        Ok(Size::new(Form::Angle { apex, arms }, vec![words], Feature { faces, ..ends[0].feature.clone() }))
    }

    /// The sizes of round faces or edges, which are taken from the scheme if it has them.
    fn round(&mut self, given: &Dimension, field: &str, scheme: &mut Scheme) -> Result<Vec<Size>, Error> {
        let of = format!("{field}.of");
        let mut targets = self.targets(
            &of,
            given.of.as_deref().ok_or_else(|| wrong(&of, "is missing, and this type of dimension needs it"))?,
        )?;
        targets.retain(|own| own.feature.round.is_some());
        let radius = targets
            .first()
            .and_then(|own| own.feature.round)
            .ok_or_else(|| wrong(&of, "has nothing with a radius"))?
            .radius;
        if targets.iter().filter_map(|own| own.feature.round).any(|own| !is_same(own.radius, radius)) {
            return Err(wrong(&of, "stands for things of several radii. Name one"));
        } else if let Some((fit, is_hollow)) = given.fit.as_deref().and_then(Fit::parse).zip(targets[0].is_hollow)
            && fit.is_hole != is_hollow
        {
            let why = if is_hollow {
                "is for a shaft. That of a hole has capitals, as H7"
            } else {
                "is for a hole. That of a shaft has small letters, as h6"
            };
            return Err(wrong(&format!("{field}.fit"), why));
        }
        let is_target = |feature: &Feature, own: &Target| match own.feature.faces.first() {
            Some(face) => {
                feature.faces.contains(face) && feature.round.is_none_or(|round| is_same(round.radius, radius))
            }
            None => feature.round.zip(own.feature.round).is_some_and(|(a, b)| a.is_like(&b)),
        };
        let (words, is_taken) =
            (sized_words(given, field, radius)?, |feature: &Feature| targets.iter().any(|own| is_target(feature, own)));
        let mut sizes = Vec::from_iter(scheme.sizes.iter_mut().filter_map(|size| size.split_off(&is_taken, &words)));
        scheme.sizes.retain(|size| !size.features.is_empty());
        let mut rest = Vec::<Feature>::new();
        for own in targets
            .iter()
            .filter(|own| !sizes.iter().flat_map(|size| &size.features).any(|feature| is_target(feature, own)))
        {
            let is_split = rest.iter().any(|other| {
                other
                    .round
                    .zip(own.feature.round)
                    .is_some_and(|(a, b)| a.is_like(&b) && a.center.distance(b.center) < SHOWN)
            });
            rest.extend((!is_split).then(|| own.feature.clone()));
        }
        let form = if given.kind == Measure::Diameter { Form::Diameter } else { Form::Note };
        sizes.extend((!rest.is_empty()).then_some(Size {
            form,
            lines: vec![words],
            features: rest,
            view: None,
            field: None,
        }));
        Ok(sizes)
    }

    fn symbol(&mut self, field: &str, name: &str, marks: Vec<Mark>, is_datum: bool) -> Result<Size, Error> {
        let mut features =
            Vec::from_iter(self.targets(&format!("{field}.of"), name)?.into_iter().map(|own| own.feature));
        if features.iter().any(|feature| feature.sites.is_empty()) {
            return Err(wrong(&format!("{field}.of"), "must be a face or an edge"));
        }
        features.iter_mut().for_each(|feature| feature.round = None);
        let mut marks = marks;
        if features.len() > 1 && !is_datum {
            let above = xy(extent(&marks).0[0][0], extent(&marks).0[1][1] + 2.5);
            marks.push(crate::drawing::PEN.text(&format!("{}×", features.len()), above, Align::Left));
        }
        Ok(Size { form: Form::Symbol { marks, is_datum }, lines: Vec::new(), features, view: None, field: None })
    }
}

impl Scheme {
    fn take_in(&mut self, mut size: Size, field: &str, view: &Option<String>) {
        match size.form {
            Form::Length { ends: [a, b], way } => {
                if let Some(ends) = [[a, b], [b, a]]
                    .into_iter()
                    .find(|&ends| self.sizes.iter().any(|own| own.is_replaced_by(ends, way)))
                {
                    self.sizes.retain(|own| !own.is_replaced_by(ends, way));
                }
            }
            Form::Angle { .. } => {
                for own in self.sizes.iter_mut().filter(|own| {
                    matches!(own.form, Form::Angle { .. }) && own.field.is_none() && own.features.len() == 1
                }) {
                    own.features.retain(|feature| !size.faces().any(|face| feature.faces.contains(&face)));
                }
                self.sizes.retain(|own| !own.features.is_empty());
            }
            _ => {}
        }
        (size.field, size.view) = (Some(field.into()), view.clone());
        self.sizes.push(size);
    }

    /// Adds what a spec gives by name. `pose` has the axes of the model that are X, Y and Z here.
    pub fn attach(&mut self, spec: &Spec, model: &Model, pose: Frame, find: &mut Finder) -> Result<(), Error> {
        let symbols = spec.gdt.iter().flatten().count() + spec.surface_finish.iter().flatten().count();
        if symbols + spec.datums.iter().flatten().count() + spec.dimensions.iter().flatten().count() == 0 {
            return Ok(());
        }
        let mut attacher = Attacher { model, survey: Survey::new(&model.shape), pose, find, spec };
        for (i, given) in spec.dimensions.iter().flatten().enumerate().filter(|given| given.1.is_named()) {
            let field = &format!("dimensions[{i}]");
            let sizes = match given.kind {
                Measure::Linear => vec![attacher.linear(given, field)?],
                Measure::Angular => vec![attacher.angular(given, field)?],
                Measure::Radial | Measure::Diameter => attacher.round(given, field, self)?,
            };
            sizes.into_iter().for_each(|size| self.take_in(size, field, &given.view));
        }
        for (i, given) in spec.datums.iter().flatten().enumerate() {
            let field = &format!("datums[{i}]");
            self.take_in(
                attacher.symbol(field, &given.of, symbols::boxed([&given.label], 0.0), true)?,
                field,
                &given.view,
            );
        }
        for (i, given) in spec.gdt.iter().flatten().enumerate().filter(|given| given.1.position.is_none()) {
            let field = &format!("gdt[{i}]");
            let of = given.of.as_ref().ok_or_else(|| wrong(field, "needs \"of\", or a view and a position"))?;
            self.take_in(attacher.symbol(field, of, symbols::control(given), false)?, field, &given.view);
        }
        for (i, given) in spec.surface_finish.iter().flatten().enumerate().filter(|given| given.1.position.is_none()) {
            let (Some(of), field, mut marks) = (&given.of, &format!("surfaceFinish[{i}]"), symbols::finish(given))
            else {
                continue;
            };
            marks.push(Mark::Line(extent(&marks).0[0].map(|x| xy(x, 0.0)).into()));
            self.take_in(attacher.symbol(field, of, marks, false)?, field, &given.view);
        }
        Ok(())
    }
}
