//! Outlines from DXF and SVG, against their areas.

use brep_io::{Outline, ReadError, read_dxf, read_svg};
use std::f64::consts::PI;

/// Groups are written with spaces, in place of the ends of lines.
fn dxf(unit: u8, blocks: &str, entities: &str) -> String {
    let tables = "0 LAYER 2 Axes 6 CENTER2 0 LAYER 2 Frame 62 -7";
    let all = format!(
        "999 note 0 SECTION 2 HEADER 9 $INSUNITS 70 {unit} 0 ENDSEC 0 SECTION 2 TABLES {tables} 0 ENDSEC \
        0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    all.split_whitespace().map(|word| format!("{word}\n")).collect()
}

fn svg(body: &str) -> Result<Outline, ReadError> {
    read_svg(format!("<svg width='100mm' height='10cm' viewBox='0 0 100 100'>{body}</svg>").as_bytes(), None)
}

#[track_caller]
fn encloses(outline: Result<Outline, ReadError>, area: f64, center: [f64; 2]) {
    let region = outline.unwrap().region;
    let (found, middle) = (region.area().unwrap(), region.center().unwrap());
    assert!(
        (found / area - 1.0).abs() < 1e-8 && (middle.x - center[0]).hypot(middle.y - center[1]) < 1e-6,
        "{found} at {middle:?}"
    );
}

const SQUARE: &str = "0 LWPOLYLINE 8 Découpe 70 1 10 -5 20 -5 10 5 20 -5 10 5 20 5 10 -5 20 5";

#[test]
fn each_dxf_entity_has_its_area() {
    let arc = "0 ARC 10 3 20 0 40 2 50 0 51 180";
    let half = 8.0 / (3.0 * PI);
    for (entities, area, center) in [
        (format!("{SQUARE} 0 CIRCLE 40 3 0 CIRCLE 40 3 0 CIRCLE 40 1"), 100.0 - 8.0 * PI, [0.0, 0.0]),
        (format!("{arc} 0 LINE 10 1 20 0 11 5 21 0.004"), 2.0 * PI, [3.0, half]),
        (format!("{arc} 230 -1 0 LINE 10 -1 20 0 11 -5 21 0"), 2.0 * PI, [-3.0, half]),
        ("0 LWPOLYLINE 70 1 10 -2 20 0 42 -1 10 2 20 0".into(), 2.0 * PI, [0.0, half]),
        ("0 POLYLINE 70 1 0 VERTEX 10 0 20 0 42 1 0 VERTEX 10 4 20 0 42 1 0 SEQEND".into(), 4.0 * PI, [2.0, 0.0]),
        ("0 ELLIPSE 10 1 20 2 11 3 21 4 40 0.4 41 0 42 6.283185".into(), 10.0 * PI, [1.0, 2.0]),
        (
            "0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 -5 20 0 10 0 20 10 10 5 20 0 0 LINE 10 -5 11 5".into(),
            100.0 / 3.0,
            [0.0, 2.0],
        ),
        (
            format!(
                "{SQUARE} 0 LINE 8 axes 10 -5 20 -5 11 9 21 9 0 CIRCLE 8 FRAME 40 99 0 TEXT 1 hello 0 CIRCLE 67 1 40 1"
            ),
            100.0,
            [0.0, 0.0],
        ),
    ] {
        encloses(read_dxf(dxf(4, "", &entities).as_bytes(), None), area, center);
    }
}

#[test]
fn blocks_are_scaled_turned_and_repeated() {
    let file = dxf(
        4,
        "0 BLOCK 2 Hole 10 1 20 0 0 CIRCLE 10 2 20 0 40 1 0 ENDBLK",
        "0 INSERT 2 HOLE 10 10 20 0 41 2 50 90 70 3 44 5",
    );
    encloses(read_dxf(file.as_bytes(), None), 6.0 * PI, [10.0, 7.0]);
    let endless = dxf(4, "0 BLOCK 2 A 0 INSERT 2 A 70 999 0 ENDBLK", "0 INSERT 2 A");
    assert!(read_dxf(endless.as_bytes(), None).unwrap_err().message.contains("holds itself"));
}

#[test]
fn a_dxf_file_may_be_saved_in_any_way() {
    let clean = dxf(1, "", &format!("{SQUARE} 0 CIRCLE 40 1"));
    let latin: Vec<u8> = clean.chars().map(|letter| letter as u8).collect();
    for bytes in [
        clean.replace('\n', " \r\n").into(),
        format!("\u{feff}\n{clean}\n\n").into(),
        clean.to_lowercase().into(),
        latin,
    ] {
        encloses(read_dxf(&bytes, Some("DÉCOUPE")), 254.0 * 254.0, [0.0, 0.0]);
    }
    assert!(read_dxf(dxf(0, "", SQUARE).as_bytes(), None).unwrap().warnings[0].contains("no unit"));
}

#[test]
fn a_dxf_file_at_fault_says_why() {
    let whole = dxf(4, "", SQUARE);
    for (file, words) in [
        (
            dxf(4, "", "0 CIRCLE 40 1 0 LWPOLYLINE 10 -5 20 -5 10 5 20 -5 10 0 20 5 10 -5 20 -4.5"),
            "loose end is 0.5000 away",
        ),
        (dxf(4, "", "0 CIRCLE 40 1,5"), "line 44: the group 40 must be a number"),
        (dxf(4, "", "0 CIRCLE 40 1 210 1 230 0"), "XY plane"),
        (dxf(4, "", "0 CIRCLE 40 1e300"), "from the origin"),
        (dxf(4, "", ""), "no closed outline"),
        (whole[..whole.len() - 30].into(), "cut short"),
        ("AutoCAD Binary DXF\r\n".into(), "ASCII"),
    ] {
        let message = read_dxf(file.as_bytes(), None).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn each_svg_element_has_its_area_and_is_the_right_way_up() {
    let half = 8.0 / (3.0 * PI);
    for (body, area, center) in [
        (
            "<rect x='10' y='20' width='30' height='10' rx='2'/><circle cx='25' cy='25' r='3'/>",
            284.0 - 5.0 * PI,
            [25.0, 75.0],
        ),
        ("<rect width='20' height='10' rx='50'/>", 50.0 * PI, [10.0, 95.0]),
        (
            "<ellipse rx='4' ry='2' transform='translate(10 10) rotate(30) skewX(20) scale(2)'/>",
            32.0 * PI,
            [10.0, 90.0],
        ),
        ("<polygon points='0,0 6,0 0,6'/><rect width='9' height='9' style='display: none'/>", 18.0, [2.0, 98.0]),
        ("<path d='M8 10a2 2 0 0 1 4 0z'/>", 2.0 * PI, [10.0, 90.0 + half]),
        ("<path d='M8 10A1 1 0 1 0 12 10'/>", 2.0 * PI, [10.0, 90.0 - half]),
        ("<path d='M10 8A2 2 0 1 0 12 10H10z'/>", 3.0 * PI, [10.0 - half / 3.0, 90.0 - half / 3.0]),
        ("<path d='M0 10q5-10 10 0t10 0v10h-20z'/>", 200.0, [25.0 / 3.0, 85.0 + 2.0 / 3.0]),
        (
            "<defs><circle id='a' r='1'/></defs><use href='#a' x='4'/><g transform='scale(-1 1)'><use xlink:href='#a' x='-8'/></g>",
            2.0 * PI,
            [6.0, 100.0],
        ),
    ] {
        encloses(svg(body), area, center);
    }
}

#[test]
fn an_svg_file_has_units_and_layers() {
    let file = "\u{feff}<?xml version='1.0'?>\r\n<svg width='192' height='96'><g inkscape:label='Cut'><rect width='1in' height='96'/></g><circle r='999'/></svg>";
    encloses(read_svg(file.as_bytes(), Some("cut")), 25.4 * 25.4, [12.7, 12.7]);
    for (body, words) in [
        ("<path d='M0 0h9v9' fill='none' stroke='red'/>", "is open"),
        ("<path d='M0 0h9 x'/>", "cannot be read"),
        ("<g id='a'><use href='#a'/></g>", "holds itself"),
        (&"<g>".repeat(100_000), "nest"),
    ] {
        assert!(svg(body).unwrap_err().message.contains(words));
    }
}
