//! A drawing as DXF of AutoCAD 2000, the first version that can declare its units.
//!
//! From release 13 on, everything has a handle and an owner, and readers expect all nine tables, the two blocks of model
//! and paper space, and a root dictionary.

use super::board::{Dimension, Gauge};
use super::{Drawing, Layer, PEN};
use crate::figure::*;
use kernel_adapter::numeric::*;
use std::fmt::Display;

/// The handles that are referred to before their objects are written. The others count on from the last.
const MODEL_SPACE: u32 = 1;
const PAPER_SPACE: u32 = 2;
const ROOT: u32 = 3;
const GROUPS: u32 = 4;
const PLOT_STYLES: u32 = 5;
const PLOT_STYLE: u32 = 6;

/// The most characters in a string.
const LONGEST: usize = 255;

#[derive(Clone, Copy)]
pub struct DxfLayer {
    pub name: &'static str,
    /// In AutoCAD's table of colours.
    pub color: u8,
    /// The name of its dashes.
    pub pattern: &'static str,
    pub dashes: &'static [f64],
    pub width: f64,
}

const BASE: DxfLayer = DxfLayer { name: "0", color: 7, pattern: "Continuous", dashes: &[], width: 0.25 };

/// A file whose entities are being written.
pub struct Groups {
    text: String,
    last_handle: u32,
    /// The block that entities go into.
    owner: u32,
    /// The name, the record and the groups of each block.
    blocks: Vec<(String, u32, String)>,
    /// The scale of each style of dimension.
    scales: Vec<f64>,
}

impl Groups {
    pub fn new() -> Self {
        let (text, blocks, scales) = Default::default();
        let mut file = Self { text, last_handle: PLOT_STYLE, owner: MODEL_SPACE, blocks, scales };
        file.block("*Model_Space", MODEL_SPACE, |_| {});
        file.block("*Paper_Space", PAPER_SPACE, |_| {});
        file
    }

