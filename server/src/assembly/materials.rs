//! The densities of common materials.

use crate::failure::{excerpt, suggest};

/// In g/cm³, each with its names. They are usual values: grades differ by a few percent.
#[rustfmt::skip]
const DENSITIES: [(&[&str], f64); 27] = [
    (&["steel", "mild steel", "carbon steel", "alloy steel", "spring steel", "tool steel"], 7.85),
    (&["stainless steel", "stainless"], 8.0), (&["cast iron"], 7.2), (&["aluminium", "aluminum"], 2.7), (&["brass"], 8.5),
    (&["bronze"], 8.8), (&["copper"], 8.96), (&["titanium"], 4.5), (&["zinc"], 7.14), (&["magnesium"], 1.74), (&["lead"], 11.34),
    (&["abs"], 1.05), (&["pla"], 1.24), (&["petg"], 1.27), (&["nylon", "polyamide", "pa6", "pa66"], 1.14),
    (&["pom", "acetal", "delrin"], 1.41), (&["polycarbonate", "pc"], 1.2), (&["acrylic", "pmma"], 1.18),
    (&["polypropylene", "pp"], 0.905), (&["hdpe"], 0.95), (&["pvc"], 1.4), (&["ptfe"], 2.2), (&["peek"], 1.31),
    (&["rubber"], 1.1), (&["glass"], 2.5), (&["plywood"], 0.6), (&["mdf"], 0.75),
];

/// A name may have a grade beside it, as in `Aluminium 6061-T6`. Any other word may make it another material.
pub fn density(material: &str) -> Option<f64> {
    let (lower, find) = (material.to_lowercase(), |words: Vec<&str>| {
        let name = words.join(" ");
        DENSITIES.iter().find(|known| known.0.contains(&name.as_str()))
    });
    let words = || lower.split([' ', '_', ',', '(', ')']).filter(|word| !word.is_empty());
    let is_grade =
        |word: &&str| word.contains(|c: char| c.is_ascii_digit()) && !word.contains('%') && !word.starts_with("gf");
    let plain = words().filter(|word| !is_grade(word) || find(vec![word]).is_some()).flat_map(|word| word.split('-'));
    find(plain.collect()).map(|known| known.1)
}

/// The warning for a material that is not known, unless it is given a density.
pub fn warning(material: Option<&str>, given: Option<f64>) -> Option<String> {
    material.filter(|material| given.is_none() && density(material).is_none()).map(unknown)
}

/// What to say of a material that has no density.
pub fn unknown(material: &str) -> String {
    let hint = suggest(material, DENSITIES.iter().map(|known| known.0[0]));
    format!(
        "The density of \"{}\" is not known, so its parts have no mass: give a density, in g/cm³.{hint}",
        excerpt(material)
    )
}
