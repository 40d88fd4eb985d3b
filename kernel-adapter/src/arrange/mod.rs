//! Any faces cut by each other, and the cells between them.
//!
//! An arrangement never assumes what the result's topology will be. It cuts everything by everything, says what lies on
//! both sides of each piece, and leaves the choice to its caller.
//!
//! ```text
//!      ┌───────────┐             The numbers are the winding number of one operand, which crosses itself. The
//!      │     1     │             boundary of "more than 0" is its outline. A boolean has an operand for each
//!      │     ┌─────┼─────┐       solid, and chooses by which of them wind round a cell.
//!      │     │  2  │     │
//!      └─────┼─────┘  1  │
//!        0   └───────────┘
//! ```
//!
//! 1. `survey` finds which faces of one operand meet, beyond what they are declared to share. The gate stops here: a
//!    valid solid has nothing to split.
//! 2. `overlay` loads the faces that may be cut into one graph. The rest are never looked at.
//! 3. `contacts` finds the vertices where edges meet faces and other edges, each decided once for every face.
//! 4. `imprint` runs curves between those vertices, cuts every edge at them, and merges edges that coincide.
//! 5. `split` cuts each face into regions. `classify` gives their sides winding numbers, and `cells` joins the sides
//!    that face one another, which is all that an open sheet can tell.
//! 6. `sew` and `result` keep the regions with the chosen cells on one side only, merge those on one surface, and close
//!    the shells.
//!
//! A face must not fold or pass through itself: its maker splits it there first.

mod cells;
mod classify;
mod coincide;
mod contacts;
mod imprint;
mod overlay;
mod result;
mod sew;
mod split;
mod survey;

pub use cells::Piece;
pub use classify::Side;
pub use coincide::coincide;
pub use result::{Boundary, Sewing};
pub use survey::{Meeting, Survey};

use crate::geometry::Path;
use crate::numeric::error::Result;
use crate::numeric::*;
use crate::topology::{EdgeId, FaceId, Shape, Shell, Tags};
use classify::Classification;
use overlay::Overlay;
use rustc_hash::FxHashSet;
use split::Region;

/// Faces that wind round cells together.
pub struct Operand<'a> {
    pub shells: Vec<&'a Shell>,
    /// Whether the shells close up. Open sheets part cells, and have no winding number.
    pub closed: bool,
    /// Whether its faces may cross each other, neighbours included. If not, they are only cut by other operands.
    pub tangled: bool,
    /// Whether a survey finds out which of them do. If not, each is intersected with all that are near.
    pub surveyed: bool,
    /// A shape that it is an edit of. The faces that it still shares with that do not cross each other.
    pub before: Option<&'a Shape>,
}

impl<'a> Operand<'a> {
    /// Valid solids that do not overlap.
    pub fn solids(shells: impl IntoIterator<Item = &'a Shell>) -> Self {
        Self { shells: shells.into_iter().collect(), closed: true, tangled: false, surveyed: false, before: None }
    }

    /// Faces that need not close up, and may cross.
    pub fn sheets(faces: &'a Shell) -> Self {
        Self { shells: vec![faces], closed: false, tangled: true, surveyed: true, before: None }
    }

    pub fn edited_from(self, before: &'a Shape) -> Self {
        Self { before: Some(before), ..self }
    }

    fn bounding_box(&self) -> Bounds {
        Bounds::around(self.shells.iter().map(|shell| shell.bounding_box()))
    }
}

/// What the caller knows already, and must not be found again by intersecting faces that may be tangent.
#[derive(Default)]
pub struct Known {
    /// Edges that lie on the surface of a face, as the rail of a blend does. They are imprinted as they are. The edges that
    /// faces share need no declaring.
    pub incidences: FxHashSet<(EdgeId, FaceId)>,
    /// Points that several edges pass, each with how near.
    pub vertices: Vec<(Vec3, f64)>,
    /// Pairs of faces that meet in nothing but those edges, or in vertices.
    pub touching: FxHashSet<[FaceId; 2]>,
    /// Whether the gate will search the result for crossings. Faces that meet between vertices are then not searched all over for
    /// a ring in which they meet as well.
    pub is_checked: bool,
}

/// Whether the cell on a side is chosen.
pub type Rule<'a> = &'a (dyn Fn(&Side) -> bool + Sync);

pub struct Arrangement<'a> {
    overlay: Overlay<'a>,
    regions: Vec<Region>,
    classifications: Vec<Classification>,
}

impl<'a> Arrangement<'a> {
    pub fn new(operands: Vec<Operand<'a>>, known: Known) -> Result<Self> {
        let mut overlay = Overlay::load(operands, known)?;
        overlay.find_contacts();
        overlay.imprint()?;
        let regions = overlay.split()?;
        let mut classifications = overlay.classify(&regions)?;
        if overlay.has_sheets() {
            overlay.number_cells(&regions, &mut classifications);
        }
        Ok(Self { overlay, regions, classifications })
    }

    /// Whether any faces of one operand meet, but in what they share.
    pub fn has_crossings(&self) -> bool {
        self.overlay.is_tangled()
    }

    /// The regions between the cells. Of those that coincide, one stands for all.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        self.overlay.pieces(&self.regions, &self.classifications)
    }

    /// The sides that face each other round an edge, with its path. Side `s` of the piece with the number `n` is `2n + s`.
    pub fn facing(&self) -> Vec<([usize; 2], &Path)> {
        let pairs = self.overlay.facing(&self.regions, &self.classifications).into_iter();
        pairs.map(|(sides, segment)| (sides, &self.overlay.graph.segments[segment].path)).collect()
    }

    /// Both sides of every region that was looked at.
    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        self.classifications.iter().flat_map(|classification| &classification.sides)
    }

    /// The boundary of the cells that a rule chooses, for a caller who asks for several. They share no face, edge or
    /// vertex where they meet.
    pub fn boundary(&self, rule: Rule, tags: &mut Tags) -> Result<Boundary> {
        let (mut graph, mut regions) = (self.overlay.graph.clone(), self.regions.clone());
        graph.nodes.iter_mut().filter(|node| !node.frozen).for_each(|node| node.original = None);
        graph.segments.iter_mut().filter(|segment| !segment.frozen).for_each(|segment| segment.original = None);
        regions.iter_mut().for_each(|region| region.proto.original = None);
        self.overlay.build(graph, regions, &self.classifications, rule, tags)
    }

    /// The one boundary that is wanted, which shares all that it can with the operands.
    pub fn into_boundary(mut self, rule: Rule, tags: &mut Tags) -> Result<Boundary> {
        let graph = std::mem::take(&mut self.overlay.graph);
        self.overlay.build(graph, self.regions, &self.classifications, rule, tags)
    }
}