    fn block(&mut self, name: &str, record: u32, fill: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.text);
        self.owned("BLOCK", record, "0").put(100, "AcDbBlockBegin").put(2, name);
        // The flag says that it is anonymous.
        self.put(70, u8::from(record > PAPER_SPACE)).point(10, Vec2::zero()).put(3, name).put(1, "");
        self.owner = record;
        fill(self);
        self.owner = MODEL_SPACE;
        self.owned("ENDBLK", record, "0").put(100, "AcDbBlockEnd");
        let inner = std::mem::replace(&mut self.text, outer);
        self.blocks.push((name.into(), record, inner));
    }

    fn put(&mut self, code: u16, value: impl Display) -> &mut Self {
        self.text.push_str(&format!("{code:3}\n{value}\n"));
        self
    }

    fn handle(&mut self, code: u16, handle: u32) -> &mut Self {
        self.put(code, format_args!("{handle:X}"))
    }

    fn new_handle(&mut self) -> u32 {
        self.last_handle += 1;
        self.last_handle
    }

    fn object(&mut self, kind: &str, handle: u32, owner: u32) -> &mut Self {
        self.put(0, kind).handle(if kind == "DIMSTYLE" { 105 } else { 5 }, handle).handle(330, owner)
    }

    /// A table with a record for each name, the rest of which `fill` writes.
    fn table(&mut self, (kind, class): (&str, &str), names: &[&str], fill: impl Fn(&mut Self, usize) -> &mut Self) {
        let table = self.new_handle();
        self.put(0, "TABLE")
            .put(2, kind)
            .handle(5, table)
            .handle(330, 0)
            .put(100, "AcDbSymbolTable")
            .put(70, names.len());
        if kind == "DIMSTYLE" {
            self.put(100, "AcDbDimStyleTable");
        }
        for (at, name) in names.iter().enumerate() {
            let handle = if kind == "BLOCK_RECORD" { self.blocks[at].1 } else { self.new_handle() };
            self.object(kind, handle, table).put(100, "AcDbSymbolTableRecord");
            fill(self.put(100, format_args!("AcDb{class}TableRecord")).put(2, name), at);
        }
        self.put(0, "ENDTAB");
    }

    fn number(&mut self, code: u16, value: f64) -> &mut Self {
        self.put(code, (value * 1e8).round() / 1e8 + 0.0)
    }

    fn point(&mut self, code: u16, point: Vec2) -> &mut Self {
        self.number(code, point.x).number(code + 10, point.y).put(code + 20, 0)
    }

    fn owned(&mut self, kind: &str, owner: u32, layer: &str) -> &mut Self {
        let handle = self.new_handle();
        self.object(kind, handle, owner).put(100, "AcDbEntity").put(8, layer)
    }

    fn entity(&mut self, kind: &str, class: &str, layer: &str) -> &mut Self {
        self.owned(kind, self.owner, layer).put(100, class)
    }

    /// A closed contour, from each corner and the bulge of what follows it.
    pub fn contour(&mut self, layer: &str, corners: &[(Vec2, f64)]) {
        self.entity("LWPOLYLINE", "AcDbPolyline", layer).put(90, corners.len()).put(70, 1);
        for &(corner, bulge) in corners {
            self.number(10, corner.x).number(20, corner.y).put(42, (bulge * 1e14).round() / 1e14 + 0.0);
        }
    }

    pub fn mark(&mut self, layer: &str, mark: &Mark) -> &mut Self {
        match mark {
            Mark::Line(points) if points.len() == 2 => {
                self.entity("LINE", "AcDbLine", layer).point(10, points[0]).point(11, points[1])
            }
            Mark::Line(points) if ![Layer::Visible, Layer::Hidden].map(Layer::name).contains(&layer) => {
                points.windows(2).fold(self, |file, pair| file.mark(layer, &Mark::Line(pair.into())))
            }
            Mark::Line(points) => {
                // The flag lets dashes run on across the corners.
                self.entity("POLYLINE", "AcDb2dPolyline", layer).put(66, 1).point(10, Vec2::zero()).put(70, 128);
                let line = self.last_handle;
                for point in points {
                    self.owned("VERTEX", line, layer).put(100, "AcDbVertex").put(100, "AcDb2dVertex").point(10, *point);
                }
                self.owned("SEQEND", line, layer)
            }
            Mark::Arc { center, radius, angles } if angles[1] - angles[0] >= TAU => {
                self.entity("CIRCLE", "AcDbCircle", layer).point(10, *center).number(40, *radius)
            }
            Mark::Arc { center, radius, angles } => {
                let [from, to] = angles.map(|angle| angle.to_degrees().rem_euclid(360.0));
                self.entity("ARC", "AcDbCircle", layer).point(10, *center).number(40, *radius);
                self.put(100, "AcDbArc").number(50, from).number(51, to)
            }
            // Its corners go in a zigzag.
            Mark::Solid(points) => self
                .entity("SOLID", "AcDbTrace", layer)
                .point(10, points[0])
                .point(11, points[1])
                .point(12, points[points.len() - 1])
                .point(13, points[2]),
            Mark::Text(text) => {
                self.entity("TEXT", "AcDbText", layer)
                    .point(10, text.start())
                    .number(40, text.height)
                    .put(1, escaped(&text.words));
                self.number(50, text.angle.to_degrees())
                    .put(72, text.align as u8)
                    .point(11, text.at)
                    .put(100, "AcDbText")
            }
        }
    }
}

impl Groups {
    /// A dimension that other programs can measure and move, with a block that says how it looks now.
    fn dimension(&mut self, dimension: &Dimension) {
        let (name, record, layer) = (format!("*D{}", self.blocks.len()), self.new_handle(), Layer::Dimension.name());
        self.block(&name, record, |file| dimension.marks.iter().for_each(|mark| _ = file.mark(layer, mark)));
        self.scales.extend((!self.scales.contains(&dimension.scale)).then_some(dimension.scale));
        let style = style_name(1 + self.scales.iter().take_while(|&&scale| scale != dimension.scale).count());
        let texts = || dimension.marks.iter().filter(|mark| matches!(mark, Mark::Text(_)));
        let (kind, definition) = match dimension.gauge {
            Gauge::Linear { tips, .. } => (0, tips[1]),
            Gauge::Diameter { center, rim } => (3, center * 2.0 - rim),
            Gauge::Radius { center, .. } => (4, center),
            Gauge::Angle { on_arc, .. } => (5, on_arc),
            Gauge::Ordinate { axis, origin, .. } => (if axis == 0 { 6 + 64 } else { 6 }, origin),
        };
        // The flags say that the block is its own, and that the text was placed.
        self.entity("DIMENSION", "AcDbDimension", layer).put(2, name).point(10, definition);
        self.point(11, extent(texts()).at(0.5, 0.5)).put(70, kind + 32 + 128).put(71, 5);
        self.put(1, template(dimension)).put(3, style);
        match dimension.gauge {
            Gauge::Linear { feet, tips } => {
                self.put(100, "AcDbAlignedDimension").point(13, feet[0]).point(14, feet[1]);
                self.number(50, heading(tips[1] - tips[0]).to_degrees()).put(100, "AcDbRotatedDimension")
            }
            Gauge::Diameter { rim, .. } => self.put(100, "AcDbDiametricDimension").point(15, rim).put(40, 0),
            Gauge::Radius { rim, .. } => self.put(100, "AcDbRadialDimension").point(15, rim).put(40, 0),
            Gauge::Angle { apex, arms, .. } => {
                self.put(100, "AcDb3PointAngularDimension").point(13, arms[0]).point(14, arms[1]).point(15, apex)
            }
            Gauge::Ordinate { foot, end, .. } => self.put(100, "AcDbOrdinateDimension").point(13, foot).point(14, end),
        };
    }
}

