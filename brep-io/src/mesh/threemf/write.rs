//! Writes 3MF. Each solid is a mesh of its own, since no side may have more than two triangles.

use crate::mesh::{PLAIN, Painted, Use};
use quick_xml::escape::escape;
use std::fmt::Write;

const TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Target="/3D/3dmodel.model" Id="rel0" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;

fn attribute(text: &str) -> String {
    escape(text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ")).into()
}

/// Writes the materials and the objects of a component, numbered from after `last`. The last object is all of it.
fn resources(xml: &mut String, painted: &Painted, last: &mut usize) {
    let name = attribute(&painted.about.name);
    let mut material = String::new();
    if painted.palette.iter().any(Option::is_some) {
        *last += 1;
        _ = write!(xml, r#"<basematerials id="{last}">"#);
        for color in &painted.palette {
            let code = u32::from_be_bytes(color.unwrap_or(PLAIN).map(|channel| (channel * 255.0).round() as u8));
            _ = write!(xml, r##"<base name="{name}" displaycolor="#{code:08X}"/>"##);
        }
        *xml += "</basematerials>";
        material = format!(r#" pid="{last}" pindex="0""#);
    }
    let first = *last + 1;
    for (welded, paints) in painted.solids() {
        let (mesh, sources) = welded.parted();
        let kind = if mesh.faults().open == 0 { "model" } else { "surface" };
        *last += 1;
        _ = writeln!(xml, r#"<object id="{last}" type="{kind}" name="{name}"{material}><mesh><vertices>"#);
        mesh.points.iter().for_each(|p| _ = writeln!(xml, r#"<vertex x="{}" y="{}" z="{}"/>"#, p.x, p.y, p.z));
        *xml += "</vertices><triangles>";
        for ([a, b, c], paint) in mesh.triangles.iter().zip(sources.iter().map(|&source| paints[source])) {
            let own = if paint == 0 { String::new() } else { format!(r#" p1="{paint}""#) };
            _ = writeln!(xml, r#"<triangle v1="{a}" v2="{b}" v3="{c}"{own}/>"#);
        }
        *xml += "</triangles></mesh></object>";
    }
    if *last > first {
        let components = String::from_iter((first..=*last).map(|id| format!(r#"<component objectid="{id}"/>"#)));
        *last += 1;
        _ = writeln!(
            xml,
            r#"<object id="{last}" type="model" name="{name}"><components>{components}</components></object>"#
        );
    }
}

fn model(meshes: &[Painted], uses: &[Use]) -> String {
    let mut xml = String::from(
        r#"<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>"#,
    );
    let (mut last, mut build, mut objects) = (0, String::new(), vec![None; meshes.len()]);
    for used in uses {
        let object = *objects[used.part].get_or_insert_with(|| {
            resources(&mut xml, &meshes[used.part], &mut last);
            last
        });
        _ = write!(build, r#"<item objectid="{object}""#);
        if let Some(leaf) = used.path.last() {
            let numbers = Vec::from_iter((0..12).map(|at| (used.placement.rows()[at % 3][at / 3] + 0.0).to_string()));
            _ = write!(build, r#" transform="{}""#, numbers.join(" "));
            build.extend(
                (!leaf.part_number.is_empty()).then(|| format!(r#" partnumber="{}""#, attribute(&leaf.part_number))),
            );
        }
        build += "/>";
    }
    format!("{xml}</resources><build>{build}</build></model>")
}

pub fn write(meshes: &[Painted], uses: &[Use]) -> Vec<u8> {
    let pack = || -> zip::result::ZipResult<Vec<u8>> {
        use std::io::Write;
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, xml) in
            [("[Content_Types].xml", TYPES), ("_rels/.rels", RELATIONSHIPS), ("3D/3dmodel.model", &model(meshes, uses))]
        {
            archive.start_file(name, zip::write::SimpleFileOptions::DEFAULT.large_file(xml.len() > 1 << 31))?;
            write!(archive, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{xml}")?;
        }
        Ok(archive.finish()?.into_inner())
    };
    pack().expect("an archive in memory can be written")
}
