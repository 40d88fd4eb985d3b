//! A shape's whole topology, in the form of `graph_ml`.

use super::anchor::{convexity, curve_type, surface_type};
use super::introspection::validation;
use super::reply::{merged, present, vector};
use crate::scene::Loaded;
use kernel_adapter::features::Survey;
use kernel_adapter::math::*;
use kernel_adapter::topology::{Part, Shell};
use kernel_adapter::{Convexity, Face, Shape};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub fn ends(shape: &Shape, edge: usize) -> [usize; 2] {
    shape.edges()[edge].vertices().each_ref().map(|vertex| shape.index().vertex_numbers[&vertex.id()])
}

pub fn faces_of(shape: &Shape, edge: usize) -> BTreeSet<usize> {
    shape.index().faces_at[edge].iter().copied().collect()
}

pub fn edges_at_vertices(shape: &Shape) -> Vec<BTreeSet<usize>> {
    let mut found = vec![BTreeSet::new(); shape.vertices().len()];
    (0..shape.edges().len()).for_each(|edge| ends(shape, edge).into_iter().for_each(|end| _ = found[end].insert(edge)));
    found
}

/// A face's neighbours, rising, each with how they meet and at how many edges. A corner counts before a smooth edge.
pub fn neighbours(shape: &Shape, survey: &Survey, face: usize) -> Vec<(usize, &'static str, usize)> {
    let mut found: BTreeMap<usize, (Convexity, usize)> = BTreeMap::new();
    for link in &survey.links[face] {
        for other in faces_of(shape, link.edge).into_iter().filter(|&other| other != face) {
            let entry = found.entry(other).or_insert((Convexity::Smooth, 0));
            *entry = (if entry.0 == Convexity::Smooth { link.convexity } else { entry.0 }, entry.1 + 1);
        }
    }
    found.into_iter().map(|(other, (how, count))| (other, convexity(how), count)).collect()
}

pub fn adjacencies(shape: &Shape, survey: &Survey) -> Vec<Value> {
    let of_face = |face: usize| {
        let later = neighbours(shape, survey, face).into_iter().filter(move |other| other.0 > face);
        later.map(move |(other, how, count)| json!({"face1": face, "face2": other, "convexity": how, "sharedEdgeCount": count}))
    };
    (0..shape.faces().len()).flat_map(of_face).collect()
}

/// Nodes and references, each by their kind.
#[derive(Default)]
struct Lists {
    nodes: BTreeMap<&'static str, Vec<Value>>,
    references: BTreeMap<&'static str, Vec<Value>>,
}

impl Lists {
    fn count(&self, kind: &str) -> usize {
        self.nodes.get(kind).map_or(0, Vec::len)
    }

    fn node(&mut self, kind: &'static str, fields: Value) -> usize {
        let index = self.count(kind);
        self.nodes.entry(kind).or_default().push(present(merged(fields, json!({"index": index, "removed": false}))));
        index
    }

    fn refer(&mut self, list: &'static str, (kind, child): (&str, usize), forward: bool) {
        let list = self.references.entry(list).or_default();
        list.push(json!({"index": list.len(), "childKind": kind, "childIndex": child, "orientation": u8::from(!forward), "removed": false}));
    }
}

/// Points of a face on a 3 by 3 grid, each with its normal.
fn samples(face: &Face) -> Vec<Value> {
    let grid = (0..9).map(|i| face.rect().at((f64::from(i / 3) + 0.5) / 3.0, (f64::from(i % 3) + 0.5) / 3.0));
    let short = |each: Vec3| vector(each.map(|c| (c * 1e6).round() / 1e6));
    grid.filter(|&uv| face.covers(uv))
        .map(|uv| json!({"point": short(face.surface().point(uv)), "normal": short(face.outward(uv))}))
        .collect()
}

