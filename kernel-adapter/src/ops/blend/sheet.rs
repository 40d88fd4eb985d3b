//! The surface through the sections of a run: a cylinder, torus, cone or plane wherever that is exact, and otherwise a spline
//! with true arcs across it.

use super::ease::Easing;
use super::roll::Run;
use super::section::Section;
use crate::geometry::fit::Net;
use crate::geometry::{Curve, Form, Knots, Path, Surface};
use crate::numeric::tolerance::{FREEFORM_FIT, SMALLEST};
use crate::numeric::*;
use crate::ops::sweep::motion::Motion;

/// A surface with its two rails and its spine, which have one parameter.
#[derive(Clone)]
pub struct Sheet {
    pub surface: Surface,
    pub curves: [Path; 3],
    pub tolerance: f64,
}

/// The contacts of a section, and the ball's centre or else the point of the edge.
pub fn marks(section: &Section) -> [Vec3; 3] {
    [section.touches[0].point, section.touches[1].point, section.center.unwrap_or(section.anchor)]
}

/// The angle through which the sections turn in all.
pub fn bend(sections: &[Section]) -> f64 {
    sections.windows(2).map(|pair| angle_between(pair[0].heading, pair[1].heading)).sum()
}

/// Whether the middle of a ball's sheet would run backwards somewhere, or nearly.
pub fn folds(run: &Run) -> bool {
    let is_slow = |pair: &[Section]| {
        let [from, to] = [pair[0], pair[1]].map(|section| section.path().along(0.5).0);
        (to - from).dot(unit(pair[0].heading + pair[1].heading)) < 0.1 * pair[0].span(&pair[1])
    };
    run.seat.guide.is_none() && run.sections.windows(2).any(is_slow)
}

/// The motions that may carry a run's first section through the others: along a line, or round an axis.
pub fn motions(run: &Run, closed: bool) -> Vec<Motion> {
    let (sections, first, last) = (&run.sections, &run.sections[0], &run.sections[run.sections.len() - 1]);
    let hub = |section: &Section| marks(section)[2];
    let own = run.seat.supports.iter().filter_map(|support| match &support.surface {
        Surface::Plane(_) | Surface::Sphere { .. } => None,
        Surface::Freeform(freeform) => {
            if let Form::Revolution { origin, axis, .. } = *freeform.form() {
                Some((origin, axis))
            } else {
                None
            }
        }
        other => other.frame().map(|frame| (frame.origin, frame.z)),
    });
    let third = |i: usize| match sections.len() {
        2 => run.seat.between(first, last, i as f64 / 3.0),
        count => sections.get((i * count / 3).max(i)).copied(),
    };
    let found = std::iter::once_with(|| Curve::circle_through(hub(first), hub(&third(1)?), hub(&third(2)?)));
    let circles = run.seat.guide.as_ref().map(|guide| guide.curve().clone()).into_iter().chain(found.flatten());
    let through = circles
        .filter_map(|curve| if let Curve::Circle { frame, .. } = curve { Some((frame.origin, frame.z)) } else { None });
    let turn = |(origin, axis): (Vec3, Vec3)| {
        let axis = axis * sign(axis.cross(hub(first) - origin).dot(first.heading) > 0.0);
        Motion::Turn { axis: Frame::new(origin, axis), angle: if closed { TAU } else { bend(sections) } }
    };
    let slide = Motion::Slide { direction: first.heading, length: (hub(last) - hub(first)).dot(first.heading) };
    if bend(sections) < SMALLEST { vec![slide] } else { own.chain(through).map(turn).collect() }
}

impl Sheet {
    /// The first section of a run under a motion, if that passes through the others.
    pub fn swept(run: &Run, motion: &Motion, tolerance: f64) -> Option<Self> {
        let (first, last) = (&run.sections[0], &run.sections[run.sections.len() - 1]);
        let rail = |point: Vec3| match (motion, motion.rail(point)) {
            (Motion::Turn { .. }, rail) if motion.stands_still(point) => {
                Path::new(Curve::Line { origin: point, direction: Vec3::zero() }, rail.range())
            }
            (_, rail) => rail,
        };
        let curves = marks(first).map(rail);
        let is_on = |section: &Section| {
            curves.iter().zip(marks(section)).all(|(curve, mark)| curve.nearest(mark).1 <= tolerance)
        };
        let ends_there =
            curves.iter().zip(marks(last)).all(|(curve, mark)| curve.ends()[1].distance(mark) <= 2.0 * tolerance);
        let is_exact = ends_there
            && run.sections.iter().all(is_on)
            && run.seat.between(first, &run.sections[1], 0.41).as_ref().is_some_and(is_on);
        let surface = (is_exact && first.width() > SMALLEST).then(|| motion.wall(&first.path()))??;
        Some(Self { surface, curves, tolerance })
    }

    pub fn fitted(run: &Run, closed: bool, tolerance: f64) -> Option<Self> {
        let (sections, mut breaks) = (&run.sections, vec![0.0]);
        for pair in sections.windows(2) {
            let length = if run.seat.guide.is_some() { pair[1].t - pair[0].t } else { pair[0].span(&pair[1]) };
            breaks.push(breaks[breaks.len() - 1] + length);
        }
        let section = |t: f64| {
            let i = breaks.partition_point(|&at| at < t).clamp(1, breaks.len() - 1);
            let share = (t - breaks[i - 1]) / (breaks[i] - breaks[i - 1]);
            let is_home = closed && i + 1 == breaks.len() && share == 1.0;
            if is_home { Some(sections[0]) } else { run.seat.between(&sections[i - 1], &sections[i], share) }
        };
        let places = breaks.windows(2).flat_map(|pair| steps([pair[0], pair[1]], 4).skip(1));
        let samples = || [0.0].into_iter().chain(places).map(|t| Some((t, section(t)?))).collect::<Option<Vec<_>>>();
        let easing = if folds(run) { Easing::of(&samples()?, closed)? } else { Easing::default() };
        let row =
            |t: f64| section(t).map(|section| [easing.row(t, &section), vec![marks(&section)[2].extend(1.0)]].concat());
        let length = breaks[breaks.len() - 1];
        let mut breaks =
            Vec::from_iter(breaks.iter().copied().chain(easing.breaks().filter(|t| (0.0..length).contains(t))));
        breaks.sort_by(f64::total_cmp);
        breaks.dedup_by(|next, before| *next - *before < SMALLEST / 100.0);
        // Knots in the faces or in the edge make the sections rough, and too dear to follow more closely.
        let is_rough = !run.seat.supports.iter().all(|support| support.surface.is_analytic());
        let close = (tolerance / 10.0).max(FREEFORM_FIT * if is_rough { 10.0 } else { 1.0 });
        let mut net =
            Net::fit(&breaks, closed, close, row).filter(|net| net.rows.iter().flatten().all(|point| point.w > 0.0))?;
        let degree = 1 + usize::from(sections[0].center.is_some());
        let curves = [0, degree, degree + 1].map(|column| net.path(|row| row[column]));
        net.rows.iter_mut().for_each(|row| row.truncate(degree + 1));
        Some(Self { surface: net.surface(Knots::bezier(degree)?), curves, tolerance: tolerance.max(2.0 * close) })
    }
}
