//! Technical drawings: views with their hidden lines, on a sheet, as DXF, SVG, PDF or a picture.

mod annotate;
mod balloons;
mod board;
mod cutting;
mod dxf;
mod fits;
mod flat;
mod hidden;
mod layout;
mod looks;
mod notes;
mod outline;
mod pdf;
mod plan;
mod scheme;
mod sheet;
pub mod spec;
mod strokes;
mod svg;
mod symbols;
mod table;
mod threads;
mod trails;
mod view;

pub use outline::Outline;
pub use scheme::Finder;

use crate::canvas::{Canvas, Ink};
use crate::dimension::Pen;
use crate::figure::*;
use crate::{Error, Picture};
use board::{Board, Dimension};
use kernel_adapter::numeric::*;
use kernel_adapter::{Bending, Shape, ThreadSpan};
use layout::Block;
use notes::Pointed;
use plan::Plan;
use sheet::Sheet;
use spec::{Size, Spec, Switch};
use view::View;

const PEN: Pen = Pen(3.0);
/// More instances than this would not be told apart.
pub const MOST_INSTANCES: usize = 1000;
const SCALES: [f64; 15] = [50.0, 20.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001];
/// 1:100000.
const LEAST_SCALE: f64 = 1e-5;
/// A sheet grows before the part is drawn smaller than this many mm for each root of its number of dimensions.
const ROOM_PER_SIZE: f64 = 18.0;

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

/// A thread, whose rod or bore is plain.
#[derive(Clone)]
pub struct Threaded {
    pub name: String,
    /// None if it runs all the way.
    pub length: Option<f64>,
    pub span: ThreadSpan,
}

/// A body to draw.
pub struct Part {
    pub name: String,
    pub shape: Shape,
    pub threads: Vec<Threaded>,
    /// How it is bent, if it is a sheet.
    pub bending: Bending,
}

/// A finished sheet, in millimetres.
#[derive(Default)]
pub struct Drawing {
    paper: [f64; 2],
    marks: Marks,
    dimensions: Vec<Dimension>,
    /// Such as `1:2`.
    pub scale: String,
    /// The name of each view that is no section or detail, and where the model's origin is in it on the sheet.
    pub views: Vec<(String, [f64; 2])>,
    pub section_count: usize,
    /// The name of each view that has dimensions, and their words.
    pub words: Vec<(String, Vec<String>)>,
    /// The faces of a single part that no dimension fixes, by index, if it has automatic dimensions.
    pub unfixed: Option<Vec<usize>>,
    pub warnings: Vec<String>,
}

/// The scale that a spec fixes, if it does.
fn fixed_scale(spec: &Spec) -> Result<Option<f64>, Error> {
    let given = spec.sheet.as_ref().and_then(|paper| paper.scale.as_deref());
    let Some(given) = given.filter(|scale| !scale.eq_ignore_ascii_case("auto")) else { return Ok(None) };
    let ratio = given
        .split_once(':')
        .and_then(|(sheet, model)| Some(sheet.trim().parse::<f64>().ok()? / model.trim().parse::<f64>().ok()?));
    let wrong =
        || Error::options("\"spec.sheet.scale\" must be \"auto\", or a ratio such as \"1:2\" from 1000:1 to 1:100000");
    ratio.filter(|ratio| (LEAST_SCALE..=1e3).contains(ratio)).map(Some).ok_or_else(wrong)
}

/// The sheets and the scales to try, in order: the smallest sheet first, and on it the largest scale.
fn formats(plan: &Plan) -> Result<Vec<(Size, f64)>, Error> {
    let (paper, fixed) = (plan.spec.sheet.as_ref(), fixed_scale(&plan.spec)?);
    let sizes =
        paper.and_then(|paper| paper.size).map_or(vec![Size::A3, Size::A2, Size::A1, Size::A0], |size| vec![size]);
    let is_legible = |scale: f64| {
        let room = |view: &View| ROOM_PER_SIZE * (view.sized.sizes.len().saturating_sub(4) as f64).sqrt();
        scale >= SCALES[0] || plan.views.iter().all(|view| view.extent.flat().diagonal() * scale >= room(view))
    };
    let on_sheet = |&size: &Size| {
        let is_wanted = move |scale: &f64| is_legible(*scale);
        let is_last = Some(&size) == sizes.last();
        fixed
            .map_or(SCALES.into_iter().filter(|scale| is_last || is_wanted(scale)).collect(), |scale| vec![scale])
            .into_iter()
            .map(move |scale| (size, scale))
    };
    Ok(sizes.iter().flat_map(on_sheet).collect())
}