/// Adds the shells, solids and loose wires. Gives the roots, and the shells of each face.
fn containers(lists: &mut Lists, shape: &Shape) -> (Vec<Value>, Vec<Vec<usize>>) {
    let (index, in_compound) = (shape.index(), usize::from(shape.parts().len() != 1));
    let (mut shells_of, mut roots) = (vec![Vec::new(); index.faces.len()], Vec::new());
    let mut add_shell = |lists: &mut Lists, shell: &Shell, solid: Option<usize>| {
        let closed = shell
            .iter()
            .flat_map(Face::coedges)
            .all(|used| !used.is_border() || index.faces_at[index.edge_numbers[&used.edge.id()]].len() > 1);
        let number = lists.node("shells", json!({"closed": closed, "solidCount": solid.iter().count(), "solids": Vec::from_iter(solid), "compoundCount": solid.map_or(in_compound, |_| 0)}));
        for face in shell.iter() {
            shells_of[index.face_numbers[&face.id()]].push(number);
            lists.refer("face", ("face", index.face_numbers[&face.id()]), !face.is_reversed());
        }
        number
    };
    for part in shape.parts() {
        let root = match part {
            Part::Solid(shells) => {
                let solid = lists.node("solids", json!({"compSolidCount": 0, "compoundCount": in_compound}));
                for shell in shells {
                    let shell = add_shell(lists, shell, Some(solid));
                    lists.refer("shell", ("shell", shell), true);
                }
                ("solid", solid)
            }
            Part::Shell(shell) => ("shell", add_shell(lists, shell, None)),
            Part::Face(face) => ("face", index.face_numbers[&face.id()]),
            Part::Wire(edges) => ("wire", lists.node("wires", json!({"coedgeCount": edges.len(), "faceCount": 0, "faces": [], "closed": edges.first().zip(edges.last()).is_some_and(|(a, b)| a.0.vertices()[usize::from(!a.1)].id() == b.0.vertices()[usize::from(b.1)].id())}))),
            Part::Edge(edge) => ("edge", index.edge_numbers[&edge.id()]),
            Part::Vertex(vertex) => ("vertex", index.vertex_numbers[&vertex.id()]),
            Part::Mesh(_) => continue,
        };
        if in_compound == 1 {
            lists.refer("child", root, true)
        } else {
            roots.push(json!({"kind": root.0, "index": root.1}))
        }
    }
    if in_compound == 1 {
        roots.push(json!({"kind": "compound", "index": lists.node("compounds", json!({"childCount": shape.parts().len(), "parentCount": 0}))}));
    }
    (roots, shells_of)
}

/// How many nodes of each kind a shape's graph has.
pub fn census(shape: &Shape) -> Value {
    let parts = |count: fn(&Part) -> usize| shape.parts().iter().map(count).sum::<usize>();
    let shells =
        parts(
            |part| {
                if let Part::Solid(shells) = part { shells.len() } else { usize::from(matches!(part, Part::Shell(_))) }
            },
        );
    let wires = parts(|part| usize::from(matches!(part, Part::Wire(_))))
        + shape.faces().iter().map(|face| face.loops().len()).sum::<usize>();
    let counts = json!({
        "compounds": usize::from(shape.parts().len() != 1), "compSolids": 0, "solids": shape.solid_count(), "shells": shells, "faces": shape.faces().len(), "wires": wires,
        "edges": shape.edges().len(), "vertices": shape.vertices().len(), "coedges": shape.faces().iter().flat_map(Face::coedges).count(),
    });
    let total: u64 = counts.as_object().into_iter().flatten().filter_map(|count| count.1.as_u64()).sum();
    merged(counts, json!({"totalNodes": total}))
}

/// Adds the faces with their wires and coedges. Gives the wire and the coedge of each use of each edge.
fn faces(lists: &mut Lists, shape: &Shape, survey: &Survey, shells_of: &[Vec<usize>]) -> Vec<Vec<[usize; 2]>> {
    let mut uses: Vec<Vec<[usize; 2]>> = vec![Vec::new(); shape.edges().len()];
    for (number, face) in shape.faces().iter().enumerate() {
        let outer = lists.count("wires") + face.outer().0;
        for each in face.loops().iter() {
            let wire = lists.node(
                "wires",
                json!({"coedgeCount": each.coedges().count(), "faceCount": 1, "faces": [number], "closed": true}),
            );
            lists.refer("wire", ("wire", wire), true);
            for used in each.listed() {
                let (edge, [first, last]) = (shape.index().edge_numbers[&used.edge.id()], used.trace.range());
                let pair = uses[edge].last().filter(|earlier| earlier[0] == wire).map(|earlier| earlier[1]);
                let coedge = lists.node("coedges", json!({"edge": edge, "face": number, "seamPair": pair, "range": {"first": first, "last": last}, "hasPCurve": true}));
                pair.into_iter()
                    .for_each(|pair| lists.nodes.entry("coedges").or_default()[pair]["seamPair"] = coedge.into());
                lists.refer("coedge", ("coedge", coedge), used.forward);
                uses[edge].push([wire, coedge]);
            }
        }
        let next: Vec<usize> = neighbours(shape, survey, number).iter().map(|other| other.0).collect();
        let same: Vec<&usize> =
            next.iter().filter(|&&other| shape.faces()[other].surface() == face.surface()).collect();
        lists.node("faces", json!({
            "tolerance": 1e-7, "wireCount": face.loops().len(), "outerWire": outer, "vertexRefCount": 0, "shellCount": shells_of[number].len(), "shells": shells_of[number],
            "compoundCount": usize::from(shells_of[number].is_empty() && shape.parts().len() != 1), "adjacentFaces": next, "sameDomainFaces": same,
            "hasSurface": true, "hasTriangulation": false, "naturalRestriction": survey.links[number].is_empty(),
            "surfaceType": surface_type(face), "area": face.area(), "centroid": vector(face.center()), "samples": samples(face),
        }));
    }
    uses
}

