//! Shapes that are made of others with no change to their form, and so take over their verdicts.

use super::{examine, faults};
use crate::numeric::error::{Error, ErrorKind, Result};

use crate::numeric::*;
use crate::topology::{Edge, Face, Label, Lineage, Mover, Part, Relabel, Shape, Shell, Source, Verdict};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// No more changes of labels than this wait on one instance.
const MOST_RELABELS: usize = 16;

fn moved(finding: &Error, by: &Transform) -> Error {
    Error { place: finding.place.map(|place| by.point(place.into()).into()), ..finding.clone() }
}

impl Source {
    pub fn findings(&self, shape: &Shape) -> Vec<Error> {
        let of_member = |member: &Shape| {
            let number = |&(_, face): &(usize, usize)| (0, shape.index().face_numbers[&member.faces()[face].id()]);
            let renumbered = |found: &Error| Error { faces: found.faces.iter().map(number).collect(), ..found.clone() };
            Vec::from_iter(member.findings().iter().map(renumbered))
        };
        match self {
            Self::Itself => examine(shape),
            Self::Members(members) => members.iter().flat_map(of_member).collect(),
            Self::Copy(original, by) => original.findings().iter().map(|finding| moved(finding, by)).collect(),
        }
    }
}

impl Shape {
    /// The verdict of a copy that is moved by `by`.
    fn verdict_of_copy(&self, by: &Transform) -> Verdict {
        let (own, mut copy) = (self.verdict(), Verdict { apart: self.is_apart(), ..Verdict::default() });
        match (own.findings.get(), &own.source) {
            (Some(known), _) => copy.findings = Vec::from_iter(known.iter().map(|found| moved(found, by))).into(),
            (None, Source::Copy(original, before)) => {
                copy.source = Source::Copy(original.clone(), before.then(by).into())
            }
            (None, _) => copy.source = Source::Copy(self.clone(), Box::new(*by)),
        }
        own.overlap
            .get()
            .into_iter()
            .for_each(|known| copy.overlap = known.as_ref().map(|found| moved(found, by)).into());
        copy
    }

    /// The solids of several shapes as one shape, not fused. They may overlap: see [`Shape::overlap`].
    pub fn compound(shapes: &[Self]) -> Result<Self> {
        let mut verdict = Verdict::default();
        match shapes {
            [] => return Err(Error::new(ErrorKind::Empty, "a compound needs at least one shape")),
            [only] => return Ok(only.clone()),
            _ if shapes.iter().all(Self::is_known_valid) => verdict.findings = Vec::new().into(),
            _ => {
                // A compound that is built up one shape at a time must not nest as deep as it is long.
                let members = |shape: &Self| match &shape.verdict().source {
                    _ if shape.is_known_valid() => Vec::new(),
                    Source::Members(members) => members.clone(),
                    _ => vec![shape.clone()],
                };
                verdict.source = Source::Members(shapes.iter().flat_map(members).collect());
            }
        }
        Ok(Self::descended(Lineage::compound(shapes.iter().flat_map(Self::members).cloned().collect()), None, verdict))
    }

    /// The same shape as one thing, whatever it was made of: it is its own original, and its own one instance.
    pub fn as_one_part(&self) -> Self {
        match self.lineage() {
            Lineage::Own => self.clone(),
            _ => Self::new(self.parts().to_vec(), self.verdict_of_copy(&Transform::identity())),
        }
    }

    /// A compound of other instances, which together are the same points with the same indices as this shape moved by `by`.
    fn regrouped(&self, instances: Vec<Self>, by: &Transform) -> Self {
        Self::descended(Lineage::compound(instances), None, self.verdict_of_copy(by))
    }

