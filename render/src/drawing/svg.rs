//! A drawing as SVG, with a group for each layer.

use super::{Drawing, Layer};
use crate::figure::*;
use crate::font;
use kernel_adapter::numeric::*;

impl Drawing {
    fn element(&self, mark: &Mark) -> String {
        let (x, y) = (|point: Vec2| figures(point.x), |point: Vec2| figures(self.size().y - point.y));
        let list = |points: &[Vec2]| {
            points.iter().map(|&point| format!("{},{}", x(point), y(point))).collect::<Vec<_>>().join(" ")
        };
        match *mark {
            Mark::Line(ref points) => match points[..] {
                [from, to] => format!(r#"<line x1="{}" y1="{}" x2="{}" y2="{}"/>"#, x(from), y(from), x(to), y(to)),
                _ => format!(r#"<polyline points="{}"/>"#, list(points)),
            },
            Mark::Solid(ref points) => format!(r#"<polygon points="{}" fill="black" stroke="none"/>"#, list(points)),
            Mark::Arc { center, radius, angles } if angles[1] - angles[0] >= TAU => {
                format!(r#"<circle cx="{}" cy="{}" r="{}"/>"#, x(center), y(center), figures(radius))
            }
            Mark::Arc { center, radius, angles } => {
                // In quarters at most, which rounding cannot move far.
                let (mut stops, r) = (
                    steps(angles, 1 + ((angles[1] - angles[0]) / 1.6) as usize)
                        .map(|angle| list(&[center + polar(angle) * radius])),
                    figures(radius),
                );
                format!(
                    r#"<path d="M{}{}"/>"#,
                    stops.next().unwrap_or_default(),
                    stops.map(|stop| format!(" A{r},{r} 0 0 0 {stop}")).collect::<String>()
                )
            }
            Mark::Text(ref text) => {
                let (size, anchor, words) = (
                    figures(font::em(text.height)),
                    ["start", "middle", "end"][text.align as usize],
                    quick_xml::escape::escape(&text.words),
                );
                let place = format!("translate({}) rotate({})", list(&[text.at]), figures(-text.angle.to_degrees()));
                format!(
                    r#"<text transform="{place}" font-size="{size}" text-anchor="{anchor}" fill="black" stroke="none">{words}</text>"#
                )
            }
        }
    }

    pub fn svg(&self) -> Vec<u8> {
        let Vec2 { x: width, y: height } = self.size();
        let style = r#"fill="none" stroke="black" stroke-linecap="round" stroke-linejoin="round" font-family="DejaVu Sans, Verdana, sans-serif""#;
        let mut lines = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" {style}>"#
            ),
            format!(r#"<rect width="{width}" height="{height}" fill="white" stroke="none"/>"#),
        ];
        for layer in Layer::ALL {
            let dashes = layer
                .dashes()
                .iter()
                .map(f64::to_string)
                .reduce(|all, dash| format!("{all} {dash}"))
                .unwrap_or("none".into());
            lines.push(format!(
                r#"<g id="{}" stroke-width="{}" stroke-dasharray="{dashes}">"#,
                layer.name(),
                layer.width()
            ));
            lines.extend(self.on(layer).map(|mark| self.element(mark)).chain(["</g>".into()]));
        }
        (lines.join("\n") + "\n</svg>\n").into_bytes()
    }
}
