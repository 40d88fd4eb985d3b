//! Which views a part needs, and which of them each size goes on. A size goes where its face is seen, and not hidden.

use super::hidden::Model;
use super::scheme::size::*;
use super::scheme::{Scheme, letters};
use super::spec::{Plane, Section, Spec, ViewSpec};
use super::view::{SIDES, View};
use crate::Error;
use crate::camera::Side;
use kernel_adapter::numeric::*;

/// The gap in mm that is allowed for in a model's edges.
pub const GAP: f64 = 1e-4;
/// Besides the first views, a sheet gets this many at most. This many sections are tried for each.
const MOST_ADDED: usize = 4;
const MOST_TRIED: usize = 30;
/// Of the features of a size, this many are looked for.
const MOST_FEATURES: usize = 8;

/// A way to look at a model.
#[derive(Clone, Copy)]
pub struct Look {
    pub back: Vec3,
    /// The plane of a section, with z towards what is cut away.
    pub cut: Option<Frame>,
}

/// How well a view shows a size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Foreshortened,
    Legible,
    Hidden,
    Glimpsed,
    Clear,
}

/// The sizes of a view, each with only the sites that are to be pointed at.
#[derive(Default)]
pub struct Sized {
    pub sizes: Vec<Size>,
    pub datums: [Option<Size>; 3],
    pub pitch_circles: Vec<Round>,
}

impl Look {
    fn from(side: Side) -> Self {
        Self { back: side.ways().0, cut: None }
    }

    fn shows(&self, site: &Site, model: &Model) -> bool {
        let is_kept = |point: Vec3, by: f64| self.cut.is_none_or(|cut| cut.local(point).z < by);
        site.out.dot(self.back) > -SQUARE
            && is_kept(site.point, SHOWN)
            && model.cover(site.point, site.out, GAP, self.back).is_none_or(|cover| !is_kept(cover, -SHOWN))
    }

    fn site_grade(&self, site: &Site, model: &Model) -> Grade {
        match site.sight.allows(self.back) {
            false => Grade::Legible,
            true if !self.shows(site, model) => Grade::Hidden,
            true if site.is_spare => Grade::Glimpsed,
            true => Grade::Clear,
        }
    }

    fn grade(&self, size: &Size, model: &Model) -> Grade {
        let sight = match size.form {
            Form::Place { axis, .. } => Sight::Across(along_axis(axis)),
            Form::Length { way, .. } => Sight::Across(way),
            Form::Angle { arms, .. } => Sight::Along(unit(arms[0].cross(arms[1]))),
            _ => Sight::Any,
        };
        let of_feature = |feature: &Feature| {
            let (mut best, mut sites) = (Grade::Legible, feature.sites.iter());
            while let Some(site) = sites.next().filter(|_| best < Grade::Clear) {
                best = best.max(self.site_grade(site, model));
            }
            if feature.sites.is_empty() { Grade::Clear } else { best }
        };
        let grades = size.features.iter().step_by(1 + size.features.len() / MOST_FEATURES).map(of_feature);
        match size.form {
            _ if !sight.allows(self.back) => None,
            // Both of its ends should be seen.
            Form::Length { .. } => grades.min(),
            _ => grades.max(),
        }
        .unwrap_or(Grade::Foreshortened)
    }

    /// How many of some sizes it shows.
    fn count(&self, sizes: &[&Size], model: &Model) -> usize {
        sizes.iter().filter(|size| self.grade(size, model) > Grade::Hidden).count()
    }
}

/// The views that are to be drawn.
pub struct Choice {
    pub views: Vec<ViewSpec>,
    pub sections: Vec<Section>,
    /// The section that stands for the front view of a turned part.
    pub front: Option<Section>,
}

fn section(name: String, look: &Look) -> Option<Section> {
    let plane = Plane { origin: look.cut?.origin.into(), normal: look.back.into() };
    Some(Section { name, plane, label_on_view: None, view_direction: None, hatch_angle: None, hatch_spacing: None })
}