    /// The same shape, in which what an edit has left alone of the instances of `before` is those instances again.
    #[doc(hidden)]
    pub fn keeping_instances_of(&self, before: &Self) -> Self {
        fn faces(parts: &[Part]) -> impl Iterator<Item = (crate::topology::FaceId, bool, &[Label])> {
            parts.iter().flat_map(Part::faces).map(|face| (face.id(), face.is_reversed(), face.labels()))
        }
        let first = |parts: &[Part]| faces(parts).next().map(|face| face.0);
        let known = FxHashMap::from_iter(before.instances().iter().map(|old| (first(old.parts()), old)));
        let (mut instances, mut at, mut is_any_kept) = (Vec::new(), 0, false);
        while at < self.parts().len() {
            let rest = &self.parts()[at..];
            let is_same =
                |old: &&&Self| rest.get(..old.parts().len()).is_some_and(|own| faces(own).eq(faces(old.parts())));
            let kept = first(&rest[..1]).and_then(|face| known.get(&Some(face))).filter(is_same);
            let instance = kept.map_or_else(|| self.with_parts(at..at + 1), |&old| old.clone());
            (at, is_any_kept) = (at + instance.parts().len(), is_any_kept || kept.is_some());
            instances.push(instance);
        }
        if is_any_kept && instances.len() > 1 {
            self.regrouped(instances, &Transform::identity())
        } else {
            self.clone()
        }
    }

    fn is_known_valid(&self) -> bool {
        self.verdict().findings.get().is_some_and(Vec::is_empty)
    }

    /// Each of its solids, as a shape of its own.
    pub fn solids(&self) -> Vec<Self> {
        let solids = self.original_parts().enumerate().filter(|(_, part)| matches!(part, Part::Solid(_)));
        solids.map(|(at, _)| self.with_parts(at..at + 1)).collect()
    }

    /// Some of its parts, as a shape of their own.
    #[doc(hidden)]
    pub fn with_parts(&self, parts: std::ops::Range<usize>) -> Self {
        let mut verdict = Verdict { apart: self.is_apart(), ..Verdict::default() };
        if self.is_known_valid() {
            verdict.findings = Vec::new().into();
        }
        match self.lineage() {
            Lineage::Compound { members, ends, .. } if !parts.is_empty() && parts.end <= ends[ends.len() - 1] => {
                let [first, last] = [parts.start, parts.end - 1].map(|part| ends.partition_point(|&end| end <= part));
                let within = |at: usize| {
                    let start = ends[at] - members[at].part_count();
                    members[at].with_parts(parts.start.max(start) - start..parts.end.min(ends[at]) - start)
                };
                if first == last {
                    return within(first);
                }
                Self::descended(Lineage::compound((first..=last).map(within).collect()), None, verdict)
            }
            _ if parts == (0..self.part_count()) => self.clone(),
            _ => Self::new(self.parts().get(parts).unwrap_or_default().to_vec(), verdict),
        }
    }

    /// An instance of its original that is moved on by a rigid motion, with these changes of that original's labels.
    fn instance(&self, by: &Transform, relabels: Vec<Arc<dyn Relabel>>) -> Self {
        let (original, placement) = self.original();
        let lineage =
            Lineage::Instance { original: original.as_one_part(), placement: placement.then(by).squared(), relabels };
        Self::descended(lineage, None, self.verdict_of_copy(by))
    }

    /// A moved, turned, mirrored or scaled copy. Every face, edge and vertex keeps its index.
    pub fn transformed(&self, by: &Transform) -> Result<Self> {
        let bounding_box = self.rough_box();
        crate::numeric::arguments::fits(Bounds::of(bounding_box.corners().map(|corner| by.point(corner))))?;
        match self.instances() {
            [only] if by.is_rigid() => return Ok(only.instance(by, only.relabels().to_vec())),
            [_] => {}
            all if by.is_rigid() => {
                return Ok(
                    self.regrouped(all.iter().map(|each| each.instance(by, each.relabels().to_vec())).collect(), by)
                );
            }
            all => {
                // The instances of one original become those of its one image.
                let (distinct, positions) = crate::topology::originals(all);
                let form = by.unshifted();
                let images = distinct.iter().map(|original| original.transformed(&form)).collect::<Result<Vec<_>>>()?;
                let image = |(each, at): (&Self, usize)| {
                    let placement = form.inverse().then(&each.original().1).then(by).unscaled();
                    images[at].instance(&placement, each.relabels().to_vec())
                };
                return Ok(self.regrouped(all.iter().zip(positions).map(image).collect(), by));
            }
        }
        let mut mover = Mover::new(by);
        let parts = self.parts().iter().map(|part| mover.part(part)).collect::<Option<_>>();
        let parts = parts.ok_or_else(|| Error::unresolved("a face could not be scaled", bounding_box.center()))?;
        let copy = Self::new(parts, self.verdict_of_copy(by));
        // A rigid motion keeps every distance that the gate looks at. Scaling may shrink a feature to nothing.
        if by.scale() < 1.0 && self.require_workable().is_ok() {
            let vanishes = |edge: &&Edge| !edge.is_degenerate() && edge.bounds().diagonal() < 2.0 * edge.reach();
            if let Some((edge, _)) = copy.edges().iter().zip(self.edges()).find(|(a, b)| vanishes(a) && !vanishes(b)) {
                return Err(Error::invalid("at that scale an edge is shorter than its tolerance", edge.center()));
            }
            faults(&copy).into_iter().next().map_or(Ok(()), Err)?;
        }
        Ok(copy)
    }

