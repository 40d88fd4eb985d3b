//! The view of a sheet's flat pattern, with its bend lines.

use super::hidden::Model;
use super::scheme::Scheme;
use super::scheme::size::*;
use super::spec::{Spec, ViewSpec};
use super::view::View;
use super::{Layer, looks};
use crate::Error;
use crate::figure::*;
use kernel_adapter::numeric::*;
use kernel_adapter::{Bend, FlatPattern};

pub const NAME: &str = "flat";

/// A bend's words, and the coordinates of its line.
fn bend_sizes(bend: &Bend, [from, to]: [Vec3; 2]) -> Vec<Size> {
    let site = |share: f64| Site::new((from + (to - from) * share, Vec3::unit_z()), Sight::Any);
    let sites = [0.15, 0.85, 0.5].map(site).into();
    let feature = Feature { faces: Vec::new(), sites, zone: Bounds::of([from, to]), round: None, count: 1 };
    let way = if bend.angle > 0.0 { "UP" } else { "DOWN" };
    let words = format!("{way} {}° R{}", figures(bend.angle.abs().to_degrees()), figures(bend.radius));
    let place = |axis: usize, point: Vec3, zone: Bounds| {
        Size::new(
            Form::Place { axis, value: point[axis], through: None },
            Vec::new(),
            Feature { zone, ..feature.clone() },
        )
    };
    let mut sizes = match axis_of(unit(to - from)) {
        Some(along) => vec![place(1 - along.min(1), from, feature.zone)],
        None => [from, to].into_iter().flat_map(|end| [0, 1].map(|axis| place(axis, end, Bounds::of([end])))).collect(),
    };
    sizes.push(Size::new(Form::Note, vec![words], feature));
    sizes
}

/// It lies with its longest straight edge level. `is_sized` says whether it gets dimensions.
pub fn view(pattern: &FlatPattern, spec: &Spec, is_sized: bool) -> Result<(View, usize), Error> {
    let (up, edges) = (pattern.plane.normal(), pattern.shape.edges().iter());
    let lines =
        edges.filter(|edge| edge.path().curve().is_line()).map(|edge| edge.path().ends()).map(|[from, to]| to - from);
    let longest = lines.map(|line| across(line, up)).max_by_key(|line| shown(line.magnitude()));
    let frame =
        longest.map_or(Frame::new(pattern.plane.origin(), up), |x| Frame::with_x(pattern.plane.origin(), up, x));
    let laid = Transform::between(&frame, &Frame::with_x(Vec3::zero(), Vec3::unit_z(), Vec3::unit_x()));
    let model = Model::new(&pattern.shape.transformed(&laid)?, &[], spec.deflection.unwrap_or(0.1))?;
    let mut view = View::plain(&model, &ViewSpec::named("top"), NAME, spec, false)?;
    let (mut scheme, top) =
        (if is_sized { Scheme::new(&model, None, None) } else { Scheme::default() }, model.shape.bounds().max.z);
    for bend in &pattern.bends {
        let line = bend.line.map(|end| laid.point(end).truncate());
        view.marks.push((Layer::Center, Mark::Line(line.into())));
        scheme.sizes.extend(
            bend_sizes(bend, line.map(|end| end.extend(top)))
                .into_iter()
                .filter(|size| is_sized || size.place().is_none()),
        );
    }
    looks::share_out(&mut scheme, &model, std::slice::from_mut(&mut view))?;
    (view.name, view.side, view.caption) = (NAME.into(), None, Some("FLAT PATTERN".into()));
    Ok((view, scheme.left_out))
}
