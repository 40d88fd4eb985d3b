//! Gaps between bodies.

use crate::assembly::occurrences::Assembly;
use crate::assembly::threads::Threads;
use crate::failure::{Failure, Result, fail};
use crate::fields::unless_empty;
use crate::figures::{Corners, Xyz};
use crate::paging::{Paging, page, page_of};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Body, Loaded, Scene};
use kernel_adapter::numeric::{MetricSpace, map_all};
use kernel_adapter::query::Relation;
use kernel_adapter::{Clearance, Fastening, Member, Vec3, nearest_pairs};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The contacts of all pairs of a report come to about this many, unless that leaves some with none.
const MOST_CONTACTS: usize = 100;
/// A report with the worst first has this many pairs, unless it is given a limit.
const WORST: usize = 50;

pub fn tools() -> Vec<Tool> {
    let measure = "Gives the exact least gap between two bodies, and whether they are clear, touching, interfering (with the volume), or a screw that is engaged or in the wrong thread.";
    vec![
        Tool::new("measure_distance", Effect::Reads, measure_distance, measure),
        Tool::new(
            "analyze_clearance",
            Effect::Reads,
            analyze_clearance,
            "Does what measure_distance does for every pair of some bodies, or of all the scene's parts with the worst first.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Standing {
    Clear,
    Touching,
    Interfering,
    Engaged,
    WrongThread,
}

/// A screw in a thread.
#[derive(Serialize, JsonSchema)]
struct Screwed {
    outside: String,
    inside: String,
    length: f64,
}

/// A pair of nearest points. Each tool has its own second names for them, as `N`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Contact<N> {
    from_point: Xyz,
    to_point: Xyz,
    distance: f64,
    #[serde(flatten)]
    names: N,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Gap<N> {
    min_distance: f64,
    contacts: Vec<Contact<N>>,
    relation: Standing,
    interference_volume: Option<f64>,
    interference_box: Option<Corners>,
    note: Option<&'static str>,
    threads: Option<Vec<Screwed>>,
}

fn screwed(fastening: &Fastening) -> Screwed {
    let [outside, inside] = fastening.threads.map(|thread| thread.to_string());
    Screwed { outside, inside, length: fastening.length }
}

/// Measures whole bodies.
struct Bodies(Vec<(Loaded, Member)>);

impl Bodies {
    fn new(scene: &mut Scene, ids: &[String]) -> Result<Self> {
        let mut threads = Threads::new(scene);
        let load =
            |id: &String| scene.body(id).and_then(|body| Ok((scene.load(&body)?, threads.member(scene, &body)?)));
        ids.iter().map(load).collect::<Result<_>>().map(Self)
    }

    fn clearance(&self, pair: [usize; 2]) -> Result<Clearance> {
        let [a, b] = pair.map(|at| &self.0[at]);
        Ok(Clearance::new([&a.1, &b.1], a.0.clearance(&b.0)?)?)
    }
}

impl<N> Gap<N> {
    fn new(
        Clearance { distance, relation, fastenings }: &Clearance,
        contacts: usize,
        names: fn(Xyz, Xyz) -> N,
    ) -> Self {
        let contact = |&[from, to]: &[Vec3; 2]| Contact {
            from_point: from.into(),
            to_point: to.into(),
            distance: distance.least.min(from.distance(to)),
            names: names(from.into(), to.into()),
        };
        let clear = Self {
            min_distance: distance.least,
            contacts: distance.contacts.iter().take(contacts).map(contact).collect(),
            relation: Standing::Clear,
            interference_volume: None,
            interference_box: None,
            note: None,
            threads: unless_empty(fastenings.iter().map(screwed).collect()),
        };
        let gap = match relation {
            Relation::Clear => clear,
            Relation::Touching => Self { relation: Standing::Touching, interference_volume: Some(0.0), ..clear },
            Relation::Interfering(Some(common)) => Self {
                relation: Standing::Interfering,
                interference_volume: Some(common.volume()),
                interference_box: Some(common.bounds().into()),
                ..clear
            },
            Relation::Interfering(None) => {
                let note = Some("Their common volume could not be built; a mesh, a sheet or a wire has none.");
                Self { relation: Standing::Interfering, note, ..clear }
            }
            Relation::Meeting => {
                let note =
                    Some("Their common volume could not be built, but no part of one was found inside the other.");
                Self { relation: Standing::Touching, note, ..clear }
            }
        };
        match gap.relation {
            _ if !fastenings.iter().all(Fastening::fits) => Self { relation: Standing::WrongThread, ..gap },
            Standing::Touching if !fastenings.is_empty() => Self { relation: Standing::Engaged, ..gap },
            _ => gap,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Measure {
    from_body_id: String,
    to_body_id: String,
    /// Also give up to 32 pairs of nearest points.
    #[serde(default)]
    compute_contacts: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FromAndTo {
    point_on_from: Xyz,
    point_on_to: Xyz,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Apart {
    distance: f64,
    is_parallel: bool,
    #[serde(flatten)]
    gap: Gap<FromAndTo>,
}

fn measure_distance(scene: &mut Scene, given: Measure) -> Result<Apart> {
    let found = Bodies::new(scene, &[given.from_body_id, given.to_body_id])?.clearance([0, 1])?;
    let contacts = if given.compute_contacts { 32 } else { 0 };
    let gap = Gap::new(&found, contacts, |point_on_from, point_on_to| FromAndTo { point_on_from, point_on_to });
    Ok(Apart { distance: found.distance.least, is_parallel: found.distance.parallel, gap })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Analyze {
    /// Two or more, whose pairs come in this order. Default: each part of the scene.
    body_ids: Option<Vec<String>>,
    /// Default: true, unless there are bodyIds.
    worst_first: Option<bool>,
    /// Default true: up to 16 pairs of nearest points each, and fewer in a long report.
    compute_contacts: Option<bool>,
    /// Pairs to report. Default 200, or 50 of the worst.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// Pairs to skip.
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AAndB {
    point_a: Xyz,
    point_b: Xyz,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Pair {
    a: String,
    b: String,
    body_a: String,
    body_b: String,
    intersects: Option<bool>,
    error: Option<String>,
    #[serde(flatten)]
    gap: Option<Gap<AAndB>>,
}

#[derive(Serialize, JsonSchema)]
struct Clearances {
    pairs: Vec<Pair>,
    #[serde(flatten)]
    paging: Paging,
}

/// Pairs, each with how it stands.
type Found = Vec<([usize; 2], Result<Clearance>)>;

/// Lower for a worse pair: what failed or interferes, by its volume; wrong threads; and then the others by their gaps.
fn rank(found: &Result<Clearance>) -> (u8, f64) {
    match found.as_ref().map(|found| Gap::new(found, 0, |_, _| ())) {
        Err(_) => (0, f64::MIN),
        Ok(gap) => match gap.relation {
            Standing::Interfering => (0, -gap.interference_volume.unwrap_or(f64::MAX)),
            Standing::WrongThread => (1, -gap.interference_volume.unwrap_or(0.0)),
            Standing::Touching => (2, 0.0),
            Standing::Engaged => (3, 0.0),
            Standing::Clear => (4, gap.min_distance),
        },
    }
}

/// A page of the pairs of some members, the worst first.
fn worst(members: &[Member], given: &Analyze) -> Result<(Found, Paging)> {
    let (start, count) = (given.offset.unwrap_or(0), members.len() * members.len().saturating_sub(1) / 2);
    let (wanted, paging) = page_of(count, given.offset, given.limit.or(Some(WORST)));
    let found =
        nearest_pairs(members, wanted.end)?.into_iter().map(|(pair, found)| (pair, found.map_err(Failure::from)));
    let mut ranked = Vec::from_iter(found.map(|found| (rank(&found.1), found)));
    ranked.sort_by(|(a, own), (b, other)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(own.0.cmp(&other.0)));
    Ok((ranked.into_iter().map(|each| each.1).skip(start).take(wanted.len()).collect(), paging))
}

/// The names of what is compared, and a page of its pairs.
fn measured(scene: &mut Scene, given: &Analyze) -> Result<(Vec<String>, Found, Paging)> {
    let all = scene.bodies(None)?;
    let ids = match &given.body_ids {
        Some(ids) => ids.clone(),
        None if given.worst_first == Some(false) => all.iter().map(Body::key).collect(),
        None => {
            let assembly = Assembly::of(scene, all)?;
            let (found, paging) = worst(&assembly.members(scene)?, given)?;
            return Ok((assembly.occurrences.into_iter().map(|each| each.label).collect(), found, paging));
        }
    };
    if !(2..=2000).contains(&ids.len()) {
        fail!("Give at least 2 body ids, and at most 2000, not {}.", ids.len());
    }
    let bodies = Bodies::new(scene, &ids)?;
    if given.worst_first == Some(true) {
        let (found, paging) = worst(&Vec::from_iter(bodies.0.into_iter().map(|body| body.1)), given)?;
        return Ok((ids, found, paging));
    }
    let pairs = (0..ids.len()).flat_map(|a| (a + 1..ids.len()).map(move |b| [a, b])).collect();
    let (pairs, paging) = page(pairs, given.offset, given.limit);
    // Each is meshed here, on all threads: inside the pairs, two threads could both mesh one body.
    pairs.iter().flatten().for_each(|&body| _ = bodies.0[body].0.gauge());
    let found = map_all(&pairs, |&pair| (pair, bodies.clearance(pair)));
    Ok((ids, found, paging))
}

fn analyze_clearance(scene: &mut Scene, given: Analyze) -> Result<Clearances> {
    let (names, found, paging) = measured(scene, &given)?;
    let contacts =
        if given.compute_contacts == Some(false) { 0 } else { (MOST_CONTACTS / found.len().max(1)).clamp(1, 16) };
    let report = |(pair, found): ([usize; 2], Result<Clearance>)| {
        let gap =
            found.as_ref().ok().map(|found| Gap::new(found, contacts, |point_a, point_b| AAndB { point_a, point_b }));
        let (intersects, error) =
            (gap.as_ref().map(|gap| gap.min_distance == 0.0), found.err().map(|failure| failure.message));
        let [a, b] = pair.map(|at| names[at].clone());
        Pair { body_a: a.clone(), body_b: b.clone(), a, b, intersects, error, gap }
    };
    Ok(Clearances { pairs: found.into_iter().map(report).collect(), paging })
}
