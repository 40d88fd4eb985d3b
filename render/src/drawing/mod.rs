//! Technical drawings: views with their hidden lines, on a sheet, as DXF, SVG, PDF or a picture.

mod automatic;
mod balloons;
mod dxf;
mod hidden;
mod layout;
mod notes;
mod outline;
mod pdf;
mod sheet;
pub mod spec;
mod strokes;
mod svg;
mod symbols;
mod trails;
mod view;

pub use outline::Outline;

use crate::canvas::{Canvas, Ink};
use crate::dimension::Pen;
use crate::figure::*;
use crate::{Error, Picture};
use automatic::Automatic;
use hidden::Model;
use kernel_adapter::Shape;
use kernel_adapter::numeric::*;
use layout::Block;
use sheet::Sheet;
use spec::{Spec, Switch, ViewSpec};
use view::View;

/// Parts of one name are the same if their areas differ by less than this share.
const SAME_AREA: f64 = 1e-7;
/// 1:100000.
const LEAST_SCALE: f64 = 1e-5;

const PEN: Pen = Pen(3.0);
/// A list of more parts would not fit on a sheet.
const MOST_PARTS: usize = 60;
/// Nor would more instances than this be told apart.
pub const MOST_INSTANCES: usize = 1000;
/// An isometric view that hides some parts is exploded by the first of these that hides fewest.
const EXPLOSIONS: [f64; 3] = [0.0, 1.0, 2.0];
const SCALES: [f64; 15] = [50.0, 20.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layer {
    Hatch,
    Center,
    Hidden,
    Outline,
    Visible,
    Dimension,
    Text,
    Title,
    Border,
}

impl Layer {
    /// In the order of painting.
    const ALL: [Self; 9] = [
        Self::Hatch,
        Self::Center,
        Self::Hidden,
        Self::Outline,
        Self::Visible,
        Self::Dimension,
        Self::Text,
        Self::Title,
        Self::Border,
    ];

    fn name(self) -> &'static str {
        ["HATCH", "CENTER", "HIDDEN", "OUTLINE", "VISIBLE", "DIMENSION", "TEXT", "TITLE", "BORDER"][self as usize]
    }

    /// In AutoCAD's table of colours.
    fn color(self) -> u8 {
        [8, 1, 8, 7, 7, 5, 7, 7, 7][self as usize]
    }

    fn width(self) -> f64 {
        [0.18, 0.18, 0.25, 0.25, 0.5, 0.18, 0.18, 0.25, 0.7][self as usize]
    }

    fn dashes(self) -> &'static [f64] {
        match self {
            Self::Hidden => &[2.0, 1.2],
            Self::Center => &[6.0, 1.2, 0.6, 1.2],
            _ => &[],
        }
    }
}

type Marks = Vec<(Layer, Mark)>;

/// Text has a layer of its own.
fn on_layer(layer: Layer, marks: impl IntoIterator<Item = Mark>) -> impl Iterator<Item = (Layer, Mark)> {
    marks.into_iter().map(move |mark| (if matches!(mark, Mark::Text(_)) { Layer::Text } else { layer }, mark))
}

fn scale_label(scale: f64) -> String {
    if scale >= 1.0 { format!("{}:1", figures(scale)) } else { format!("1:{}", figures(1.0 / scale)) }
}

/// A body to draw.
pub struct Part {
    pub name: String,
    pub shape: Shape,
    /// A face of each thread that is recorded on it, with its name and its length.
    pub threads: Vec<(usize, String, Option<f64>)>,
}

/// A finished sheet, in millimetres.
pub struct Drawing {
    size: Vec2,
    marks: Marks,
    /// Such as `1:2`.
    pub scale: String,
    /// The name of each view that is no section or detail, and where the model's origin is in it on the sheet.
    pub views: Vec<(String, [f64; 2])>,
    pub warnings: Vec<String>,
}

