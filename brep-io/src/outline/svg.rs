//! SVG: the shapes of a tree of elements, each under the transforms of those round it.

use super::{Affine, DEEPEST, MOST_ITEMS, Outline, Sketch};
use crate::{ReadError, Result};
use kernel_adapter::Wire;
use kernel_adapter::numeric::*;
use quick_xml::events::Event;
use std::collections::HashMap;
use svgtypes::{Length, LengthUnit, PathParser, PathSegment, ViewBox};

/// A pixel, in mm.
const PIXEL: f64 = 25.4 / 96.0;

struct Element {
    name: String,
    /// With the declarations of its `style`, and without prefixes.
    attributes: HashMap<String, String>,
    children: Vec<usize>,
    line: usize,
}

/// The root comes first.
fn elements(text: &str) -> Result<Vec<Element>> {
    let (mut reader, mut all, mut open) =
        (quick_xml::Reader::from_str(text), Vec::<Element>::new(), Vec::<usize>::new());
    let (mut read, mut line) = (0, 1);
    loop {
        let event = reader.read_event();
        let now = (reader.buffer_position() as usize).clamp(read, text.len());
        (line, read) = (line + text.as_bytes()[read..now].iter().filter(|&&byte| byte == b'\n').count(), now);
        match &event.map_err(|error| ReadError::new(line, error.to_string()))? {
            _ if all.len() > MOST_ITEMS || open.len() > DEEPEST => {
                return Err(ReadError::new(
                    line,
                    format!("it has more than {MOST_ITEMS} elements, or they nest more than {DEEPEST} deep"),
                ));
            }
            event @ (Event::Start(start) | Event::Empty(start)) => {
                let mut attributes = HashMap::<String, String>::new();
                for attribute in start.attributes() {
                    let attribute = attribute.map_err(|error| ReadError::new(line, error.to_string()))?;
                    let value = attribute
                        .normalized_value(quick_xml::XmlVersion::Implicit1_0)
                        .unwrap_or(attribute.value.clone());
                    attributes.insert(attribute.key.local_name().as_ref().into(), value.trim().into());
                }
                let style = attributes.remove("style").unwrap_or_default();
                attributes.extend(
                    style
                        .split(';')
                        .filter_map(|each| each.split_once(':'))
                        .map(|(name, value)| (name.trim().into(), value.trim().into())),
                );
                let number = all.len();
                open.last().into_iter().for_each(|&parent| all[parent].children.push(number));
                open.extend(matches!(event, Event::Start(_)).then_some(number));
                all.push(Element { name: start.local_name().as_ref().into(), attributes, children: Vec::new(), line });
            }
            Event::End(_) => _ = open.pop(),
            Event::Eof if !open.is_empty() => return Err(ReadError::new(line, "the file is cut short")),
            Event::Eof => return Ok(all),
            _ => {}
        }
    }
}

impl Element {
    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    fn parsed<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>> {
        let wrong = |_| ReadError::new(self.line, format!("the {name} of a {} cannot be read", self.name));
        self.get(name).filter(|text| !["", "auto", "none"].contains(text)).map(str::parse).transpose().map_err(wrong)
    }

    /// In pixels, unless it is a share of something that has no size.
    fn length(&self, name: &str, whole: Option<f64>) -> Result<Option<f64>> {
        let Some(Length { number, unit }) = self.parsed(name)? else { return Ok(None) };
        Ok(match unit {
            LengthUnit::None | LengthUnit::Px => Some(number),
            LengthUnit::Mm => Some(number / PIXEL),
            LengthUnit::Cm => Some(number * 10.0 / PIXEL),
            LengthUnit::In => Some(number * 96.0),
            LengthUnit::Pt => Some(number * 96.0 / 72.0),
            LengthUnit::Pc => Some(number * 16.0),
            LengthUnit::Percent => whole.map(|whole| number * whole / 100.0),
            LengthUnit::Em | LengthUnit::Ex => {
                return Err(ReadError::new(self.line, format!("the {name} depends on the size of a font")));
            }
        })
    }

