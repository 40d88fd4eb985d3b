//! From the parts and the spec to views that have their sizes, before any is scaled or placed.

use super::hidden::Model;
use super::scheme::{Finder, MOST_FACES, Pose, Scheme};
use super::spec::{Machining, Spec, ViewSpec};
use super::view::View;
use super::{Part, Threaded, balloons, flat, looks, notes};
use crate::Error;
use crate::camera::Side;
use crate::figure::figures;
use kernel_adapter::numeric::*;
use kernel_adapter::{FlatPattern, Shape};

/// A list of more parts would not fit on a sheet.
const MOST_PARTS: usize = 60;
/// A part whose walls are thicker than this share of its diagonal is not taken for a bent sheet.
const THICKEST_SHEET: f64 = 0.08;

pub struct Plan {
    /// With the sections that were chosen.
    pub spec: Spec,
    pub views: Vec<View>,
    /// The positions of the parts that each row of the list stands for.
    pub items: Vec<Vec<usize>>,
    /// The view and the point of each row's balloon.
    pub targets: Vec<Option<(usize, Vec2)>>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The faces of a single part that no dimension fixes, if it has automatic ones.
    pub unfixed: Option<Vec<usize>>,
}

fn check_views(views: &[ViewSpec]) -> Result<(), Error> {
    let is_repeated = |&i: &usize| views[..i].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&views[i].name));
    match (1..views.len()).find(is_repeated) {
        _ if views.is_empty() => {
            Err(Error::options("\"spec.views\" has no views. Name one, or leave it out for those that the part needs"))
        }
        Some(i) => Err(Error::options(format!("\"spec.views[{i}].name\" is that of an earlier view"))),
        None => Ok(()),
    }
}

fn is_flat(view: &ViewSpec) -> bool {
    view.name.eq_ignore_ascii_case(flat::NAME) && view.direction.is_none()
}

/// The flat pattern, if the spec asks for it or if it has no views and the part is a bent sheet.
fn pattern(parts: &[Part], shape: &Shape, spec: &Spec) -> Result<Option<FlatPattern>, Error> {
    let unfolded = || shape.unfolded(&parts[0].bending);
    match &spec.views {
        Some(views) if views.iter().any(is_flat) => {
            unfolded().map(Some).map_err(|error| Error::options(format!("there is no flat view: {error}")))
        }
        None if parts.len() == 1 && shape.faces().len() <= MOST_FACES => {
            let is_thin = |flat: &FlatPattern| flat.thickness < THICKEST_SHEET * shape.bounding_box().diagonal();
            Ok(unfolded().ok().filter(|flat| !flat.bends.is_empty() && is_thin(flat)))
        }
        _ => Ok(None),
    }
}

/// The notes that stand above the title block.
fn general_notes(spec: &Spec, sheet: Option<(f64, f64)>) -> Vec<String> {
    let mut notes = Vec::from_iter(spec.general_tolerance.iter().map(|class| format!("GENERAL TOLERANCES: {class}")));
    notes.extend(sheet.map(|(thickness, k_factor)| {
        format!("SHEET {} THICK. BEND RADII ARE INSIDE. K FACTOR {}", figures(thickness), figures(k_factor))
    }));
    for finish in spec.surface_finish.iter().flatten().filter(|finish| finish.of.is_none() && finish.position.is_none())
    {
        let how = finish
            .method
            .as_deref()
            .or((finish.symbol == Some(Machining::MachiningProhibited)).then_some("NOT MACHINED"));
        notes.push(format!(
            "SURFACES NOT MARKED: Ra {}{}",
            figures(finish.ra),
            how.map(|how| format!(", {how}")).unwrap_or_default()
        ));
    }
    notes.extend(spec.notes.iter().flatten().cloned());
    notes
}