/// The views that are neither sections nor details.
fn wanted_views(spec: &Spec, automatic: &Automatic) -> Result<Vec<ViewSpec>, Error> {
    let usual =
        automatic.sides().map(|side| format!("{side:?}").to_lowercase()).into_iter().chain(["isometric".into()]);
    let wanted = spec.views.clone().unwrap_or_else(|| usual.map(|name| ViewSpec { name, direction: None }).collect());
    if wanted.is_empty() {
        return Err(Error::options("\"spec.views\" has no views. Name one, or leave it out for the usual four"));
    } else if let Some(i) = (1..wanted.len())
        .find(|&i| wanted[..i].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&wanted[i].name)))
    {
        return Err(Error::options(format!("\"spec.views[{i}].name\" is that of an earlier view")));
    }
    Ok(wanted)
}

fn views(model: &Model, shapes: &[(Shape, usize)], wanted: &[ViewSpec], spec: &Spec) -> Result<Vec<View>, Error> {
    let plain = map_all(&Vec::from_iter(wanted.iter().enumerate()), 2, |(i, given)| {
        View::plain(model, given, &format!("views[{i}]"), spec, spec.views.is_some())
    });
    let sections = spec
        .sections
        .iter()
        .flatten()
        .enumerate()
        .map(|(i, given)| View::section(shapes, given, &format!("sections[{i}]"), spec));
    let mut views: Vec<View> = plain.into_iter().chain(sections).collect::<Result<_, _>>()?;
    for (i, given) in spec.detail_views.iter().flatten().enumerate() {
        notes::positive(&format!("detailViews[{i}].radius"), given.radius)
            .and(notes::positive(&format!("detailViews[{i}].scale"), given.scale))?;
        views.push(views[notes::named(&views, &format!("detailViews[{i}].fromView"), &given.from_view)?].detail(given));
    }
    Ok(views)
}

/// The positions of the parts, with those of one name and size together.
fn items(parts: &[Part]) -> Vec<Vec<usize>> {
    let (mut items, areas) = (Vec::<Vec<usize>>::new(), Vec::from_iter(parts.iter().map(|part| part.shape.area())));
    for (at, part) in parts.iter().enumerate() {
        let is_same = |item: &&mut Vec<usize>| {
            parts[item[0]].name == part.name && (areas[item[0]] - areas[at]).abs() <= SAME_AREA * areas[at]
        };
        match items.iter_mut().find(is_same) {
            Some(item) => item.push(at),
            None => items.push(vec![at]),
        }
    }
    items
}

/// For each item, the view that its balloon is on and its point there, unless no view shows it. This explodes the isometric
/// view if the spec says so, or if the spec has no views and some items are hidden.
fn show_items(
    items: &[Vec<usize>],
    shapes: &[Shape],
    model: &Model,
    views: &mut [View],
    wanted: &[ViewSpec],
    spec: &Spec,
) -> Result<Vec<Option<(usize, Vec2)>>, Error> {
    let first = views[..wanted.len()].iter().position(View::is_isometric).unwrap_or(0);
    let usual = &EXPLOSIONS[..if spec.views.is_none() { EXPLOSIONS.len() } else { 1 }];
    let (back, mut best) = (views[first].frame.z, None::<(Vec<Option<Vec3>>, Option<Model>)>);
    for &factor in spec.explode.as_ref().map_or(usual, std::slice::from_ref) {
        let moved = if factor == 0.0 { shapes.to_vec() } else { crate::exploded(shapes, factor)? };
        let own = (factor != 0.0)
            .then(|| Model::new(&Shape::compound(&moved)?, spec.deflection.unwrap_or(0.1)))
            .transpose()?;
        let points = balloons::seen_points(items, &moved, own.as_ref().unwrap_or(model), back);
        let count = points.iter().flatten().count();
        best = best.filter(|best| best.0.iter().flatten().count() >= count).or(Some((points, own)));
        if count == items.len() {
            break;
        }
    }
    let (points, exploded) = best.unwrap_or_default();
    if let Some(model) = exploded {
        views[first] = View::plain(&model, &wanted[first], "views", spec, false)?;
    }
    let elsewhere = |item: usize, (at, view): (usize, &View)| match at < wanted.len() {
        true => Some((at, view.at(balloons::seen_points(&items[item..=item], shapes, model, view.frame.z)[0]?))),
        false => Some((at, balloons::cut_point(item, view)?)),
    };
    let target = |(item, point): (usize, Option<Vec3>)| {
        let others =
            || views.iter().enumerate().rev().filter(|view| view.0 != first).find_map(|view| elsewhere(item, view));
        point.map(|point| (first, views[first].at(point))).or_else(others)
    };
    Ok(points.into_iter().enumerate().map(target).collect())
}