/// A dimension's words as formatted text, in which `<>` stands for what it measures.
fn template(dimension: &Dimension) -> String {
    let lines =
        dimension.marks.iter().filter_map(|mark| if let Mark::Text(text) = mark { Some(&text.words) } else { None });
    let plain = |words: &str| {
        escaped(words).replace("\\U+005C", "\\\\").replace('{', "\\{").replace('}', "\\}").replace("<>", "<{}>")
    };
    let (mut lines, measured) = (Vec::from_iter(lines.map(|words| plain(words))), escaped(&dimension.measured()));
    let mut words = Vec::from_iter(lines[0].split(' ').map(String::from));
    let is_measured = |word: &&mut String| word.trim_start_matches("%%c") == measured || **word == measured;
    words.iter_mut().find(is_measured).into_iter().for_each(|word| *word = word.replace(&measured, "<>"));
    lines[0] = words.join(" ");
    let fits = |length: &mut usize, line: String| {
        *length += line.len() + 2;
        (*length <= LONGEST + 2).then_some(line)
    };
    Vec::from_iter(lines.into_iter().scan(0, fits)).join("\\P")
}

/// In ASCII, and with nothing that a reader would take for a code.
fn escaped(words: &str) -> String {
    let mut text = String::new();
    for (at, each) in words.char_indices() {
        let code = match each {
            '⌀' => "%%c".into(),
            '°' => "%%d".into(),
            '±' => "%%p".into(),
            '%' if words[at + 1..].starts_with(['%', '⌀', '°', '±']) || text.ends_with('%') => "%%%".into(),
            '^' => "^ ".into(),
            ' '..='~' if each != '\\' => each.into(),
            _ => each.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\U+{unit:04X}")).collect::<String>(),
        };
        if text.len() + code.len() > LONGEST {
            break;
        }
        text.push_str(&code);
    }
    text
}

