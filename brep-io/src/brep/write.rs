//! Writes `.brep` text, version 1, which every release of OpenCASCADE reads.

use super::instance::HEAD;
use super::write_geometry::Text;
use kernel_adapter::geometry::{Curve, Pcurve, Surface};
use kernel_adapter::numeric::tolerance::ROUNDING;
use kernel_adapter::numeric::{Range, both, map_all};
use kernel_adapter::topology::{Index, Part, Shell, originals};
use kernel_adapter::{Edge, Face, Shape, Transform, Vertex};
use rustc_hash::FxHashMap;
use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock};

/// The shapes of a file, leaves first. A reference counts back from the last, so their number must be known first.
struct Records<'a> {
    index: &'a Index,
    text: Text,
    total: usize,
    written: usize,
    meshes: usize,
}

impl<'a> Records<'a> {
    /// The first of `total` records.
    fn of_vertices(index: &'a Index, total: usize) -> Self {
        let mut records = Self { index, text: Text::default(), total, written: 0, meshes: 0 };
        for vertex in &index.vertices {
            records.text.word("Ve\n").numbers(&[vertex.tolerance()]).word("\n");
            records.text.points(false, &[vertex.point()]).word("\n0 0\n");
            records.finish("0101101", []);
        }
        records
    }

    /// Ends a record with its flags and children, and gives its position.
    fn finish(&mut self, flags: &str, children: impl IntoIterator<Item = (usize, bool)>) -> usize {
        self.finish_placed(flags, children.into_iter().map(|child| (child, 0)))
    }

    /// The same, if each child has the number of a location.
    fn finish_placed(&mut self, flags: &str, children: impl Iterator<Item = ((usize, bool), usize)>) -> usize {
        self.text.word("\n").word(flags).word("\n");
        for ((position, forward), location) in children {
            self.text.word(if forward { "+" } else { "-" }).wholes(&[self.total - position, location]);
        }
        self.text.word("*\n");
        self.written += 1;
        self.written - 1
    }

    fn container(&mut self, kind: &str, flags: &str, children: Vec<(usize, bool)>) -> (usize, bool) {
        self.text.word(kind).word("\n");
        (self.finish(flags, children), true)
    }

    fn edge(&self, edge: &Edge) -> usize {
        self.index.vertices.len() + self.index.edge_numbers[&edge.id()]
    }

    fn shell(&mut self, shell: &Shell, flags: &str, faces: &[usize]) -> (usize, bool) {
        let children =
            shell.iter().map(|face| (faces[self.index.face_numbers[&face.id()]], !face.is_reversed())).collect();
        self.container("Sh", flags, children)
    }

    fn part(&mut self, part: &Part, faces: &[usize]) -> (usize, bool) {
        match part {
            Part::Solid(shells) => {
                let shells = shells.iter().map(|shell| self.shell(shell, "0101100", faces)).collect();
                self.container("So", "0100000", shells)
            }
            Part::Shell(shell) => self.shell(shell, "0101000", faces),
            Part::Face(face) => (faces[self.index.face_numbers[&face.id()]], !face.is_reversed()),
            Part::Wire(edges) => self.container(
                "Wi",
                "0101000",
                edges.iter().map(|(edge, forward)| (self.edge(edge), *forward)).collect(),
            ),
            Part::Edge(edge) => (self.edge(edge), true),
            // A face with triangles and no surface, as OpenCASCADE makes of an STL file.
            Part::Mesh(_) => {
                self.meshes += 1;
                self.text.word("Fa\n0 1e-07 0 0\n").wholes(&[2, self.meshes]);
                (self.finish("0101000", []), true)
            }
            Part::Vertex(vertex) => (self.index.vertex_numbers[&vertex.id()], true),
        }
    }

    fn face(&mut self, face: &Face, surface: usize) -> usize {
        let wire = |each: &kernel_adapter::topology::Loop| {
            let edges = each.listed().map(|coedge| (self.edge(coedge.edge), coedge.forward)).collect();
            self.container("Wi", "0101100", edges)
        };
        let wires: Vec<(usize, bool)> = face.loops().iter().map(wire).collect();
        self.text.word("Fa\n0 1e-07 ").wholes(&[surface, 0]).word("\n");
        self.finish("0101000", wires)
    }
}

/// A face, and an edge's pcurves on it: forwards and reversed.
type Traces<'a> = (usize, [Option<&'a Pcurve>; 2]);

/// For each edge, its uses on faces that need a pcurve written. OpenCASCADE works out those on planes for itself.
fn pcurves(index: &Index) -> Vec<Vec<Traces<'_>>> {
    let mut uses: Vec<Vec<Traces>> = vec![Vec::new(); index.edges.len()];
    for (number, face) in index.faces.iter().enumerate() {
        for coedge in face.coedges().filter(|coedge| !face.surface().is_plane() || coedge.edge.is_degenerate()) {
            let of_edge = &mut uses[index.edge_numbers[&coedge.edge.id()]];
            let mut entry = of_edge.pop_if(|last| last.0 == number).unwrap_or((number, [None; 2]));
            entry.1[usize::from(!coedge.forward)] = Some(coedge.pcurve);
            of_edge.push(entry);
        }
    }
    uses
}