/// The scales to try, the largest first.
fn scales(spec: &Spec, views: &[View], room: Rect) -> Result<Vec<f64>, Error> {
    let Some(given) = spec
        .sheet
        .as_ref()
        .and_then(|paper| paper.scale.as_deref())
        .filter(|scale| !scale.eq_ignore_ascii_case("auto"))
    else {
        let may_fit = |scale: &f64| {
            *scale == SCALES[14]
                || views.iter().all(|view| {
                    view.scale.is_some() || (0..2).all(|axis| view.extent.width(axis) * scale <= room.width(axis))
                })
        };
        return Ok(SCALES.into_iter().filter(may_fit).collect());
    };
    let ratio = given
        .split_once(':')
        .and_then(|(sheet, model)| Some(sheet.trim().parse::<f64>().ok()? / model.trim().parse::<f64>().ok()?));
    let wrong =
        || Error::options("\"spec.sheet.scale\" must be \"auto\", or a ratio such as \"1:2\" from 1000:1 to 1:100000");
    ratio.filter(|ratio| (LEAST_SCALE..=1e3).contains(ratio)).map(|ratio| vec![ratio]).ok_or_else(wrong)
}

impl Drawing {
    pub fn new(parts: &[Part], spec: &Spec) -> Result<Self, Error> {
        let shapes = Vec::from_iter(parts.iter().map(|part| part.shape.clone()));
        let shape = Shape::compound(&shapes)?;
        if parts.len() > MOST_INSTANCES || shape.bounding_box().is_empty() {
            return Err(Error::options(format!(
                "a drawing has from 1 to {MOST_INSTANCES} bodies, with something in them"
            )));
        }
        let (model, paper) = (Model::new(&shape, spec.deflection.unwrap_or(0.1))?, spec.sheet.as_ref());
        let size = paper.and_then(|paper| paper.size);
        let mut sheet = Sheet::new(paper, size.unwrap_or(spec::Size::A3));
        let measured = spec.auto_dimensions.unwrap_or(spec.views.is_none());
        let automatic = Automatic::new(if measured { parts } else { &[] }, shape.bounds());
        let (wanted, mut items, mut notes) = (wanted_views(spec, &automatic)?, items(parts), Vec::new());
        let numbered =
            items.iter().enumerate().flat_map(|(item, all)| all.iter().map(move |&at| (parts[at].shape.clone(), item)));
        let mut views = views(&model, &Vec::from_iter(numbered), &wanted, spec)?;
        if items.len() > MOST_PARTS {
            notes.push(format!(
                "A list of more than {MOST_PARTS} parts does not fit on a sheet, so there is none, and no balloons."
            ));
            items.clear();
        }
        let rows = if parts.len() > 1 { items.len() } else { 0 };
        let targets =
            if parts.len() > 1 { show_items(&items, &shapes, &model, &mut views, &wanted, spec)? } else { Vec::new() };
        let hidden = Vec::from_iter(
            (0..rows).filter(|&item| targets[item].is_none()).map(|item| parts[items[item][0]].name.as_str()),
        );
        notes.extend((!hidden.is_empty()).then(|| {
            format!(
                "No view shows these, so they have no balloons: {}. Give a section, or a higher explode.",
                hidden.join(", ")
            )
        }));
        let mut drawing =
            Self { size: sheet.size, marks: Vec::new(), scale: String::new(), views: Vec::new(), warnings: Vec::new() };
        let scales = scales(spec, &views, sheet.room())?;
        // Where the scale is fixed and the sheet is not, the sheet grows.
        let larger = [spec::Size::A2, spec::Size::A1, spec::Size::A0]
            .into_iter()
            .filter(|_| size.is_none() && scales.len() == 1);
        let larger = larger.map(|size| (size, scales[0]));
        for (size, scale) in scales.iter().map(|&scale| (size.unwrap_or(spec::Size::A3), scale)).chain(larger) {
            sheet = Sheet::new(paper, size);
            drawing.size = sheet.size;
            drawing.warnings.clone_from(&notes);
            let mut written = notes::notes(spec, &views, scale)?;
            for (at, marks) in written.iter_mut().enumerate() {
                let own = (1..)
                    .zip(&targets)
                    .filter_map(|(number, target)| Some((number, target.filter(|target| target.0 == at)?.1)));
                marks.extend(balloons::balloons(&Vec::from_iter(own), &views[at], scale));
            }
            if measured {
                written
                    .iter_mut()
                    .zip(automatic.marks(&views, scale, &mut drawing.warnings))
                    .for_each(|(all, more)| all.extend(more));
            }
            if drawing.lay_out(&views, written, scale, spec, (&sheet, rows)) {
                break;
            }
            drawing.warnings.push(format!(
                "The views do not fit on the sheet at {}. Choose a larger sheet.size or a smaller sheet.scale.",
                drawing.scale
            ));
        }
        drawing.marks.extend(sheet.marks(
            spec.title.as_ref(),
            &Vec::from_iter(items.iter().map(|item| (parts[item[0]].name.as_str(), item.len()))),
            &drawing.scale,
        ));
        Ok(drawing)
    }