    /// The map from its `viewBox` to a viewport of a size, in which that is centred.
    fn view(&self, size: [Option<f64>; 2]) -> Result<Affine> {
        let Some(ViewBox { x, y, w, h }) = self.parsed("viewBox")? else { return Ok(Affine::scaling(1.0, 1.0)) };
        let (own, fit) = (Vec2::new(w, h), self.parsed::<String>("preserveAspectRatio")?.unwrap_or_default());
        let scales = [0, 1].map(|axis| size[axis].map(|size| size / own[axis]));
        let even =
            scales.into_iter().flatten().reduce(if fit.contains("slice") { f64::max } else { f64::min }).unwrap_or(1.0);
        let scales =
            scales.map(|scale| scale.filter(|_| self.get("preserveAspectRatio") == Some("none")).unwrap_or(even));
        let share = |axis: usize| {
            [["xMin", "xMax"], ["YMin", "YMax"]][axis]
                .iter()
                .position(|word| fit.contains(word))
                .map_or(0.5, |end| end as f64)
        };
        let shift = [0, 1].map(|axis| {
            size[axis].map_or(0.0, |size| (size - own[axis] * scales[axis]) * share(axis)) - [x, y][axis] * scales[axis]
        });
        Ok(Affine::new(scales, 0.0, shift.into()))
    }
}

/// What an element takes from those round it.
#[derive(Clone, Copy)]
struct Inherited {
    by: Affine,
    is_wanted: bool,
    is_visible: bool,
    /// A path that is filled and not stroked shows as closed, whether or not it is. A class may set either.
    is_filled: bool,
    is_stroked: bool,
    depth: usize,
}

struct Reader<'a> {
    elements: &'a [Element],
    ids: HashMap<&'a str, usize>,
    wanted: Option<&'a str>,
    /// What percentages are of.
    size: [Option<f64>; 2],
    sketch: Sketch,
}