/// The boards of the views at a scale, with all that is written on them.
fn boards(plan: &Plan, pointed: &[Pointed], scale: f64) -> Result<Vec<Board>, Error> {
    let has_centres = plan.spec.centermarks.unwrap_or(Switch::Auto) == Switch::Auto;
    let board = |view: &View| {
        let scale = view.scale.unwrap_or(scale);
        Board::new(view.scaled(scale, has_centres), view.body(scale), scale)
    };
    let mut boards = Vec::from_iter(plan.views.iter().map(board));
    let cuts = cutting::CuttingLine::all(&plan.spec, &plan.views)?;
    cuts.iter().for_each(|cut| cut.draw_line(&mut boards[cut.view]));
    notes::write(&plan.spec, pointed, &plan.views, &mut boards)?;
    for (at, (view, board)) in plan.views.iter().zip(&mut boards).enumerate() {
        let targets =
            (1..).zip(&plan.targets).filter_map(|(number, target)| Some((number, target.filter(|own| own.0 == at)?.1)));
        board.draw(balloons::balloons(&Vec::from_iter(targets), view, scale));
        annotate::write(view, board);
    }
    cuts.iter().for_each(|cut| cut.draw_arrows(&mut boards[cut.view]));
    for (view, board) in plan.views.iter().zip(&mut boards) {
        let below = xy(board.body.at(0.5, 0.0).x, board.whole().0[1][0] - 6.0);
        board.draw(view.caption.iter().map(|caption| (Layer::Text, Pen(3.5).text(caption, below, Align::Middle))));
    }
    let tables = plan.views.iter().map(|view| table::marks(&table::rows(view))).filter(|marks| !marks.is_empty());
    boards.extend(tables.map(|marks| {
        let whole = extent(marks.iter().map(|mark| &mark.1));
        Board::new(marks, whole, 1.0)
    }));
    Ok(boards)
}

/// The shift of each view or table on to the sheet, from its own box and that with its writing; and whether all fit.
fn arrange(views: &[View], boxes: &[[Rect; 2]], sheet: &Sheet, taken: Rect) -> (Vec<Vec2>, bool) {
    let fixed = |at: usize| views.get(at)?.placement.map(|place| place - boxes[at][0].at(0.5, 0.5));
    let (mut blocks, mut obstacles) = (Vec::new(), vec![taken]);
    for (at, &[body, whole]) in boxes.iter().enumerate() {
        match fixed(at) {
            Some(shift) => obstacles.push(Rect::of([whole.at(0.0, 0.0) + shift, whole.at(1.0, 1.0) + shift])),
            None => blocks.push(Block { side: views.get(at).and_then(|view| view.side), body, whole }),
        }
    }
    let (places, fits) = layout::arrange(&blocks, sheet.angle, sheet.room(), &obstacles);
    let mut places = places.into_iter();
    ((0..boxes.len()).map(|at| fixed(at).or_else(|| places.next()).unwrap_or(Vec2::zero())).collect(), fits)
}

/// The words of a view's dimensions and callouts.
fn words(view: &View, board: &Board) -> Vec<String> {
    let lines = |marks: &[Mark]| {
        let texts =
            marks.iter().filter_map(|mark| if let Mark::Text(text) = mark { Some(text.words.as_str()) } else { None });
        Vec::from_iter(texts).join(", ")
    };
    let written = board
        .dimensions
        .iter()
        .map(|dimension| lines(&dimension.marks))
        .chain(board.callouts.iter().map(|marks| lines(marks)));
    written
        .chain(table::rows(view).into_iter().map(|[hole, x, y, size]| format!("{hole} at {x}, {y}: {size}")))
        .collect()
}