/// For each vertex, the ends of edges at it.
fn valences(index: &Index) -> Vec<usize> {
    let mut counts = vec![0; index.vertices.len()];
    index.edges.iter().flat_map(Edge::vertices).for_each(|vertex| counts[index.vertex_numbers[&vertex.id()]] += 1);
    counts
}

/// The parameter from which an edge's curves are to be counted, if not from 0.
///
/// Where two loops of a face touch, OpenCASCADE's check cuts a circle's range down to 0 to 2π, and then finds that
/// they cross. Only a vertex of four ends or more can be such a place.
fn restart(edge: &Edge, uses: &[Traces], valence: impl Fn(&Vertex) -> usize) -> Option<f64> {
    let [start, end] = edge.path().range();
    let strays = matches!(edge.path().curve(), Curve::Circle { .. }) && (start < -ROUNDING || end > TAU + ROUNDING);
    let mut pcurves = uses.iter().flat_map(|used| used.1).flatten();
    let may_touch = || edge.vertices().iter().any(|vertex| valence(vertex) >= 4);
    (strays && may_touch() && pcurves.all(|pcurve| pcurve.curve().restarted(start).is_some())).then_some(start)
}

/// An edge as it is written.
struct Course<'a> {
    edge: &'a Edge,
    uses: Vec<Traces<'a>>,
    /// See [`restart`].
    start: Option<f64>,
}

impl Course<'_> {
    fn range(&self) -> Range {
        self.edge.path().range().map(|t| self.start.map_or(t, |start| t - start))
    }

    /// Its curve, and all of its pcurves.
    fn texts(&self) -> [String; 2] {
        let write = |text: &mut Text, curve: &Curve, is_flat: bool| {
            let restarted = self.start.and_then(|start| curve.restarted(start));
            text.curve(restarted.as_ref().unwrap_or(curve), is_flat, self.range());
        };
        let (mut spatial, mut flat) = (Text::default(), Text::default());
        write(&mut spatial, self.edge.path().curve(), false);
        self.uses.iter().flat_map(|used| used.1).flatten().for_each(|pcurve| write(&mut flat, pcurve.curve(), true));
        [spatial.0, flat.0]
    }
}

/// The curves or the surfaces of a file.
struct Table {
    entries: Vec<String>,
    /// The number of each entry, if equal ones are to be listed once.
    known: Option<FxHashMap<String, usize>>,
}

impl Table {
    fn new(shared: bool) -> Self {
        Self { entries: Vec::new(), known: shared.then(FxHashMap::default) }
    }

    /// Gives the entry's number, from 1.
    fn add(&mut self, entry: String) -> usize {
        let next = self.entries.len() + 1;
        let number = self.known.as_mut().map_or(next, |known| *known.entry(entry.clone()).or_insert(next));
        self.entries.extend((number == next).then_some(entry));
        number
    }
}

/// The shape as OpenCASCADE `.brep` text, in which every face, edge and vertex has the same index.
///
/// An original is written once, and each instance of it as a location.
pub fn write_brep(shape: &Shape) -> Vec<u8> {
    let (distinct, positions) = originals(shape.instances());
    match shape.instances() {
        [only] if !only.is_instance() => write(&distinct, &[], false),
        all => write(
            &distinct,
            &Vec::from_iter(positions.into_iter().zip(all.iter().map(|each| each.original().1))),
            false,
        ),
    }
}

/// The same, with equal curves and equal surfaces listed once.
pub fn write_brep_shared(shape: &Shape) -> Vec<u8> {
    write(&[shape], &[], true)
}

/// Faces that were cut from one freeform surface share its entry. But an edge has one pcurve, or one pair, for each surface. So
/// where it has pcurves on two faces, they cannot share theirs.
fn surface_table(index: &Index, shared: bool) -> (Table, Vec<usize>) {
    let mut table = Table::new(shared);
    let (mut numbers, mut entries) = (Vec::with_capacity(index.faces.len()), FxHashMap::<_, Vec<usize>>::default());
    for face in &index.faces {
        let neighbours = || face.coedges().flat_map(|used| &index.faces_at[index.edge_numbers[&used.edge.id()]]);
        let is_free =
            |number: &usize| face.surface().is_plane() || neighbours().all(|&other| numbers.get(other) != Some(number));
        let own = if let Surface::Freeform(freeform) = face.surface() {
            Some(entries.entry(Arc::as_ptr(freeform)).or_default())
        } else {
            None
        };
        let number = own.as_deref().and_then(|own| own.iter().copied().find(is_free)).unwrap_or_else(|| {
            let mut text = Text::default();
            text.surface(face.surface());
            let mut number = table.add(text.0);
            if table.known.is_some() && !is_free(&number) {
                table.entries.push(table.entries[number - 1].clone());
                number = table.entries.len();
            }
            own.into_iter().for_each(|own| own.push(number));
            number
        });
        numbers.push(number);
    }
    (table, numbers)
}

