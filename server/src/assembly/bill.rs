//! The bill of materials, and the mass of an assembly.

use super::materials;
use super::occurrences::{Assembly, Occurrence, Part};
use crate::failure::{Failure, Result, excerpt};
use crate::figures::{FEW_DIGITS, Xyz, rounded};
use brep_io::Level;
use kernel_adapter::Inertia;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const CUBIC_MM_IN_A_CUBIC_CM: f64 = 1000.0;
/// A line names no more of its occurrences than this.
const MOST_NAMED: usize = 12;

/// A part or a subassembly. Masses are in g.
#[skip_serializing_none]
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    /// Such as 3, or 2.1 in a subassembly.
    item: String,
    level: usize,
    part_number: Option<String>,
    name: String,
    /// In one of the subassembly that holds it.
    quantity: usize,
    material: Option<String>,
    unit_mass: Option<f64>,
    mass: Option<f64>,
    /// The first few. A subassembly has none.
    bodies: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mass {
    mass: f64,
    center_of_mass: Xyz,
    /// About the centre of mass, in g·mm².
    inertia_tensor: [[f64; 3]; 3],
    principal_moments: [f64; 3],
    principal_axes: [Xyz; 3],
}

/// A line, with those that are under it.
#[derive(Clone)]
struct Branch {
    line: Line,
    /// The same for branches that hold the same.
    identity: String,
    inner: Vec<Branch>,
}

impl Branch {
    /// Those that are the same as one.
    fn merged(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let (mut merged, mut known) = (Vec::<Self>::new(), HashMap::new());
        for branch in all {
            let at = *known.entry(branch.identity.clone()).or_insert(merged.len());
            match merged.get_mut(at) {
                Some(Self { line, .. }) => {
                    line.quantity += 1;
                    line.bodies.extend(branch.line.bodies.into_iter().filter(|_| line.quantity <= MOST_NAMED));
                }
                None => merged.push(branch),
            }
        }
        merged
            .iter_mut()
            .for_each(|Self { line, .. }| line.mass = line.unit_mass.map(|mass| mass * line.quantity as f64));
        merged
    }

    fn list(all: Vec<Self>, before: &str, level: usize, lines: &mut Vec<Line>) {
        for (number, Self { line, inner, .. }) in (1..).zip(all) {
            lines.push(Line { item: format!("{before}{number}"), level, ..line });
            Self::list(inner, &format!("{before}{number}."), level + 1, lines);
        }
    }
}

impl Assembly {
    fn mass_of(&self, occurrence: usize) -> Option<f64> {
        let occurrence = &self.occurrences[occurrence];
        Some(self.parts[occurrence.part].known_density()? * occurrence.shape.volume() / CUBIC_MM_IN_A_CUBIC_CM)
    }

    fn leaf(&self, at: usize) -> Branch {
        let (occurrence, unit_mass) = (&self.occurrences[at], self.mass_of(at));
        let Part { name, number: part_number, material, .. } = self.parts[occurrence.part].clone();
        let bodies = vec![occurrence.label.clone()];
        let line = Line {
            item: String::new(),
            level: 1,
            part_number,
            name,
            quantity: 1,
            material,
            unit_mass,
            mass: None,
            bodies,
        };
        Branch { line, identity: occurrence.part.to_string(), inner: Vec::new() }
    }

    /// What is in one subassembly, which holds some occurrences. Their paths go on from `depth`.
    fn branches(&self, held: &[usize], paths: &[Vec<Level>], depth: usize) -> Vec<Branch> {
        let (mut groups, mut known) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for &at in held {
            let inner = paths[at].get(depth).filter(|_| paths[at].len() > depth + 1);
            let position = inner.map_or(groups.len(), |level| *known.entry(&level.key).or_insert(groups.len()));
            match groups.get_mut(position) {
                Some(group) => group.push(at),
                None => groups.push(vec![at]),
            }
        }
        Branch::merged(groups.into_iter().map(|group| {
            let Some([level, _, ..]) = paths[group[0]].get(depth..) else { return self.leaf(group[0]) };
            let inner = self.branches(&group, paths, depth + 1);
            let contents = Vec::from_iter(inner.iter().map(|each| (&each.identity, each.line.quantity)));
            let identity =
                blake3::hash(format!("{:?}", (&level.product, &level.part_number, contents)).as_bytes()).to_string();
            let line = Line {
                part_number: Some(level.part_number.clone()).filter(|number| !number.is_empty()),
                name: level.product.clone(),
                material: None,
                unit_mass: inner.iter().map(|each| each.line.mass).sum(),
                bodies: Vec::new(),
                ..self.leaf(group[0]).line
            };
            Branch { line, identity, inner }
        }))
    }

