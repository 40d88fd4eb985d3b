//! Threads by the convention of ISO 6410: the crests are the plain rod or bore, and thin lines are at the roots.

use super::hidden::Model;
use super::looks::{GAP, Look};
use super::scheme::size::*;
use super::{Layer, Marks, Threaded};
use crate::figure::*;
use kernel_adapter::numeric::*;

/// A root line is tried for whether it is seen in this many stretches.
const STRETCHES: usize = 12;

/// What a view has of a thread: from the end three quarters of a circle, and from the side its roots and where it stops.
pub fn marks(thread: &Threaded, model: &Model, frame: &Frame, look: &Look, with_hidden: bool) -> Marks {
    let (ends, [crest, root], axis) = (thread.span.ends(), thread.span.radii(), thread.crest().axis);
    let (flat, is_cut_away) = (
        |point: Vec3| frame.local(point).truncate(),
        |point: Vec3| look.cut.is_some_and(|cut| cut.local(point).z > SHOWN),
    );
    let sees = |point: Vec3| model.sees(point, frame.z, GAP, frame.z);
    let mut marks = Marks::new();
    let mut add = |is_seen: bool, layer: Layer, mark: Mark| {
        marks.extend((is_seen || with_hidden).then_some((if is_seen { layer } else { Layer::Hidden }, mark)))
    };
    if is_parallel(axis, frame.z) {
        let [far, near] = if axis.dot(frame.z) > 0.0 { ends } else { [ends[1], ends[0]] };
        // A chamfer may stand before it, which is no longer than the thread is deep or so.
        let before = look
            .cut
            .filter(|_| is_cut_away(near))
            .map_or(near + frame.z * (2.0 * (crest - root).abs()), |cut| near - frame.z * cut.local(near).z);
        if !is_cut_away(far) && sees(before + frame.x * root) {
            add(true, Layer::Outline, Mark::Arc { center: flat(near), radius: root, angles: [0.55 * PI, 2.05 * PI] });
        }
    } else if is_square(axis, frame.z) && !is_cut_away(ends[0]) {
        let side = axis.cross(frame.z);
        let is_halved = look.cut.is_some_and(|cut| cut.local(ends[0]).z > -SHOWN);
        let front = frame.z * if is_halved { 0.0 } else { (crest * crest - root * root).max(0.0).sqrt() };
        let at = |share: f64, aside: f64| ends[0] + (ends[1] - ends[0]) * share + side * aside;
        for aside in [-root, root] {
            let stretches = (0..STRETCHES).map(|step| [step, step + 1].map(|end| end as f64 / STRETCHES as f64));
            let stretches =
                Vec::from_iter(stretches.map(|shares| (shares, sees(at(lerp(shares, 0.5), aside) + front))));
            for run in stretches.chunk_by(|a, b| a.1 == b.1) {
                let line = [run[0].0[0], run[run.len() - 1].0[1]].map(|share| flat(at(share, aside)));
                add(run[0].1, Layer::Outline, Mark::Line(line.into()));
            }
        }
        for share in [0.0, 1.0].into_iter().zip(thread.span.runs_out()).filter(|end| !end.1).map(|end| end.0) {
            let line = [-1.0, 1.0].map(|side| flat(at(share, side * crest.max(root))));
            add(sees(at(share, root) + front), Layer::Visible, Mark::Line(line.into()));
        }
    }
    marks
}