    /// Its parts, with each face replaced by one that is the same point set.
    fn restated(&self, face: impl Fn(&Face) -> Face) -> Vec<Part> {
        let shell = |shell: &Shell| shell.iter().map(&face).collect();
        let part = |part: &Part| match part {
            Part::Solid(shells) => Part::Solid(shells.iter().map(shell).collect()),
            Part::Shell(each) => Part::Shell(shell(each)),
            Part::Face(each) => Part::Face(face(each)),
            other => other.clone(),
        };
        self.parts().iter().map(part).collect()
    }

    /// The same shape, with new labels on each face. `labels` is given its index.
    #[doc(hidden)]
    pub fn relabelled<I: IntoIterator<Item = Label>>(&self, labels: impl Fn(usize, &Face) -> I) -> Self {
        self.relabelled_from(0, &|index, face| face.labelled(labels(index, face)))
    }

    fn relabelled_from(&self, first: usize, labelled: &dyn Fn(usize, &Face) -> Face) -> Self {
        if self.instances().len() > 1 {
            return self.with_each(|instance, before| instance.relabelled_from(first + before, labelled));
        }
        let parts = self.restated(|face| labelled(first + self.index().face_numbers[&face.id()], face));
        let verdict = self.verdict_of_copy(&Transform::identity());
        let Lineage::Instance { original, placement, .. } = self.lineage() else { return Self::new(parts, verdict) };
        let done = Self::new(parts, Verdict::default());
        let original = original.relabelled(|index, _| done.labels_of(index));
        let lineage = Lineage::Instance { original, placement: *placement, relabels: Vec::new() };
        Self::descended(lineage, Some(done.parts().to_vec()), verdict)
    }

    /// The same shape, with each instance replaced by one that differs only in its labels. `new` is told how many faces come
    /// before it.
    #[doc(hidden)]
    pub fn with_each(&self, mut new: impl FnMut(&Self, usize) -> Self) -> Self {
        let mut before = 0;
        let mut next = |instance: &Self| {
            let count = instance.count(crate::topology::Entity::Face);
            before += count;
            new(instance, before - count)
        };
        match self.instances() {
            [only] => next(only),
            all => self.regrouped(all.iter().map(next).collect(), &Transform::identity()),
        }
    }

    /// A shape that is one instance, with its labels changed. If its faces are not made yet, that waits until they are.
    #[doc(hidden)]
    pub fn relabelled_by(&self, relabel: Arc<dyn Relabel>) -> Self {
        let Lineage::Instance { original, placement, relabels } = self.lineage() else {
            return self.relabelled(|index, face| relabel.labels(index, face.labels()));
        };
        let (original, relabels) = match relabels.len() {
            ..MOST_RELABELS => (original.clone(), [&relabels[..], &[relabel]].concat()),
            _ => (original.relabelled(|index, _| self.labels_of(index)), vec![relabel]),
        };
        let lineage = Lineage::Instance { original, placement: *placement, relabels };
        Self::descended(lineage, None, self.verdict_of_copy(&Transform::identity()))
    }
}