impl Groups {
    fn tables(&mut self, size: Vec2, layers: &[DxfLayer]) {
        self.put(0, "SECTION").put(2, "TABLES");
        self.table(("VPORT", "Viewport"), &["*Active"], |file, _| {
            file.put(70, 0)
                .put(10, 0)
                .put(20, 0)
                .put(11, 1)
                .put(21, 1)
                .number(12, size.x / 2.0)
                .number(22, size.y / 2.0);
            file.number(40, size.y).number(41, size.x / size.y)
        });
        let mut patterns = Vec::from_iter(["ByBlock", "ByLayer", BASE.pattern].map(|name| (name, BASE.dashes)));
        patterns
            .extend(layers.iter().filter(|layer| !layer.dashes.is_empty()).map(|layer| (layer.pattern, layer.dashes)));
        patterns.dedup();
        let names = Vec::from_iter(patterns.iter().map(|pattern| pattern.0));
        self.table(("LTYPE", "Linetype"), &names, |file, at| {
            let dashes = patterns[at].1;
            file.put(70, 0).put(3, names[at]).put(72, 65).put(73, dashes.len()).number(40, dashes.iter().sum());
            dashes.iter().enumerate().fold(file, |file, (i, dash)| file.number(49, dash * sign(i % 2 == 0)).put(74, 0))
        });
        let names = Vec::from_iter(layers.iter().chain([&BASE]).map(|layer| layer.name));
        self.table(("LAYER", "Layer"), &names, |file, at| {
            let layer = layers.get(at).unwrap_or(&BASE);
            file.put(70, 0).put(62, layer.color).put(6, layer.pattern);
            file.put(370, (100.0 * layer.width).round()).handle(390, PLOT_STYLE)
        });
        self.table(("STYLE", "TextStyle"), &["Standard"], |file, _| {
            file.put(70, 0).put(40, 0).put(41, 1).put(50, 0).put(71, 0).put(42, 3).put(3, "arial.ttf").put(4, "")
        });
        self.table(("VIEW", "View"), &[], |file, _| file);
        self.table(("UCS", "UCS"), &[], |file, _| file);
        self.table(("APPID", "RegApp"), &["ACAD"], |file, _| file.put(70, 0));
        let scales = Vec::from_iter([1.0].into_iter().chain(self.scales.clone()));
        let names = Vec::from_iter((0..scales.len()).map(style_name));
        self.table(("DIMSTYLE", "DimStyle"), &Vec::from_iter(names.iter().map(String::as_str)), |file, at| {
            // The sizes of arrows and text, text above the line and along it, and three decimals with no zeros after them.
            file.put(70, 0).number(41, PEN.0).number(140, PEN.0).number(144, 1.0 / scales[at]).put(73, 0).put(74, 0);
            file.put(77, 1).put(78, 8).put(79, 2).put(179, 3).put(271, 3).put(278, u32::from('.'))
        });
        let names = Vec::from_iter(self.blocks.iter().map(|block| block.0.clone()));
        self.table(("BLOCK_RECORD", "Block"), &Vec::from_iter(names.iter().map(String::as_str)), |file, _| file);
        self.put(0, "ENDSEC").put(0, "SECTION").put(2, "BLOCKS");
        self.text.extend(self.blocks.iter().map(|block| block.2.as_str()));
        self.put(0, "ENDSEC");
    }

    fn dictionaries(&mut self) {
        self.put(0, "SECTION").put(2, "OBJECTS").object("DICTIONARY", ROOT, 0).put(100, "AcDbDictionary");
        self.put(3, "ACAD_GROUP").handle(350, GROUPS).put(3, "ACAD_PLOTSTYLENAME").handle(350, PLOT_STYLES);
        self.object("DICTIONARY", GROUPS, ROOT).put(100, "AcDbDictionary");
        self.object("ACDBDICTIONARYWDFLT", PLOT_STYLES, ROOT).put(100, "AcDbDictionary").put(3, "Normal");
        self.handle(350, PLOT_STYLE).put(100, "AcDbDictionaryWithDefault").handle(340, PLOT_STYLE);
        self.object("ACDBPLACEHOLDER", PLOT_STYLE, PLOT_STYLES).put(0, "ENDSEC");
    }

    /// The whole file, of a sheet of this size.
    pub fn finish(mut self, size: Vec2, layers: &[DxfLayer]) -> Vec<u8> {
        const MILLIMETRES: u8 = 4;
        let entities = std::mem::take(&mut self.text);
        self.tables(size, layers);
        self.put(0, "SECTION").put(2, "ENTITIES").text.push_str(&entities);
        self.put(0, "ENDSEC").dictionaries();
        let (body, seed) = (std::mem::take(&mut self.put(0, "EOF").text), self.new_handle());
        self.put(0, "SECTION").put(2, "HEADER").put(9, "$ACADVER").put(1, "AC1015");
        self.put(9, "$EXTMIN").point(10, Vec2::zero()).put(9, "$EXTMAX").point(10, size);
        self.put(9, "$INSUNITS").put(70, MILLIMETRES).put(9, "$MEASUREMENT").put(70, 1);
        self.put(9, "$HANDSEED").handle(5, seed).put(0, "ENDSEC");
        self.put(0, "SECTION").put(2, "CLASSES").put(0, "ENDSEC");
        (self.text + &body).into_bytes()
    }
}

fn style_name(at: usize) -> String {
    if at == 0 { "Standard".into() } else { format!("SHEET{at}") }
}

impl Drawing {
    pub fn dxf(&self) -> Vec<u8> {
        let mut file = Groups::new();
        self.marks.iter().for_each(|(layer, mark)| _ = file.mark(layer.name(), mark));
        self.dimensions.iter().for_each(|dimension| file.dimension(dimension));
        let described = |layer: Layer| DxfLayer {
            name: layer.name(),
            color: layer.color(),
            pattern: if layer.dashes().is_empty() { BASE.pattern } else { layer.name() },
            dashes: layer.dashes(),
            width: layer.width(),
        };
        file.finish(self.size(), &Layer::ALL.map(described))
    }
}
