//! Faces that have kept their neighbours, and run into others.
//!
//! They still close up, so they wind round each point a whole number of times, and the solid is where that is positive. A
//! hole may also have run over the border of the face that it is in. That face is then the same as one with no holes, and
//! a lid on each that faces the other way.

use crate::arrange::{Arrangement, Known, Operand};
use crate::assemble::{ProtoFace, assemble};
use crate::numeric::error::{Defect, Error, ErrorKind, Result};
use crate::ops::local::Workbench;
use crate::topology::{Face, History, Part, Shape, Shell, Tags};
use crate::validate::{Basis, admit, check_face};

/// A shape's faces, with lids in place of the holes of some.
fn with_lids(shape: &Shape, crossed: &[usize]) -> Result<(Vec<Face>, Tags)> {
    let Workbench { mut graph, mut protos, .. } = Workbench::of_faces(shape);
    for &face in crossed {
        let rings = protos[face].rings(&graph)?;
        let (holes, rest): (Vec<usize>, _) =
            (0..rings.len()).partition(|&at| rings[at].area < 0.0 && !rings[at].wraps());
        let whole = protos[face].clone();
        protos[face] = whole.part(&rings, &rest);
        for mut lid in holes.into_iter().map(|hole| whole.part(&rings, &[hole])) {
            lid.half_edges = lid.half_edges.iter().rev().map(|half| half.flipped(true)).collect();
            protos.push(ProtoFace { reversed: !whole.reversed, ..lid });
        }
    }
    let (made, mut tags) = (assemble(&mut graph, &mut protos)?, Tags::default());
    made.tag(&graph, &protos, &mut tags);
    Ok((made.faces, tags))
}

fn loose(faces: &[Face]) -> Shape {
    Shape::foreign(vec![Part::Shell(faces.iter().cloned().collect())])
}

impl Workbench<'_> {
    /// The edited solids. Unless the edit `may_cut`, no part of them may be inside out.
    pub(super) fn untangled(self, may_cut: bool) -> Result<(Shape, History)> {
        let (input, (mut faces, mut tags)) = (self.shape, self.faces(false)?);
        let fault =
            |face: &Face| (!input.index().face_numbers.contains_key(&face.id())).then(|| check_face(face).err())?;
        // Tags are addresses, so this is held until they have been followed to the result.
        let unlidded = loose(&faces);
        let crossed =
            Vec::from_iter((0..faces.len()).filter(|&face| may_cut && fault(&unlidded.faces()[face]).is_some()));
        if !crossed.is_empty() {
            let (lidded, later) = with_lids(&unlidded, &crossed)?;
            (tags, faces) = (tags.then(&later, input, &loose(&lidded)), lidded);
        }
        faces.iter().filter(|_| !may_cut || !crossed.is_empty()).find_map(fault).map_or(Ok(()), Err)?;
        let (shell, place) = (Shell::from_iter(faces), input.bounding_box().center());
        let arrangement = Arrangement::new(
            vec![Operand { closed: true, ..Operand::sheets(&shell).edited_from(input) }],
            Known::default(),
        )?;
        if !may_cut && arrangement.sides().flat_map(|side| &side.windings).any(|winding| winding.1 < 0) {
            return Err(Defect::FacesCross.at("faces run into each other", place));
        }
        let (basis, mut later) = (Basis::after(&arrangement, input), Tags::default());
        let faces = arrangement.into_boundary(&|side| side.within().next().is_some(), &mut later)?.into_faces();
        if faces.is_empty() {
            return Err(Error::new(ErrorKind::Empty, "nothing is left of the solid").at(place));
        }
        let result = admit(&faces, basis)?;
        Ok((result.clone(), History { inputs: vec![input.clone()], tags: tags.then(&later, input, &result), result }))
    }
}
