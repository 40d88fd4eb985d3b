//! A drawing as a PDF of one page. Its text can be searched and copied, and its font is inside it.

use super::{Drawing, Layer};
use crate::figure::*;
use crate::font::{self, FACE};
use kernel_adapter::numeric::*;
use pdf_writer::types::{CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Name, Pdf, Ref, Str};

const POINTS_PER_MM: f64 = 72.0 / 25.4;
const FONT: Name = Name(b"DRAWNG+DejaVuSans");
const SYSTEM: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// Each character has a code of its own, from 1, even if the font cannot draw it: so all of the text can be copied.
fn paint(page: &mut Content, mark: &Mark, characters: &mut Vec<char>) {
    let short = |point: Vec2| point.map(|c| ((c * 1e4).round() / 1e4) as f32);
    match mark {
        Mark::Line(points) | Mark::Solid(points) => {
            page.move_to(short(points[0]).x, short(points[0]).y);
            points[1..].iter().for_each(|&point| _ = page.line_to(short(point).x, short(point).y));
            if matches!(mark, Mark::Solid(_)) {
                page.fill_nonzero()
            } else {
                page.stroke()
            };
        }
        Mark::Arc { center, radius, angles } => {
            let stops: Vec<Vec2> =
                steps(*angles, 1 + (angles[1] - angles[0]) as usize).map(|angle| polar(angle) * *radius).collect();
            let lead = 4.0 / 3.0 * ((angles[1] - angles[0]) / (4 * (stops.len() - 1)) as f64).tan();
            page.move_to(short(center + stops[0]).x, short(center + stops[0]).y);
            for pair in stops.windows(2) {
                let [a, b, end] = [pair[0] + left(pair[0]) * lead, pair[1] - left(pair[1]) * lead, pair[1]]
                    .map(|point| short(center + point));
                page.cubic_to(a.x, a.y, b.x, b.y, end.x, end.y);
            }
            page.stroke();
        }
        Mark::Text(text) => {
            let code = |each: char| {
                characters.extend((!characters.contains(&each)).then_some(each));
                (1 + characters.iter().position(|&known| known == each).unwrap_or(0) as u16).to_be_bytes()
            };
            let (codes, way, start): (Vec<u8>, _, _) =
                (text.words.chars().flat_map(code).collect(), short(polar(text.angle)), short(text.start()));
            page.begin_text()
                .set_font(Name(b"F"), font::em(text.height) as f32)
                .set_text_matrix([way.x, way.y, -way.y, way.x, start.x, start.y]);
            page.show(Str(&codes)).end_text();
        }
    }
}

fn embed(pdf: &mut Pdf, characters: &[char], [whole, glyphs, about, file, meanings, places]: [Ref; 6]) {
    let (text, mut used, mut unicode) =
        (String::from_iter(characters), subsetter::GlyphRemapper::new(), UnicodeCmap::new(Name(b"Drawing"), SYSTEM));
    let numbers: Vec<u8> = [0]
        .into_iter()
        .chain(font::glyphs(&text).map(|glyph| used.remap(glyph.1.0)))
        .flat_map(u16::to_be_bytes)
        .collect();
    (1u16..).zip(characters).for_each(|(code, &each)| unicode.pair(code, each));
    let thousandths = |units: f64| (1e3 * units / f64::from(FACE.units_per_em())) as f32;
    pdf.type0_font(whole)
        .base_font(FONT)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(glyphs)
        .to_unicode(meanings);
    let widths = font::glyphs(&text).map(|glyph| thousandths(glyph.2 * font::CAPITAL));
    pdf.cid_font(glyphs)
        .subtype(CidFontType::Type2)
        .base_font(FONT)
        .system_info(SYSTEM)
        .font_descriptor(about)
        .cid_to_gid_map_stream(places)
        .widths()
        .consecutive(1, widths);
    let bounding_box = FACE.global_bounding_box();
    let [left, bottom, right, top, ascent, descent] = [
        bounding_box.x_min,
        bounding_box.y_min,
        bounding_box.x_max,
        bounding_box.y_max,
        FACE.ascender(),
        FACE.descender(),
    ]
    .map(|units| thousandths(units.into()));
    pdf.font_descriptor(about)
        .name(FONT)
        .flags(FontFlags::SYMBOLIC)
        .bbox(pdf_writer::Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .ascent(ascent)
        .descent(descent)
        .cap_height(thousandths(font::CAPITAL))
        .stem_v(90.0)
        .font_file2(file);
    pdf.stream(file, &subsetter::subset(dejavu::sans::regular(), 0, &used).expect("the font is built in"));
    pdf.stream(meanings, &unicode.finish());
    pdf.stream(places, &numbers);
}

impl Drawing {
    pub fn pdf(&self) -> Vec<u8> {
        let (mut content, mut characters, scale) = (Content::new(), Vec::new(), POINTS_PER_MM as f32);
        content
            .transform([scale, 0.0, 0.0, scale, 0.0, 0.0])
            .set_line_cap(LineCapStyle::RoundCap)
            .set_line_join(LineJoinStyle::RoundJoin);
        for layer in Layer::ALL {
            content
                .set_line_width(layer.width() as f32)
                .set_dash_pattern(layer.dashes().iter().map(|&dash| dash as f32), 0.0);
            self.printed(layer).iter().for_each(|mark| paint(&mut content, mark, &mut characters));
        }
        let (mut pdf, [catalog, pages, page, marks, font @ ..]) =
            (Pdf::new(), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(Ref::new));
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        let paper = pdf_writer::Rect::new(0.0, 0.0, self.size().x as f32 * scale, self.size().y as f32 * scale);
        pdf.page(page).parent(pages).media_box(paper).contents(marks).resources().fonts().pair(Name(b"F"), font[0]);
        pdf.stream(marks, &content.finish());
        embed(&mut pdf, &characters, font);
        pdf.finish()
    }
}