/// Sections through the middles of the features of some sizes.
fn cuts(sizes: &[&Size], scheme: &Scheme, bounds: &Bounds) -> Vec<Look> {
    let features = sizes.iter().flat_map(|size| size.features.iter().take(2));
    let middles = features.map(|feature| feature.round.map_or(feature.zone.center(), |round| round.center));
    let mut looks = Vec::<Look>::new();
    for (middle, side) in middles.flat_map(|middle| [Side::Front, Side::Right, Side::Top].map(|side| (middle, side))) {
        let (back, axis) = (side.ways().0, axis_of(side.ways().0).unwrap_or(0));
        let is_face = |size: &Size| matches!(size.form, Form::Place { axis: own, value, through: None } if own == axis && is_same(value, middle[axis]));
        let is_known = looks
            .iter()
            .filter_map(|look| look.cut)
            .any(|cut| cut.z == back && is_same(cut.origin[axis], middle[axis]));
        let is_inside = bounds.min[axis] + SHOWN < middle[axis] && middle[axis] < bounds.max[axis] - SHOWN;
        if looks.len() < MOST_TRIED && is_inside && !is_known && !scheme.sizes.iter().any(is_face) {
            looks.push(Look { back, cut: Some(Frame::new(middle, back)) });
        }
    }
    looks
}

/// A turned part starts with one view, and any other with three. More are added while they show something new.
pub fn choose(scheme: &Scheme, model: &Model, spec: &Spec) -> Choice {
    // The centre of a ball can be given in any view.
    let is_ball = |size: &Size| matches!(size.form, Form::Place { through: Some(axis), .. } if axis.is_zero());
    let mut unseen = Vec::from_iter(scheme.sizes.iter().filter(|size| size.view.is_none() && !is_ball(size)));
    let is_named = |side: Side| spec.named_views().any(|name| SIDES[side as usize].0.eq_ignore_ascii_case(name));
    let spindle = scheme.spindle.filter(|_| !spec.has_axes());
    let halved = spindle.map(|own| Look { back: -Vec3::unit_y(), cut: Some(Frame::new(own.center, -Vec3::unit_y())) });
    let is_inner = |size: &Size| {
        let is_bore = size.features[0].round.zip(spindle).is_some_and(|(own, spindle)| own.is_coaxial(&spindle));
        is_bore && matches!(size.form, Form::Diameter) && Look::from(Side::Front).grade(size, model) <= Grade::Hidden
    };
    let halved = halved.filter(|_| scheme.sizes.iter().any(is_inner));
    let mut sides = vec![Side::Front];
    let given = spec.sections.iter().flatten().filter_map(|given| given.frames("").ok());
    for look in given
        .map(|(frame, cut)| Look { back: frame.z, cut: Some(cut) })
        .chain([halved.unwrap_or(Look::from(Side::Front))])
    {
        unseen.retain(|size| look.grade(size, model) <= Grade::Hidden);
    }
    for pair in [[Side::Top, Side::Bottom], [Side::Right, Side::Left]].into_iter().filter(|_| spindle.is_none()) {
        let better =
            pair.into_iter().rev().max_by_key(|&side| (is_named(side), Look::from(side).count(&unseen, model)));
        sides.extend(better);
        unseen.retain(|size| Look::from(sides[sides.len() - 1]).grade(size, model) <= Grade::Hidden);
    }
    let others = [Side::Top, Side::Right, Side::Bottom, Side::Left, Side::Back];
    sides.extend(Vec::from_iter(others.into_iter().filter(|&side| is_named(side) && !sides.contains(&side))));
    let (mut sections, bounds) = (Vec::new(), model.shape.bounds());
    for _ in 0..MOST_ADDED {
        let plain = others.into_iter().filter(|side| !sides.contains(side)).map(|side| (Some(side), Look::from(side)));
        let offers = Vec::from_iter(plain.chain(cuts(&unseen, scheme, &bounds).into_iter().map(|look| (None, look))));
        let counts = map_all(&offers, |offer| offer.1.count(&unseen, model));
        let Some(((side, look), 1..)) = offers.into_iter().zip(counts).rev().max_by_key(|offer| offer.1) else { break };
        let is_taken = |name: &String| {
            let given = spec.sections.iter().flatten().map(|each| &each.name);
            let given = given.chain(spec.detail_views.iter().flatten().map(|each| &each.name));
            let mut all = given
                .chain(spec.datums.iter().flatten().map(|each| &each.label))
                .chain(sections.iter().map(|each: &Section| &each.name));
            all.any(|own| own.split('-').next() == Some(name))
        };
        let name = (0..).map(letters).find(|name| !is_taken(name)).unwrap_or_default();
        sides.extend(side);
        sections.extend(section(name, &look));
        unseen.retain(|size| look.grade(size, model) <= Grade::Hidden);
    }
    let names = sides.into_iter().map(|side| SIDES[side as usize].0).chain(spindle.is_none().then_some("isometric"));
    Choice {
        views: names.map(ViewSpec::named).collect(),
        sections,
        front: halved.and_then(|look| section("front".into(), &look)),
    }
}