    /// A line for each part; or, given the path of each occurrence, for each part and subassembly wherever it is.
    pub fn bill(&self, paths: Option<&[Vec<Level>]>) -> Vec<Line> {
        let (all, mut lines) = (Vec::from_iter(0..self.occurrences.len()), Vec::new());
        let top = paths
            .map_or_else(|| Branch::merged(all.iter().map(|&at| self.leaf(at))), |paths| self.branches(&all, paths, 1));
        Branch::list(top, "", 1, &mut lines);
        lines
    }

    /// Of all of it, if every part has a density.
    pub fn mass(&self) -> Option<Mass> {
        let densities = self.parts.iter().map(Part::known_density).collect::<Option<Vec<_>>>()?;
        let weighed = |each: &Occurrence| (each.shape.clone(), densities[each.part] / CUBIC_MM_IN_A_CUBIC_CM);
        let Inertia { center, moments, axes, .. } = Inertia::of(&Vec::from_iter(self.occurrences.iter().map(weighed)))?;
        let entry =
            |row: usize, column: usize| (0..3).map(|i| moments[i] * axes[i][row] * axes[i][column]).sum::<f64>();
        let tidy = |entry: f64| if entry.abs() < crate::figures::SAME_MEASURE * moments[2] { 0.0 } else { entry };
        Some(Mass {
            mass: (0..self.occurrences.len()).map(|at| self.mass_of(at)).sum::<Option<f64>>()?,
            center_of_mass: center.into(),
            inertia_tensor: [0, 1, 2].map(|row| [0, 1, 2].map(|column| tidy(entry(row, column)))),
            principal_moments: moments,
            principal_axes: axes.map(Xyz::from),
        })
    }

    /// Why masses are missing, and which numbers stand for more than one part.
    pub fn doubts(&self) -> Vec<String> {
        let (bare, mut counts) =
            (self.parts.iter().filter(|part| part.known_density().is_none()), BTreeMap::<&str, usize>::new());
        let unknown = BTreeSet::from_iter(bare.clone().filter_map(|part| part.material.as_deref()));
        let names =
            Vec::from_iter(bare.filter(|part| part.material.is_none()).map(|part| part.name.as_str())).join(", ");
        let unsaid =
            format!("These have no material, and so no mass: {}. Give one with ctx.add or set_part.", excerpt(&names));
        self.parts
            .iter()
            .filter_map(|part| part.number.as_deref())
            .for_each(|number| *counts.entry(number).or_default() += 1);
        let shared = counts.into_iter().filter(|count| count.1 > 1);
        let shared =
            shared.map(|(number, count)| format!("{count} parts that differ have the number \"{}\".", excerpt(number)));
        (!names.is_empty())
            .then_some(unsaid)
            .into_iter()
            .chain(unknown.into_iter().map(materials::unknown))
            .chain(shared)
            .take(20)
            .collect()
    }
}

/// Text as a cell in which a spreadsheet leaves it alone. An apostrophe goes before what it would take for a formula, or would
/// turn into another number or a date.
fn cell(text: &str) -> String {
    let bare = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    let is_formula =
        bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || text.starts_with(['\t', '\r', '\n']);
    let is_figures = bare.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && bare.chars().all(|c| c.is_ascii_digit() || "-/.,:eE+% ".contains(c));
    let survives = text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    if is_formula || (is_figures && !survives) { format!("'{text}") } else { text.into() }
}

const HEADINGS: [&str; 8] =
    ["Item", "Level", "Part number", "Name", "Quantity", "Material", "Unit mass (g)", "Mass (g)"];

/// Lines as CSV, with a row of headings.
pub fn csv(lines: &[Line]) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    let row = |line: &Line| {
        let [number, material] =
            [&line.part_number, &line.material].map(|text| cell(text.as_deref().unwrap_or_default()));
        let [unit_mass, mass] = [line.unit_mass, line.mass]
            .map(|mass| mass.map(|mass| rounded(mass, FEW_DIGITS).to_string()).unwrap_or_default());
        [
            cell(&line.item),
            line.level.to_string(),
            number,
            cell(&line.name),
            line.quantity.to_string(),
            material,
            unit_mass,
            mass,
        ]
    };
    let failed = |error: &dyn std::error::Error| Failure::new(format!("Cannot write the list: {error}."));
    [HEADINGS.map(String::from)]
        .into_iter()
        .chain(lines.iter().map(row))
        .try_for_each(|row| writer.write_record(row))
        .map_err(|error| failed(&error))?;
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(|error| failed(&error))?).into())
}
