//! The cutting line of a section, on a view that sees its plane edge on, with arrows the way that the section looks.

use super::board::{Board, Written};
use super::notes::named;
use super::scheme::range_of;
use super::spec::Spec;
use super::view::View;
use super::{Layer, PEN};
use crate::Error;
use crate::dimension::Pen;
use crate::figure::*;
use kernel_adapter::numeric::tolerance::PARALLEL;
use kernel_adapter::numeric::*;

pub struct CuttingLine<'a> {
    /// The position of the view that it is on.
    pub view: usize,
    letter: &'a str,
    /// At the sides of the view, before that is scaled.
    ends: [Vec2; 2],
    looking: Vec2,
}

impl<'a> CuttingLine<'a> {
    pub fn all(spec: &'a Spec, views: &[View]) -> Result<Vec<Self>, Error> {
        let mut all = Vec::new();
        for (i, given) in spec.sections.iter().flatten().enumerate() {
            let ((frame, cut), field) = (given.frames("sections")?, format!("sections[{i}].labelOnView"));
            let is_edge_on = |&at: &usize| views[at].frame.z.dot(cut.z).abs() < PARALLEL;
            let chosen = given.label_on_view.as_ref().map(|name| named(views, &field, name)).transpose()?;
            // The largest shows best what is cut.
            let area = |&at: &usize| ((views[at].extent.width(0) * views[at].extent.width(1)) as f32).to_bits();
            let sides = (0..views.len()).rev().filter(|&at| views[at].side.is_some());
            let Some(at) = chosen.filter(is_edge_on).or(sides.filter(is_edge_on).max_by_key(area)) else { continue };
            let (view, letter) = (&views[at], given.name.split('-').next().unwrap_or_default());
            let [looking, normal] =
                [-frame.z, cut.z].map(|own| way(Vec2::zero(), view.frame.local_vector(own).truncate()));
            let (origin, along) = (view.at(cut.origin), left(normal));
            let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)].map(|(u, v)| view.extent.at(u, v));
            let ends = range_of(corners.map(|corner| (corner - origin).dot(along))).map(|reach| origin + along * reach);
            all.push(Self { view: at, letter, ends, looking });
        }
        Ok(all)
    }

    /// Before the dimensions, which keep off it.
    pub fn draw_line(&self, board: &mut Board) {
        let ([from, to], along) = (self.ends.map(|end| end * board.scale), way(self.ends[0], self.ends[1]));
        board.draw([(Layer::Center, Mark::Line(vec![from - along * 2.0, to + along * 2.0]))]);
    }

    /// After them, as far out as there is room.
    pub fn draw_arrows(&self, board: &mut Board) {
        for (end, out) in [0, 1].map(|end| (self.ends[end] * board.scale, way(self.ends[1 - end], self.ends[end]))) {
            let arrow = |&(step, letter_at): &(u8, Vec2)| {
                let tip = end + out * (4.0 + 3.0 * f64::from(step));
                let shaft = Mark::Line(vec![tip - self.looking * 7.0, tip, tip - out * 3.0]);
                let marks = vec![
                    shaft,
                    PEN.head(tip, self.looking),
                    Pen(4.0).text(self.letter, tip + letter_at, Align::Middle),
                ];
                (f64::from(step), Written { marks, gauge: None })
            };
            let letters = [self.looking * -10.5, self.looking * -4.0 + out * 4.0];
            board.choose(Layer::Outline, (0..30).flat_map(|step| letters.map(|at| (step, at))), arrow);
        }
    }
}
