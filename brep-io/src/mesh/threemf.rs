//! 3MF: a zip archive with the model as XML.

use crate::About;
use kernel_adapter::Facets;
use quick_xml::escape::escape;
use std::fmt::Write;

const TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Target="/3D/3dmodel.model" Id="rel0" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;

fn model(meshes: &[(&About, Facets)]) -> String {
    let mut xml = String::from(
        r#"<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>"#,
    );
    let numbered = || (1..).step_by(2).zip(meshes);
    for (id, (about, mesh)) in numbered() {
        let name = escape(about.name.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " "));
        let material = about.color.map(|color| {
            let code = u32::from_be_bytes(color.map(|channel| (channel * 255.0).round() as u8));
            _ = write!(
                xml,
                r##"<basematerials id="{}"><base name="{name}" displaycolor="#{code:08X}"/></basematerials>"##,
                id + 1
            );
            format!(r#" pid="{}" pindex="0""#, id + 1)
        });
        let kind = if mesh.faults().open == 0 { "model" } else { "surface" };
        _ = writeln!(
            xml,
            r#"<object id="{id}" type="{kind}" name="{name}"{}><mesh><vertices>"#,
            material.unwrap_or_default()
        );
        mesh.points.iter().for_each(|p| _ = writeln!(xml, r#"<vertex x="{}" y="{}" z="{}"/>"#, p.x, p.y, p.z));
        xml += "</vertices><triangles>";
        mesh.triangles.iter().for_each(|[a, b, c]| _ = writeln!(xml, r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#));
        xml += "</triangles></mesh></object>";
    }
    xml += "</resources><build>";
    numbered().for_each(|(id, _)| _ = write!(xml, r#"<item objectid="{id}"/>"#));
    xml + "</build></model>"
}

pub fn write(meshes: &[(&About, Facets)]) -> Vec<u8> {
    let pack = || -> zip::result::ZipResult<Vec<u8>> {
        use std::io::Write;
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, xml) in
            [("[Content_Types].xml", TYPES), ("_rels/.rels", RELATIONSHIPS), ("3D/3dmodel.model", &model(meshes))]
        {
            archive.start_file(name, zip::write::SimpleFileOptions::DEFAULT.large_file(xml.len() > 1 << 31))?;
            write!(archive, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{xml}")?;
        }
        Ok(archive.finish()?.into_inner())
    };
    pack().expect("an archive in memory can be written")
}