/// Gives each size to the view that shows it best. Places keep together, as far as they can.
pub fn share_out(scheme: &mut Scheme, model: &Model, views: &mut [View]) -> Result<(), Error> {
    let graded = |size: &Size| {
        let grade = |view: &View| match view.look.grade(size, model) {
            _ if view.scale.is_some() && size.view.is_none() => Grade::Foreshortened,
            Grade::Legible if size.view.is_none() => Grade::Legible,
            own if view.side.is_none() && view.cuts.is_empty() && size.view.is_none() => own.min(Grade::Glimpsed),
            own => own,
        };
        Vec::from_iter(views.iter().map(grade))
    };
    let (grades, mut places) = (map_all(&scheme.sizes, graded), vec![[0; 3]; views.len()]);
    for (grades, (axis, _)) in
        grades.iter().zip(&scheme.sizes).filter_map(|(grades, size)| Some((grades, size.place()?)))
    {
        (0..views.len()).for_each(|at| places[at][axis] += usize::from(grades[at] == Grade::Clear));
    }
    let is_turned = scheme.spindle.is_some();
    for (mut size, grades) in std::mem::take(&mut scheme.sizes).into_iter().zip(grades) {
        let field = size.field.clone().unwrap_or_default();
        let rank = |&at: &usize| {
            (
                grades[at],
                size.place().map(|place| (is_turned && at == 0, places[at][place.0])),
                !views[at].is_isometric(),
            )
        };
        let named =
            size.view.as_ref().map(|name| super::notes::named(views, &format!("{field}.view"), name)).transpose()?;
        let at = named.or((0..views.len()).rev().max_by_key(rank)).unwrap_or(0);
        if grades.get(at).is_some_and(|&grade| grade > Grade::Foreshortened) {
            let look = views[at].look;
            let grades = Vec::from_iter(
                size.features
                    .iter()
                    .map(|own| Vec::from_iter(own.sites.iter().map(|site| look.site_grade(site, model)))),
            );
            let best = grades.iter().flatten().copied().max();
            for (feature, grades) in size.features.iter_mut().zip(grades) {
                feature.sites =
                    feature.sites.iter().zip(grades).filter(|each| Some(each.1) == best).map(|each| *each.0).collect();
            }
            views[at].sized.sizes.push(size);
        } else if size.field.is_some() {
            let which = if named.is_some() { "that view does not show" } else { "none of the views shows" };
            return Err(Error::options(format!("\"spec.{field}\" cannot be drawn: {which} it in its true size")));
        } else {
            scheme.unfixed.extend(size.faces());
        }
    }
    for view in views.iter_mut().filter(|view| view.scale.is_none()) {
        let rounds = view.sized.sizes.iter().filter(|size| size.place().is_none()).flat_map(|size| &size.features);
        let is_called_out = |circle: &&Round| {
            let is_on = |own: Round| own.is_like(circle) || is_same(circle.distance(own.center), circle.radius);
            is_parallel(circle.axis, view.frame.z) && rounds.clone().filter_map(|own| own.round).any(is_on)
        };
        view.sized.pitch_circles = scheme.pitch_circles.iter().filter(is_called_out).copied().collect();
        view.sized.datums.clone_from(&scheme.datums);
    }
    Ok(())
}

/// Takes away the automatic size that a distance along a direction makes needless.
pub fn replace_length(views: &mut [View], ends: [Vec3; 2], way: Vec3) {
    for ends in [[ends[0], ends[1]], [ends[1], ends[0]]] {
        let was = views.iter().map(|view| view.sized.sizes.len()).sum::<usize>();
        views.iter_mut().for_each(|view| view.sized.sizes.retain(|size| !size.is_replaced_by(ends, way)));
        if views.iter().map(|view| view.sized.sizes.len()).sum::<usize>() < was {
            return;
        }
    }
}

/// Takes away the automatic size of a circle that is seen in some frame, and gives its lines with a new number in them.
pub fn replace_round(
    views: &mut [View],
    frame: &Frame,
    is_it: &dyn Fn(Vec2, f64) -> bool,
    words: String,
) -> Vec<String> {
    let is_it =
        |round: &Round| is_parallel(round.axis, frame.z) && is_it(frame.local(round.center).truncate(), round.radius);
    let is_it = |feature: &Feature| feature.round.as_ref().is_some_and(is_it);
    for sizes in views.iter_mut().map(|view| &mut view.sized.sizes) {
        let taken = sizes
            .iter_mut()
            .filter(|size| !matches!(size.form, Form::Tag))
            .find_map(|size| size.split_off(&is_it, &words));
        sizes.retain(|size| !size.features.is_empty());
        if let Some(taken) = taken {
            return taken.lines;
        }
    }
    vec![words]
}