impl Reader<'_> {
    /// An arc as SVG gives it: by its ends, its radii, their tilt, and whether it is the longer and goes to rising angles.
    fn arc(
        &mut self,
        [from, to]: [Vec2; 2],
        radii: [f64; 2],
        tilt: f64,
        [is_long, rises]: [bool; 2],
        by: &Affine,
    ) -> Result<()> {
        if radii.contains(&0.0) || from == to {
            return self.sketch.line([from, to], by);
        }
        // Where the ellipse is the unit circle and the chord's middle the origin, the arc goes from `half` to `-half`.
        let half = Affine::scaling(1.0 / radii[0], 1.0 / radii[1])
            .after(Affine::new([1.0; 2], -tilt, Vec2::zero()))
            .point((from - to) / 2.0);
        let grown = half.magnitude().max(1.0);
        let (half, radii) = (half / grown, radii.map(|radius| radius * grown));
        let center = Vec2::new(half.y, -half.x)
            * (Some(1.0 / half.magnitude2() - 1.0).filter(|&spare| spare > tolerance::ROUNDING).unwrap_or(0.0).sqrt()
                * sign(is_long != rises));
        let [start, end] = [half, -half].map(|point| (point.y - center.y).atan2(point.x - center.x));
        let sweep = ((end - start) * sign(rises)).rem_euclid(TAU) * sign(rises);
        self.sketch.arc(
            start,
            sweep,
            &by.after(Affine::new(radii, tilt, (from + to) / 2.0)).after(Affine::shift(center)),
        )
    }

    fn bezier(&mut self, points: &[Vec2], by: &Affine) -> Result<()> {
        let points = Vec::from_iter(points.iter().map(|&point| by.point(point).extend(0.0)));
        if Bounds::of(points.iter().copied()).diagonal() > super::GAP {
            let curve = Wire::bezier(&points).map_err(|error| self.sketch.error(error.to_string()))?;
            self.sketch.curves.push(curve);
        }
        self.sketch.enter(0)
    }

    fn path(&mut self, data: &str, closes: bool, by: &Affine) -> Result<()> {
        use PathSegment::*;
        // The last control points of a cubic and a quadratic, if that is what came before.
        let (mut start, mut at, mut controls) = (Vec2::zero(), Vec2::zero(), [None::<Vec2>; 2]);
        for segment in PathParser::from(data) {
            let segment = segment.map_err(|error| self.sketch.error(format!("a path cannot be read: {error}")))?;
            let point = |x: f64, y: f64| Vec2::new(x, y) + if segment.is_abs() { Vec2::zero() } else { at };
            let mirrored =
                std::mem::take(&mut controls).map(|control| control.map_or(at, |control| at * 2.0 - control));
            let points = match segment {
                MoveTo { x, y, .. } => {
                    self.sketch.line([at, if closes { start } else { at }], by)?;
                    start = point(x, y);
                    vec![start]
                }
                ClosePath { .. } => vec![at, start],
                LineTo { x, y, .. } => vec![at, point(x, y)],
                HorizontalLineTo { x, .. } => vec![at, Vec2::new(point(x, 0.0).x, at.y)],
                VerticalLineTo { y, .. } => vec![at, Vec2::new(at.x, point(0.0, y).y)],
                CurveTo { x1, y1, x2, y2, x, y, .. } => vec![at, point(x1, y1), point(x2, y2), point(x, y)],
                SmoothCurveTo { x2, y2, x, y, .. } => vec![at, mirrored[0], point(x2, y2), point(x, y)],
                Quadratic { x1, y1, x, y, .. } => vec![at, point(x1, y1), point(x, y)],
                SmoothQuadratic { x, y, .. } => vec![at, mirrored[1], point(x, y)],
                EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                    self.arc(
                        [at, point(x, y)],
                        [rx.abs(), ry.abs()],
                        x_axis_rotation.to_radians(),
                        [large_arc, sweep],
                        by,
                    )?;
                    vec![point(x, y)]
                }
            };
            match points[..] {
                [from, to] => self.sketch.line([from, to], by)?,
                [_, .., control, _] => {
                    controls[4 - points.len()] = Some(control);
                    self.bezier(&points, by)?;
                }
                _ => {}
            }
            at = points[points.len() - 1];
        }
        self.sketch.line([at, if closes { start } else { at }], by)
    }

    fn shape(&mut self, element: &Element, own: &Inherited) -> Result<()> {
        let (size, by, closes) = (self.size, &own.by, own.is_filled && !own.is_stroked);
        let pair = |names: [&str; 2]| {
            Ok::<_, ReadError>([element.length(names[0], size[0])?, element.length(names[1], size[1])?])
        };
        let point = |names: [&str; 2]| pair(names).map(|pair| Vec2::from(pair.map(Option::unwrap_or_default)));
        let radii = pair(["rx", "ry"]).map(|[x, y]| [x.or(y), y.or(x)].map(Option::unwrap_or_default))?;
        match element.name.as_str() {
            "path" => self.path(element.get("d").unwrap_or_default(), closes, by),
            "polygon" | "polyline" => match element.get("points").filter(|points| !points.is_empty()) {
                Some(points) => self.path(&format!("M{points}"), closes || element.name == "polygon", by),
                None => Ok(()),
            },
            "line" => self.sketch.line([point(["x1", "y1"])?, point(["x2", "y2"])?], by),
            "circle" => {
                self.sketch.arc(0.0, TAU, &by.after(Affine::new([point(["r", "r"])?.x; 2], 0.0, point(["cx", "cy"])?)))
            }
            "ellipse" => self.sketch.arc(0.0, TAU, &by.after(Affine::new(radii, 0.0, point(["cx", "cy"])?))),
            // A page's background is as large as the page.
            "rect" if element.get("width") == Some("100%") && element.get("height") == Some("100%") => Ok(()),
            "rect" => {
                let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (point(["x", "y"])?, point(["width", "height"])?);
                let [rx, ry] = if radii.contains(&0.0) {
                    [0.0; 2]
                } else {
                    [radii[0].min(width / 2.0), radii[1].min(height / 2.0)]
                };
                let (wide, high, corner) =
                    (width - 2.0 * rx, height - 2.0 * ry, |dx: f64, dy: f64| format!("a{rx} {ry} 0 0 1 {dx} {dy}"));
                let sides = format!(
                    "h{wide}{}v{high}{}h{}{}v{}{}",
                    corner(rx, ry),
                    corner(-rx, ry),
                    -wide,
                    corner(-rx, -ry),
                    -high,
                    corner(rx, -ry)
                );
                if width > 0.0 && height > 0.0 {
                    self.path(&format!("M{} {y}{sides}", x + rx), false, by)
                } else {
                    Ok(())
                }
            }
            name @ ("text" | "image") => {
                self.sketch
                    .warnings
                    .insert(format!("Elements of the kind {name} were left out: convert them to paths."));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `user` is the `use` that refers to it.
    fn element(&mut self, element: &Element, user: Option<&Element>, mut own: Inherited) -> Result<()> {
        (self.sketch.line, own.depth) = (element.line, own.depth + 1);
        self.sketch.enter(own.depth)?;
        let mut names = ["label", "id"].into_iter().filter_map(|name| element.get(name));
        self.sketch.layers.extend(names.clone().next().filter(|_| element.name == "g").map(String::from));
        let is_named = self.wanted.is_some_and(|wanted| names.any(|name| name.to_lowercase() == wanted.to_lowercase()));
        // A dashed line marks something, such as a bend, and is no part of an outline.
        let is_marking =
            element.name == "line" && element.get("stroke-dasharray").is_some_and(|dashes| dashes != "none");
        if (element.get("display") == Some("none") || (is_marking && self.wanted.is_none())) && !is_named {
            return Ok(());
        }
        let is_on = |name: &str, inherited: bool| {
            element.get(name).map_or(inherited, |value| !["none", "hidden", "collapse"].contains(&value))
        };
        (own.is_wanted, own.is_visible) = (own.is_wanted || is_named, is_on("visibility", own.is_visible));
        (own.is_filled, own.is_stroked) =
            (is_on("fill", own.is_filled), is_on("stroke", own.is_stroked || element.get("class").is_some()));
        if let Some(svgtypes::Transform { a, b, c, d, e, f }) = element.parsed("transform")? {
            own.by = own.by.after(Affine([Vec2::new(a, b), Vec2::new(c, d), Vec2::new(e, f)]));
        }
        let (name, size) = (element.name.as_str(), self.size);
        if name == "use" || (name == "svg" && own.depth > 1) {
            let place = [element.length("x", size[0])?, element.length("y", size[1])?];
            own.by = own.by.after(Affine::shift(place.map(Option::unwrap_or_default).into()));
        }
        if (name == "svg" && own.depth > 1) || (name == "symbol" && user.is_some()) {
            let length = |name: &str, whole: Option<f64>| {
                Ok::<_, ReadError>(
                    user.unwrap_or(element).length(name, whole)?.or(element.length(name, whole)?).or(whole),
                )
            };
            own.by = own.by.after(element.view([length("width", size[0])?, length("height", size[1])?])?);
        }
        let elements = self.elements;
        match name {
            "symbol" if user.is_none() => Ok(()),
            "svg" | "g" | "a" | "switch" | "symbol" => {
                element.children.iter().try_for_each(|&child| self.element(&elements[child], None, own))
            }
            "use" => match element.get("href").and_then(|link| self.ids.get(link.strip_prefix('#')?)) {
                Some(&used) => self.element(&elements[used], Some(element), own),
                None => Err(self.sketch.error("a use refers to nothing that is in the file")),
            },
            _ if own.is_wanted && own.is_visible => self.shape(element, &own),
            _ => Ok(()),
        }
    }
}

/// The outlines of an SVG file: all that are shown, or those in the element that has an id or a label.
///
/// They are as they look, with the origin at the page's lower left corner. A length with no unit is in pixels, 96 to the inch.
/// The widths of strokes, clipping and style sheets are ignored.
pub fn read_svg(bytes: &[u8], layer: Option<&str>) -> Result<Outline> {
    let elements = elements(&encoding_rs::UTF_8.decode(&crate::bytes::unpacked(bytes)?).0)?;
    let root =
        elements.first().filter(|root| root.name == "svg").ok_or_else(|| ReadError::new(0, "it is not an SVG file"))?;
    let (page, own) = ([root.length("width", None)?, root.length("height", None)?], root.parsed::<ViewBox>("viewBox")?);
    let (view, mut sketch) = (root.view(page)?, Sketch::default());
    let height = page[1].or(own.map(|own| own.h * view.0[1].y)).unwrap_or(0.0);
    if root
        .parsed::<Length>("width")?
        .is_none_or(|width| [LengthUnit::None, LengthUnit::Px, LengthUnit::Percent].contains(&width.unit))
    {
        sketch
            .warnings
            .insert("The drawing gives its size in no real unit, and was taken to have 96 pixels to the inch.".into());
    }
    let ids = elements.iter().enumerate().rev().filter_map(|(at, element)| Some((element.get("id")?, at))).collect();
    let mut reader = Reader {
        elements: &elements,
        ids,
        wanted: layer,
        size: own.map_or(page, |own| [own.w, own.h].map(Some)),
        sketch,
    };
    let by = Affine::new([PIXEL, -PIXEL], 0.0, Vec2::new(0.0, height * PIXEL)).after(view);
    reader.element(
        root,
        None,
        Inherited { by, is_wanted: layer.is_none(), is_visible: true, is_filled: true, is_stroked: false, depth: 0 },
    )?;
    reader.sketch.outline(layer)
}
