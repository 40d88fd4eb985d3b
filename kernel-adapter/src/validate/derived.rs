//! Shapes that are made of others with no change to their form, and so take over their verdicts.

use super::{examine, faults};
use crate::numeric::error::{Error, ErrorKind, Result};

use crate::numeric::*;
use crate::topology::{Edge, Face, Label, Mover, Part, Shape, Shell, Source, Verdict};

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
        Ok(Self::new(shapes.iter().flat_map(Self::parts).cloned().collect(), verdict))
    }

    fn is_known_valid(&self) -> bool {
        self.verdict().findings.get().is_some_and(Vec::is_empty)
    }

    /// Each of its solids, as a shape of its own.
    pub fn solids(&self) -> Vec<Self> {
        let solids = self.parts().iter().enumerate().filter(|(_, part)| matches!(part, Part::Solid(_)));
        solids.map(|(at, _)| self.with_parts(at..at + 1)).collect()
    }

    /// Some of its parts, as a shape of their own.
    #[doc(hidden)]
    pub fn with_parts(&self, parts: std::ops::Range<usize>) -> Self {
        let mut verdict = Verdict { apart: self.is_apart(), ..Verdict::default() };
        if self.is_known_valid() {
            verdict.findings = Vec::new().into();
        }
        Self::new(self.parts().get(parts).unwrap_or_default().to_vec(), verdict)
    }

    /// A moved, turned, mirrored or scaled copy. Every face, edge and vertex keeps its index.
    pub fn transformed(&self, by: &Transform) -> Result<Self> {
        let bounding_box = self.bounding_box();
        crate::numeric::arguments::fits(Bounds::of(bounding_box.corners().map(|corner| by.point(corner))))?;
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

    /// The same shape with each face replaced by one that is the same point set.
    fn restated(&self, face: impl Fn(&Face) -> Face) -> Self {
        let shell = |shell: &Shell| shell.iter().map(&face).collect();
        let part = |part: &Part| match part {
            Part::Solid(shells) => Part::Solid(shells.iter().map(shell).collect()),
            Part::Shell(each) => Part::Shell(shell(each)),
            Part::Face(each) => Part::Face(face(each)),
            other => other.clone(),
        };
        Self::new(self.parts().iter().map(part).collect(), self.verdict_of_copy(&Transform::identity()))
    }

    /// The same shape, with new labels on each face. `labels` is given its index.
    #[doc(hidden)]
    pub fn relabelled<I: IntoIterator<Item = Label>>(&self, labels: impl Fn(usize, &Face) -> I) -> Self {
        self.restated(|face| face.labelled(labels(self.index().face_numbers[&face.id()], face)))
    }
}