impl Drawing {
    /// `find` looks up the names that the spec has.
    pub fn new(parts: &[Part], spec: &Spec, find: &mut Finder) -> Result<Self, Error> {
        if parts.len() > MOST_INSTANCES || parts.iter().all(|part| part.shape.bounding_box().is_empty()) {
            return Err(Error::options(format!(
                "a drawing has from 1 to {MOST_INSTANCES} bodies, with something in them"
            )));
        }
        let mut plan = Plan::new(parts, spec, find)?;
        let (pointed, formats) = (Pointed::all(spec, &mut plan.views)?, formats(&plan)?);
        let (mut drawing, rows) = (Self::default(), if parts.len() > 1 { plan.items.len() } else { 0 });
        for (at, &(size, scale)) in formats.iter().enumerate() {
            let (sheet, is_last) = (Sheet::new(spec.sheet.as_ref(), size), at + 1 == formats.len());
            let (notes, taken) = sheet.notes(&plan.notes, rows);
            let bare = Vec::from_iter(plan.views.iter().map(|view| [view.body(view.scale.unwrap_or(scale)); 2]));
            if !is_last && !arrange(&plan.views, &bare, &sheet, taken).1 {
                continue;
            }
            let boards = boards(&plan, &pointed, scale)?;
            let boxes = Vec::from_iter(boards.iter().map(|board| [board.body, board.whole()]));
            let (shifts, fits) = arrange(&plan.views, &boxes, &sheet, taken);
            if fits || is_last {
                let names = Vec::from_iter(plan.items.iter().map(|item| (parts[item[0]].name.as_str(), item.len())));
                (drawing.paper, drawing.scale) = (sheet.size.into(), scale_label(scale));
                drawing.place(&plan.views, boards, &shifts);
                drawing.marks.extend(notes.into_iter().chain(sheet.marks(spec.title.as_ref(), &names, &drawing.scale)));
                plan.warnings.extend((!fits).then(|| {
                    let scale = &drawing.scale;
                    format!("The views do not fit on the sheet at {scale}. Choose a larger sheet.size or a smaller sheet.scale.")
                }));
                break;
            }
        }
        let section_count = plan.views.iter().filter(|view| !view.cuts.is_empty()).count();
        Ok(Self { section_count, unfixed: plan.unfixed, warnings: plan.warnings, ..drawing })
    }

    fn place(&mut self, views: &[View], boards: Vec<Board>, shifts: &[Vec2]) {
        for ((view, board), &shift) in views.iter().zip(&boards).zip(shifts) {
            let is_plain = view.scale.is_none() && (view.cuts.is_empty() || view.side.is_some());
            self.views.extend(is_plain.then(|| (view.name.clone(), shift.into())));
            self.words.extend(Some((view.name.clone(), words(view, board))).filter(|own| !own.1.is_empty()));
        }
        for (mut board, &shift) in boards.into_iter().zip(shifts) {
            self.marks.extend(board.marks.into_iter().map(|(layer, mark)| (layer, mark.placed(1.0, shift))));
            board.dimensions.iter_mut().for_each(|dimension| dimension.shift(shift));
            self.dimensions.extend(board.dimensions);
        }
    }

    fn size(&self) -> Vec2 {
        self.paper.into()
    }

    fn on(&self, layer: Layer) -> impl Iterator<Item = &Mark> {
        let own =
            move |mark: &&Mark| layer == if matches!(mark, Mark::Text(_)) { Layer::Text } else { Layer::Dimension };
        let measured = self.dimensions.iter().flat_map(|dimension| &dimension.marks).filter(own);
        self.marks.iter().filter(move |mark| mark.0 == layer).map(|mark| &mark.1).chain(measured)
    }

    /// The same, with lines for the signs that the built-in typeface lacks.
    fn printed(&self, layer: Layer) -> Vec<Mark> {
        let signs = |mark: &Mark| if let Mark::Text(text) = mark { symbols::signs(text) } else { Vec::new() };
        self.on(layer).cloned().chain(self.on(layer).flat_map(signs)).collect()
    }

    /// The sheet as a picture whose longer side has this many pixels.
    pub fn picture(&self, side: usize) -> Picture {
        let scale = side as f64 / self.size().x.max(self.size().y);
        let size = [self.size().x, self.size().y].map(|length| ((length * scale).round() as usize).max(1));
        let mut canvas = Canvas::new(size, vec![[255; 4]; size[0] * size[1]], scale);
        for layer in Layer::ALL {
            canvas.paint(
                &self.printed(layer),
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