fn edges_and_vertices(lists: &mut Lists, shape: &Shape, uses: &[Vec<[usize; 2]>]) {
    let at_vertex = edges_at_vertices(shape);
    for (number, edge) in shape.edges().iter().enumerate() {
        let ([start, end], [first, last], faces) = (ends(shape, number), edge.path().range(), faces_of(shape, number));
        let (wires, pole) = (BTreeSet::from_iter(uses[number].iter().map(|used| used[0])), edge.is_degenerate());
        let smooth = uses[number].len() == 2 && shape.convexity(number) == Convexity::Smooth;
        lists.node("edges", json!({
            "tolerance": edge.tolerance(), "maxContinuity": u8::from(smooth), "range": {"first": first, "last": last}, "startVertex": start, "endVertex": end,
            "faceCount": faces.len(), "faces": faces, "wireCount": wires.len(), "wires": wires, "coedges": Vec::from_iter(uses[number].iter().map(|used| used[1])),
            "adjacentEdges": Vec::from_iter(at_vertex[start].union(&at_vertex[end]).filter(|&&other| other != number)),
            "degenerated": pole, "closed": start == end, "hasCurve": !pole, "hasPolygon3D": false, "sameParameter": true, "sameRange": true,
            "boundary": uses[number].len() == 1 && !pole, "manifold": uses[number].len() == 2, "curveType": curve_type(edge), "length": edge.length(),
        }));
        [(start, true), (end, false)]
            .into_iter()
            .for_each(|(vertex, forward)| lists.refer("vertex", ("vertex", vertex), forward));
    }
    for (vertex, edges) in shape.vertices().iter().zip(at_vertex) {
        let at = vector(vertex.point());
        lists.node("vertices", json!({"point": {"x": at[0], "y": at[1], "z": at[2]}, "tolerance": vertex.tolerance(), "edgeCount": edges.len(), "edges": edges}));
    }
}

fn links<I: IntoIterator<Item = usize>>(count: usize, targets: impl Fn(usize) -> I) -> Value {
    let pairs = (0..count).flat_map(|source| targets(source).into_iter().map(move |target| (source, target)));
    let (sources, targets): (Vec<usize>, Vec<usize>) = pairs.unzip();
    json!({"sources": sources, "targets": targets})
}

pub fn export(loaded: &Loaded, description: Option<&str>) -> Value {
    let (shape, survey, mut lists) = (&loaded.shape, Survey::new(&loaded.shape), Lists::default());
    lists.nodes.extend(
        ["vertices", "edges", "faces", "wires", "coedges", "shells", "solids", "compounds", "compSolids"]
            .map(|kind| (kind, Vec::new())),
    );
    lists.references.extend(
        ["shell", "face", "wire", "coedge", "vertex", "solid", "child", "occurrence"].map(|kind| (kind, Vec::new())),
    );
    let (roots, shells_of) = containers(&mut lists, shape);
    let uses = faces(&mut lists, shape, &survey, &shells_of);
    edges_and_vertices(&mut lists, shape, &uses);
    let (faces, edges, curves) =
        (shape.faces().len(), shape.edges().len(), shape.edges().iter().filter(|edge| !edge.is_degenerate()).count());
    let geometry = json!({"surfaces": faces, "curves3D": curves, "curves2D": lists.count("coedges")});
    let active = merged(json!({"faces": faces, "edges": edges, "vertices": shape.vertices().len()}), geometry.clone());
    let now = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true);
    let root = roots.first().cloned().unwrap_or_default();
    let product = json!({"index": 0, "isAssembly": false, "isPart": true, "componentCount": 0, "shapeRootKind": root["kind"], "shapeRootIndex": root["index"]});
    let adjacency = json!({
        "faceToFace": links(faces, |face| neighbours(shape, &survey, face).into_iter().map(|other| other.0)),
        "faceToEdge": links(faces, |face| shape.edges_of_face(face)), "edgeToVertex": links(edges, |edge| BTreeSet::from(ends(shape, edge))),
    });
    present(json!({
        "meta": present(json!({"schemaVersion": "1.0.0", "generator": "occtmcp", "timestamp": now, "description": description})), "description": description,
        "stats": {"topology": census(shape), "geometry": geometry, "active": active, "triangles": shape.triangle_count()}, "validation": validation(loaded),
        "roots": roots, "nodes": lists.nodes, "references": lists.references, "adjacency": adjacency, "faceAdjacency": adjacencies(shape, &survey),
        "assembly": {"products": [present(product)], "occurrences": [], "rootProducts": [0]},
    }))
}