impl Plan {
    pub fn new(parts: &[Part], spec: &Spec, find: &mut Finder) -> Result<Self, Error> {
        let mut shapes = Vec::from_iter(parts.iter().map(|part| part.shape.clone()));
        let mut threads = Vec::from_iter(parts.iter().flat_map(|part| part.threads.iter().cloned()));
        let is_sized = spec.auto_dimensions.unwrap_or(spec.views.is_none());
        let is_single = matches!(&shapes[..], [only] if !only.faces().is_empty());
        let pose = if is_single && is_sized { Pose::of(&shapes[0], !spec.has_axes()) } else { Pose::default() };
        let turn = Transform::between(&pose.frame, &Pose::default().frame);
        if pose.frame != Pose::default().frame {
            shapes[0] = shapes[0].transformed(&turn)?;
            threads.iter_mut().for_each(|thread| thread.span = thread.span.moved(&turn));
        }
        let shape = Shape::compound(&shapes)?;
        let (model, pattern) =
            (Model::new(&shape, &threads, spec.deflection.unwrap_or(0.1))?, pattern(parts, &shape, spec)?);
        let mut scheme = match (is_sized, is_single) {
            (true, true) => Scheme::new(&model, pose.spindle, pattern.as_ref()),
            (true, false) => Scheme::overall(&shape.bounds()),
            (false, _) => Scheme::default(),
        };
        scheme.attach(spec, &model, pose.frame, find)?;
        let choice = match spec.views.clone() {
            Some(views) => looks::Choice { views, sections: Vec::new(), front: None },
            None => looks::choose(&scheme, &model, spec),
        };
        check_views(&choice.views)?;
        let (items, notes) = (
            balloons::items(parts),
            general_notes(spec, pattern.as_ref().map(|flat| (flat.thickness, parts[0].bending.k_factor))),
        );
        let (views, targets, warnings) = Default::default();
        let mut plan = Self { spec: spec.clone(), views, items, targets, notes, warnings, unfixed: None };
        let wanted = Vec::from_iter(choice.views.iter().filter(|view| !is_flat(view)).cloned());
        plan.add_views(&model, &shapes, &threads, &wanted, choice)?;
        looks::share_out(&mut scheme, &model, &mut plan.views)?;
        if parts.len() > 1 {
            plan.add_balloons(parts, &shapes, &model, &wanted)?;
        }
        if let Some(pattern) = &pattern {
            let (view, left_out) = flat::view(pattern, spec, is_sized)?;
            plan.views.push(view);
            scheme.left_out += left_out;
        }
        plan.warnings.extend(
            (scheme.left_out > 0)
                .then(|| format!("The sheet has no room for {} dimensions, of the smallest faces.", scheme.left_out)),
        );
        plan.unfixed = (is_sized && is_single).then(|| scheme.unfixed.into_iter().collect());
        Ok(plan)
    }

    fn add_views(
        &mut self,
        model: &Model,
        shapes: &[Shape],
        threads: &[Threaded],
        wanted: &[ViewSpec],
        choice: looks::Choice,
    ) -> Result<(), Error> {
        let (spec, items) = (&self.spec, self.items.iter().enumerate());
        let numbered =
            Vec::from_iter(items.flat_map(|(item, all)| all.iter().map(move |&at| (shapes[at].clone(), item))));
        let plain = map_all(&Vec::from_iter(wanted.iter().enumerate()), |(i, given)| {
            View::plain(model, given, &format!("views[{i}]"), spec, spec.views.is_some())
        });
        let given = spec.sections.iter().flatten().enumerate();
        let given = given.map(|(i, given)| View::section(&numbered, threads, given, &format!("sections[{i}]"), spec));
        self.views = plain.into_iter().chain(given).collect::<Result<_, _>>()?;
        let chosen = Vec::from_iter(
            choice.front.into_iter().map(|own| (own, true)).chain(choice.sections.into_iter().map(|own| (own, false))),
        );
        let cut = map_all(&chosen, |own| View::section(&numbered, threads, &own.0, "sections", spec));
        for ((section, is_front), view) in chosen.into_iter().zip(cut) {
            match view {
                Ok(view) if is_front => {
                    self.views[0] =
                        View { side: Some(Side::Front), caption: Some("SECTION ON THE AXIS".into()), ..view }
                }
                Ok(view) => {
                    self.views.push(view);
                    self.spec.sections.get_or_insert_default().push(section);
                }
                Err(_) => {
                    self.warnings.push("A section could not be cut, so some dimensions are to hidden lines.".into())
                }
            }
        }
        for (i, given) in self.spec.detail_views.iter().flatten().enumerate() {
            notes::positive(&format!("detailViews[{i}].radius"), given.radius)?;
            notes::positive(&format!("detailViews[{i}].scale"), given.scale)?;
            let from = notes::named(&self.views, &format!("detailViews[{i}].fromView"), &given.from_view)?;
            self.views.push(self.views[from].detail(given));
        }
        Ok(())
    }

    fn add_balloons(
        &mut self,
        parts: &[Part],
        shapes: &[Shape],
        model: &Model,
        wanted: &[ViewSpec],
    ) -> Result<(), Error> {
        if self.items.len() > MOST_PARTS {
            self.warnings.push(format!(
                "A list of more than {MOST_PARTS} parts does not fit on a sheet, so there is none, and no balloons."
            ));
            self.items.clear();
        }
        self.targets = balloons::show_items(&self.items, shapes, model, &mut self.views, wanted, &self.spec)?;
        let hidden = self.items.iter().zip(&self.targets).filter(|each| each.1.is_none());
        let hidden = Vec::from_iter(hidden.map(|(item, _)| parts[item[0]].name.as_str())).join(", ");
        self.warnings.extend((!hidden.is_empty()).then(|| {
            format!("No view shows these, so they have no balloons: {hidden}. Give a section, or a higher explode.")
        }));
        Ok(())
    }
}