    /// Puts the views on the sheet, each with what is written on it, and says whether they fit.
    fn lay_out(
        &mut self,
        views: &[View],
        mut all: Vec<Marks>,
        scale: f64,
        spec: &Spec,
        (sheet, parts): (&Sheet, usize),
    ) -> bool {
        let (mut blocks, mut obstacles) = (Vec::new(), vec![sheet.block(parts)]);
        let fixed =
            |view: &View| view.placement.map(|place| place - view.extent.at(0.5, 0.5) * view.scale.unwrap_or(scale));
        for (view, marks) in views.iter().zip(&mut all) {
            let scale = view.scale.unwrap_or(scale);
            marks.extend(view.scaled(scale, spec.centermarks.unwrap_or(Switch::Auto) == Switch::Auto));
            let body = Rect(view.extent.0.map(|range| range.map(|end| end * scale)));
            let whole = |marks: &Marks| Rect::around([body, extent(marks.iter().map(|mark| &mark.1))]);
            let below = xy(body.at(0.5, 0.0).x, whole(marks).0[1][0] - 6.0);
            marks
                .extend(view.caption.iter().map(|caption| (Layer::Text, Pen(3.5).text(caption, below, Align::Middle))));
            match fixed(view) {
                Some(shift) => {
                    obstacles.push(Rect::of([whole(marks).at(0.0, 0.0) + shift, whole(marks).at(1.0, 1.0) + shift]))
                }
                None => blocks.push(Block { side: view.side, body, whole: whole(marks) }),
            }
        }
        let (places, fits) = layout::arrange(&blocks, sheet.angle, sheet.room(), &obstacles);
        let mut places = places.into_iter();
        (self.scale, self.marks, self.views) = (scale_label(scale), Vec::new(), Vec::new());
        for (view, marks) in views.iter().zip(all) {
            let shift = fixed(view).or_else(|| places.next()).unwrap_or(Vec2::zero());
            self.marks.extend(marks.into_iter().map(|(layer, mark)| (layer, mark.placed(1.0, shift))));
            self.views
                .extend((view.scale.is_none() && view.cuts.is_empty()).then(|| (view.name.clone(), shift.into())));
        }
        fits
    }

    fn on(&self, layer: Layer) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(move |mark| mark.0 == layer).map(|mark| &mark.1)
    }

    /// The sheet as a picture whose longer side has this many pixels.
    pub fn picture(&self, side: usize) -> Picture {
        let scale = side as f64 / self.size.x.max(self.size.y);
        let size = [self.size.x, self.size.y].map(|length| ((length * scale).round() as usize).max(1));
        let mut canvas = Canvas::new(size, vec![[255; 4]; size[0] * size[1]], scale);
        for layer in Layer::ALL {
            canvas.paint(
                self.on(layer),
                Ink {
                    color: [0.0, 0.0, 0.0, 1.0],
                    width: layer.width().max(0.7 / scale),
                    dashes: layer.dashes(),
                    halo: None,
                },
            );
        }
        canvas.finish()
    }
}