/// With no `instances`, the file is of the one original as it lies.
fn write(originals: &[&Shape], instances: &[(usize, Transform)], shared: bool) -> Vec<u8> {
    let shape = match originals {
        [only] => (*only).clone(),
        all => Shape::foreign(all.iter().flat_map(|original| original.parts()).cloned().collect()),
    };
    let (index, parts) = (shape.index(), shape.parts());
    let containers = |part: &Part| match part {
        Part::Solid(shells) => 1 + shells.len(),
        Part::Shell(_) | Part::Wire(_) | Part::Mesh(_) => 1,
        _ => 0,
    };
    let faces: usize = index.faces.iter().map(|face| 1 + face.loops().len()).sum();
    let total = index.vertices.len()
        + index.edges.len()
        + faces
        + parts.iter().map(containers).sum::<usize>()
        + originals.iter().filter(|original| original.parts().len() != 1).count()
        + usize::from(instances.len() > 1);
    let valences = LazyLock::new(|| valences(index));
    let start =
        |edge: &Edge, uses: &[Traces]| restart(edge, uses, |vertex| valences[index.vertex_numbers[&vertex.id()]]);
    let course = |(edge, uses): (_, Vec<_>)| Course { edge, start: start(edge, &uses), uses };
    let courses = Vec::from_iter(index.edges.iter().zip(pcurves(index)).map(course));
    let ((mut records, (surfaces, surface_of)), texts) = both(
        || (Records::of_vertices(index, total), surface_table(index, shared)),
        || map_all(&courses, Course::texts),
    );
    let (mut spatial, mut flats, mut flat_count) = (Table::new(shared), Vec::new(), 0);
    for (course @ Course { edge, uses, .. }, [curve, pcurves]) in courses.iter().zip(texts) {
        flats.push(pcurves);
        let (range, text) = (course.range(), &mut records.text);
        text.word("Ed\n").numbers(&[edge.tolerance()]).wholes(&[1, 1, edge.is_degenerate().into()]).word("\n");
        if !edge.is_degenerate() {
            let curve = spatial.add(curve);
            text.wholes(&[1, curve, 0]).numbers(&range).word("\n");
        }
        for &(face, pcurves) in uses {
            let first = flat_count + 1;
            flat_count += pcurves.iter().flatten().count();
            if flat_count == first {
                text.wholes(&[2, first])
            } else {
                text.wholes(&[3, first, flat_count]).word("CN ")
            };
            text.wholes(&[surface_of[face], 0]).numbers(&range).word("\n");
        }
        text.word("0\n");
        records
            .finish("0101000", edge.listing().map(|end| (index.vertex_numbers[&edge.vertices()[end].id()], end == 0)));
    }
    let faces: Vec<usize> =
        index.faces.iter().zip(surface_of).map(|(face, surface)| records.face(face, surface)).collect();
    let mut record =
        |original: &&Shape| match Vec::from_iter(original.parts().iter().map(|part| records.part(part, &faces))) {
            parts if parts.len() == 1 => parts[0],
            parts => records.container("Co", "1100000", parts),
        };
    let mut roots = Vec::from_iter(originals.iter().map(&mut record));
    if instances.len() > 1 {
        records.text.word("Co\n");
        roots =
            vec![(records.finish_placed("1100000", instances.iter().map(|instance| roots[instance.0]).zip(1..)), true)];
    }

    let (mut head, mut meshes) = (Text::default(), Text::default());
    head.word(HEAD).locations(instances.iter().map(|instance| &instance.1));
    for mesh in shape.facets() {
        meshes
            .wholes(&[mesh.points.len(), mesh.triangles.len(), 0, 0])
            .word("\n")
            .points(false, &mesh.points)
            .word("\n");
        mesh.triangles.iter().for_each(|triangle| _ = meshes.wholes(&triangle.map(|corner| corner as usize + 1)));
        meshes.word("\n");
    }
    let (sense, location) = (if roots[0].1 { '+' } else { '-' }, usize::from(instances.len() == 1));
    let root = format!("\n{sense}{} {location}\n", total - roots[0].0);
    let sections = [
        (format!("{}Curve2ds {flat_count}\n", head.0), flats),
        (format!("Curves {}\n", spatial.entries.len()), spatial.entries),
        (format!("Polygon3D 0\nPolygonOnTriangulations 0\nSurfaces {}\n", surfaces.entries.len()), surfaces.entries),
        (format!("Triangulations {}\n", records.meshes), vec![meshes.0]),
        (format!("\nTShapes {total}\n"), vec![records.text.0, root]),
    ];
    Vec::from_iter(
        sections.iter().flat_map(|(title, entries)| [title].into_iter().chain(entries)).map(String::as_bytes),
    )
    .concat()
}
