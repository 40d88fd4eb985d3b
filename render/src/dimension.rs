//! Dimensions and leaders, as marks.

use crate::figure::*;
use crate::font;
use kernel_adapter::numeric::tolerance::PARALLEL;
use kernel_adapter::numeric::*;

/// Draws at one height of text, to which arrows and gaps are in proportion.
#[derive(Clone, Copy)]
pub struct Pen(pub f64);

impl Pen {
    pub fn text(self, words: &str, at: Vec2, align: Align) -> Mark {
        Mark::Text(Text::new(words, at, align, self.0, 0.0))
    }

    /// An arrow's head that points along `direction`.
    pub fn head(self, tip: Vec2, direction: Vec2) -> Mark {
        let (base, side) = (tip - direction * self.0, left(direction) * (0.17 * self.0));
        Mark::Solid(vec![tip, base + side, base - side])
    }

    /// Text beside a line, that is read from below or from the right.
    fn along(self, words: &str, at: Vec2, direction: Vec2) -> Mark {
        let direction = direction * sign(direction.x + PARALLEL * direction.y > 0.0);
        Mark::Text(Text::new(words, at + left(direction) * (0.9 * self.0), Align::Middle, self.0, heading(direction)))
    }

    /// The distance between two points, on a line that is `offset` to the left of them.
    pub fn linear(self, [from, to]: [Vec2; 2], offset: f64, words: &str) -> Vec<Mark> {
        let tips = [from, to].map(|end| end + left(way(from, to)) * offset);
        self.spanning([from, to], tips, words, self.text_places(from.distance(to), words)[0])
    }

    /// How far along a dimension's line its text may be, the best place first.
    pub fn text_places(self, length: f64, words: &str) -> Vec<f64> {
        let needed = font::width(words, self.0) + 0.6 * self.0;
        let inside = [(0.5, 1.0), (0.74, 2.2), (0.26, 2.2)].into_iter().filter(|place| length > place.1 * needed);
        let beyond = 1.2 * self.0 + needed / 2.0;
        inside.map(|place| place.0 * length).chain([length + beyond, -beyond]).collect()
    }

    /// A dimension between two tips, with an extension line from a foot to each, and its text so far along it.
    pub fn spanning(self, feet: [Vec2; 2], [a, b]: [Vec2; 2], words: &str, text_at: f64) -> Vec<Mark> {
        let (direction, room, half) = (way(a, b), a.distance(b), font::width(words, self.0) / 2.0 + 0.3 * self.0);
        // Arrows that do not fit between the tips go outside them.
        let arrows_fit = room > 2.6 * self.0;
        let tail = if arrows_fit { 0.0 } else { 1.8 * self.0 };
        let line = [(text_at - half).min(-tail), (text_at + half).max(room + tail)].map(|end| a + direction * end);
        let heads = [self.head(a, -direction * sign(arrows_fit)), self.head(b, direction * sign(arrows_fit))];
        let extension = |(foot, tip): (Vec2, Vec2)| {
            Mark::Line(vec![foot + way(foot, tip) * (0.4 * self.0), tip + way(foot, tip) * (0.6 * self.0)])
        };
        let extensions = feet.into_iter().zip([a, b]).filter(|(foot, tip)| foot.distance(*tip) > 0.4 * self.0);
        let text = self.along(words, a + direction * text_at, direction);
        extensions.map(extension).chain(heads).chain([Mark::Line(line.into()), text]).collect()
    }

    /// An arrow from `elbow` to `tip`, and lines of text that start beside the elbow.
    pub fn leader(self, tip: Vec2, elbow: Vec2, lines: &[String]) -> Vec<Mark> {
        let (side, align) = if elbow.x >= tip.x { (1.0, Align::Left) } else { (-1.0, Align::Right) };
        let line =
            |(i, words): (usize, &String)| self.text(words, elbow + xy(1.4 * side, -1.6 * i as f64) * self.0, align);
        let arrow = [Mark::Line(vec![tip, elbow, elbow + xy(side * self.0, 0.0)]), self.head(tip, way(elbow, tip))];
        arrow.into_iter().chain(lines.iter().enumerate().map(line)).collect()
    }

    /// The radius to a point of a circle, or the diameter through it.
    pub fn radial(self, center: Vec2, rim: Vec2, across: bool, lines: &[String]) -> Vec<Mark> {
        let (out, start) = (way(center, rim), if across { center * 2.0 - rim } else { center });
        let inner = [Mark::Line(vec![start, rim])]
            .into_iter()
            .chain(across.then(|| self.head(start, out * sign(rim.distance(start) < 2.0 * self.0))));
        inner.chain(self.leader(rim, rim + out * (3.0 * self.0), lines)).collect()
    }

    /// The smaller angle between two arms.
    pub fn angular(self, apex: Vec2, arms: [Vec2; 2], radius: f64, words: &str) -> Vec<Mark> {
        let [a, b] = arms.map(|arm| way(apex, arm));
        let ways = if a.perp_dot(b) < 0.0 { [b, a] } else { [a, b] };
        let angles = [heading(ways[0]), heading(ways[0]) + ways[0].perp_dot(ways[1]).abs().atan2(ways[0].dot(ways[1]))];
        let middle = polar(lerp(angles, 0.5));
        let clear = radius + self.0 + middle.x.abs() * font::width(words, self.0) / 2.0;
        vec![
            Mark::Line(vec![apex + ways[0] * (radius + 0.6 * self.0), apex, apex + ways[1] * (radius + 0.6 * self.0)]),
            Mark::Arc { center: apex, radius, angles },
            self.head(apex + ways[0] * radius, -left(ways[0])),
            self.head(apex + ways[1] * radius, left(ways[1])),
            self.text(words, apex + middle * clear, Align::Middle),
        ]
    }
}
