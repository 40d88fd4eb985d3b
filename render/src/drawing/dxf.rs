//! A drawing as DXF, release 12.

use super::{Drawing, Layer};
use crate::figure::*;
use kernel_adapter::math::*;
use std::fmt::Display;

#[derive(Default)]
struct Groups(String);

impl Groups {
    fn put(&mut self, code: u16, value: impl Display) -> &mut Self {
        self.0.push_str(&format!("{code:3}\n{value}\n"));
        self
    }

    fn number(&mut self, code: u16, value: f64) -> &mut Self {
        self.put(code, (value * 1e8).round() / 1e8 + 0.0)
    }

    fn point(&mut self, code: u16, point: Vec2) -> &mut Self {
        self.number(code, point.x).number(code + 10, point.y).put(code + 20, 0)
    }

    fn entity(&mut self, kind: &str, layer: Layer) -> &mut Self {
        self.put(0, kind).put(8, layer.name())
    }

    fn mark(&mut self, layer: Layer, mark: &Mark) -> &mut Self {
        match mark {
            Mark::Line(points) if points.len() == 2 => {
                self.entity("LINE", layer).point(10, points[0]).point(11, points[1])
            }
            Mark::Line(points) if ![Layer::Visible, Layer::Hidden].contains(&layer) => {
                points.windows(2).fold(self, |file, pair| file.mark(layer, &Mark::Line(pair.into())))
            }
            Mark::Line(points) => {
                // The flag lets dashes run on across the corners.
                self.entity("POLYLINE", layer).put(66, 1).point(10, Vec2::zero()).put(70, 128);
                points
                    .iter()
                    .fold(self, |file, point| file.entity("VERTEX", layer).point(10, *point))
                    .entity("SEQEND", layer)
            }
            Mark::Arc { center, radius, angles } if angles[1] - angles[0] >= TAU => {
                self.entity("CIRCLE", layer).point(10, *center).number(40, *radius)
            }
            Mark::Arc { center, radius, angles } => {
                let [from, to] = angles.map(|angle| angle.to_degrees().rem_euclid(360.0));
                self.entity("ARC", layer).point(10, *center).number(40, *radius).number(50, from).number(51, to)
            }
            // Its corners go in a zigzag.
            Mark::Solid(points) => self
                .entity("SOLID", layer)
                .point(10, points[0])
                .point(11, points[1])
                .point(12, points[points.len() - 1])
                .point(13, points[2]),
            Mark::Text(text) => {
                self.entity("TEXT", layer).point(10, text.start()).number(40, text.height).put(1, escaped(&text.words));
                self.number(50, text.angle.to_degrees()).put(72, text.align as u8).point(11, text.at)
            }
        }
    }
}

/// In ASCII, and with nothing that a reader would take for a code. A string has at most 255 characters.
fn escaped(words: &str) -> String {
    let mut text = String::new();
    for (at, each) in words.char_indices() {
        let code = match each {
            '⌀' => "%%c".into(),
            '°' => "%%d".into(),
            '%' if words[at + 1..].starts_with(['%', '⌀', '°']) || text.ends_with('%') => "%%%".into(),
            '^' => "^ ".into(),
            ' '..='~' if each != '\\' => each.into(),
            _ => each.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\U+{unit:04X}")).collect::<String>(),
        };
        if text.len() + code.len() > 255 {
            break;
        }
        text.push_str(&code);
    }
    text
}

impl Drawing {
    pub fn dxf(&self) -> Vec<u8> {
        let mut file = Groups::default();
        file.put(0, "SECTION").put(2, "HEADER").put(9, "$ACADVER").put(1, "AC1009");
        file.put(9, "$EXTMIN").point(10, Vec2::zero()).put(9, "$EXTMAX").point(10, self.size).put(0, "ENDSEC");
        let pattern = |layer: Layer| if layer.dashes().is_empty() { "CONTINUOUS" } else { layer.name() };
        file.put(0, "SECTION").put(2, "TABLES").put(0, "TABLE").put(2, "LTYPE").put(70, 3);
        for layer in [Layer::Visible, Layer::Hidden, Layer::Center] {
            file.put(0, "LTYPE")
                .put(2, pattern(layer))
                .put(70, 0)
                .put(3, pattern(layer))
                .put(72, 65)
                .put(73, layer.dashes().len());
            file.number(40, layer.dashes().iter().sum());
            layer.dashes().iter().enumerate().for_each(|(i, dash)| _ = file.number(49, dash * sign(i % 2 == 0)));
        }
        file.put(0, "ENDTAB").put(0, "TABLE").put(2, "LAYER").put(70, Layer::ALL.len());
        for (layer, color) in Layer::ALL.into_iter().zip([8, 1, 8, 7, 7, 5, 7, 7, 7]) {
            file.put(0, "LAYER").put(2, layer.name()).put(70, 0).put(62, color).put(6, pattern(layer));
        }
        file.put(0, "ENDTAB").put(0, "TABLE").put(2, "STYLE").put(70, 1).put(0, "STYLE").put(2, "STANDARD").put(70, 0);
        file.put(40, 0)
            .put(41, 1)
            .put(50, 0)
            .put(71, 0)
            .put(42, 3)
            .put(3, "arial.ttf")
            .put(4, "")
            .put(0, "ENDTAB")
            .put(0, "ENDSEC");
        file.put(0, "SECTION").put(2, "ENTITIES");
        self.marks.iter().fold(&mut file, |file, (layer, mark)| file.mark(*layer, mark)).put(0, "ENDSEC").put(0, "EOF");
        file.0.into_bytes()
    }
}
