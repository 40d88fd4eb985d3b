//! What a thread's designation means: its form, its sizes and its class.
//!
//! | Form | Written | Standards |
//! | --- | --- | --- |
//! | Metric | `M8`, `M8x1`, `M8x1-6H` | ISO 68-1, 261 and 965-1 |
//! | Unified | `1/4-20`, `1/4 UNF`, `#10-32 UNF-2A` | ASME B1.1 |
//! | Trapezoidal | `Tr20x4`, `Tr20-7e` | ISO 2901 to 2904 |
//! | Parallel pipe | `G1/2`, `G1 1/4 A` | ISO 228-1 |

use crate::numeric::arguments::size;
use crate::numeric::error::{Error, Result};
use std::fmt;

const INCH: f64 = 25.4;

/// Nominal diameters and their coarse pitches, from ISO 261.
#[rustfmt::skip]
pub(super) const COARSE: [(f64, f64); 30] = [
    (1.0, 0.25), (1.2, 0.25), (1.4, 0.3), (1.6, 0.35), (2.0, 0.4), (2.5, 0.45), (3.0, 0.5), (3.5, 0.6), (4.0, 0.7),
    (5.0, 0.8), (6.0, 1.0), (7.0, 1.0), (8.0, 1.25), (10.0, 1.5), (12.0, 1.75), (14.0, 2.0), (16.0, 2.0), (18.0, 2.5),
    (20.0, 2.5), (22.0, 2.5), (24.0, 3.0), (27.0, 3.0), (30.0, 3.5), (33.0, 3.5), (36.0, 4.0), (39.0, 4.0), (42.0, 4.5),
    (48.0, 5.0), (56.0, 5.5), (64.0, 6.0),
];

/// The same for trapezoidal threads.
#[rustfmt::skip]
const TRAPEZOIDAL: [(f64, f64); 22] = [
    (8.0, 1.5), (9.0, 2.0), (10.0, 2.0), (11.0, 2.0), (12.0, 3.0), (14.0, 3.0), (16.0, 4.0), (18.0, 4.0), (20.0, 4.0),
    (22.0, 5.0), (24.0, 5.0), (26.0, 5.0), (28.0, 5.0), (30.0, 6.0), (32.0, 6.0), (36.0, 6.0), (40.0, 7.0), (44.0, 7.0),
    (48.0, 8.0), (50.0, 8.0), (52.0, 8.0), (60.0, 9.0),
];

/// Unified sizes, with their threads to the inch in the coarse series and in the fine. #0 has only a fine one.
#[rustfmt::skip]
const UNIFIED: [(&str, [f64; 2]); 24] = [
    ("#0", [80.0, 80.0]), ("#1", [64.0, 72.0]), ("#2", [56.0, 64.0]), ("#3", [48.0, 56.0]), ("#4", [40.0, 48.0]),
    ("#5", [40.0, 44.0]), ("#6", [32.0, 40.0]), ("#8", [32.0, 36.0]), ("#10", [24.0, 32.0]), ("#12", [24.0, 28.0]),
    ("1/4", [20.0, 28.0]), ("5/16", [18.0, 24.0]), ("3/8", [16.0, 24.0]), ("7/16", [14.0, 20.0]), ("1/2", [13.0, 20.0]),
    ("9/16", [12.0, 18.0]), ("5/8", [11.0, 18.0]), ("3/4", [10.0, 16.0]), ("7/8", [9.0, 14.0]), ("1", [8.0, 12.0]),
    ("1 1/8", [7.0, 12.0]), ("1 1/4", [7.0, 12.0]), ("1 3/8", [6.0, 12.0]), ("1 1/2", [6.0, 12.0]),
];

/// Pipe sizes, with their major diameters in mm and their threads to the inch.
#[rustfmt::skip]
const PIPES: [(&str, f64, f64); 18] = [
    ("1/16", 7.723, 28.0), ("1/8", 9.728, 28.0), ("1/4", 13.157, 19.0), ("3/8", 16.662, 19.0), ("1/2", 20.955, 14.0),
    ("5/8", 22.911, 14.0), ("3/4", 26.441, 14.0), ("7/8", 30.201, 14.0), ("1", 33.249, 11.0), ("1 1/8", 37.897, 11.0),
    ("1 1/4", 41.91, 11.0), ("1 1/2", 47.803, 11.0), ("1 3/4", 53.746, 11.0), ("2", 59.614, 11.0), ("2 1/4", 65.71, 11.0),
    ("2 1/2", 75.184, 11.0), ("3", 87.884, 11.0), ("4", 113.03, 11.0),
];

/// The shape of a thread's section.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ThreadForm {
    /// ISO metric, with flanks 60° apart.
    Metric,
    /// The same in inches.
    Unified,
    /// With flanks 30° apart.
    Trapezoidal,
    /// Whitworth's, with flanks 55° apart. Its crests and roots are made flat.
    Pipe,
}

/// A thread with one start. It is made by parsing its designation, and prints as that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thread {
    /// Its nominal, or major, diameter.
    pub diameter: f64,
    /// How far it advances in a turn.
    pub pitch: f64,
    /// How far it goes from the open end of its face. With none, all the way.
    pub length: Option<f64>,
    /// The shape of its section.
    pub form: ThreadForm,
    /// Whether it goes in as it turns anticlockwise.
    pub left_handed: bool,
    /// The classes that were given for an inside thread and for an outside one, each as its grade and its letter.
    pub(super) classes: [Option<(u32, char)>; 2],
}

/// A size in inches, such as `1 1/4` or `0.25`, or a numbered one.
fn inches(text: &str) -> Option<f64> {
    let part = |part: &str| match (part.strip_prefix('#'), part.split_once('/')) {
        (Some(number), _) => Some(0.06 + 0.013 * f64::from(number.parse::<u8>().ok()?)),
        (_, Some((above, below))) => Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?),
        _ => part.parse().ok(),
    };
    text.split([' ', '-']).map(part).sum()
}

fn unknown() -> Error {
    Error::argument("a thread is written like M8, M8x1-6H, M8-LH, 1/4-20 UNC-2A, #10 UNF, Tr20x4 or G1/2")
}

/// A diameter and a pitch, such as `8x1`. Without a pitch it has that of a table.
fn in_millimetres(text: &str, prefix: &str, table: &[(f64, f64)]) -> Result<(f64, f64)> {
    match text.replace(' ', "").split(['x', 'X']).map(|part| part.parse().ok()).collect::<Option<Vec<f64>>>().as_deref()
    {
        Some(&[diameter, pitch]) => Ok((diameter, pitch)),
        Some(&[diameter]) => table.iter().copied().find(|known| known.0 == diameter).ok_or_else(|| {
            Error::argument(format!(
                "{prefix}{diameter} has no standard coarse pitch: give one, as in {prefix}{diameter}x1"
            ))
        }),
        _ => Err(unknown()),
    }
}

/// The diameter and the pitch of a size such as `1/4-20`, `10-32 UNF` or `1/4 UNC`.
fn unified(text: &str) -> Option<(f64, f64)> {
    let (text, series) =
        text.split_once("UN").map_or((text, None), |(text, series)| (text.trim_end_matches([' ', '-']), Some(series)));
    let counted =
        text.rsplit_once(['-', 'X']).and_then(|(size, count)| Some((size.trim(), count.trim().parse::<f64>().ok()?)));
    // A whole number with so fine a pitch is no size in inches.
    let is_numbered = |size: &str| {
        size.parse::<u8>().is_ok_and(|number| number <= 12 && counted.map_or(number != 1, |counted| counted.1 >= 24.0))
    };
    let size = counted.map_or(text, |counted| counted.0).trim_end_matches('"');
    let diameter = inches(&if is_numbered(size) { format!("#{size}") } else { size.into() })?;
    let standard = || {
        let counts = UNIFIED.iter().find(|known| inches(known.0) == Some(diameter))?.1;
        Some(counts[["C", "F"].iter().position(|known| Some(*known) == series)?])
    };
    let is_known = series.is_none_or(|series| ["", "C", "F", "EF", "S"].contains(&series));
    Some((diameter * INCH, INCH / counted.map(|counted| counted.1).or_else(standard).filter(|_| is_known)?))
}

/// Splits what ends a designation from the rest, if it is a class such as `6H`, `5g6g`, `2A` or `A`.
fn class(text: &str) -> Option<(&str, (u32, char))> {
    let at = text.rfind(['-', ' ', '/']).filter(|&at| text.len() - at <= 5)?;
    match Vec::from_iter(text[at + 1..].chars())[..] {
        [letter @ ('A' | 'B')] => Some((&text[..at], (0, letter))),
        [grade, letter] | [grade, letter, _, _] if "ABGHabcefgh".contains(letter) => {
            Some((&text[..at], (grade.to_digit(10)?, letter)))
        }
        _ => None,
    }
}

impl std::str::FromStr for Thread {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain =
            Vec::from_iter(text.replace('×', "x").replace(',', ".").split_whitespace().map(String::from)).join(" ");
        let hand = plain.to_ascii_uppercase().find("LH");
        let plain = hand
            .map_or(plain.clone(), |at| format!("{}{}", plain[..at].trim_end_matches([' ', '-']), &plain[at + 2..]));
        let (mut rest, mut classes) = (plain.as_str(), Vec::new());
        while let Some((before, class)) = class(rest) {
            classes.push(class);
            rest = before.trim_end_matches([' ', '-']);
        }
        let rest = rest.to_ascii_uppercase();
        let (form, (diameter, pitch)) = if let Some(sizes) = rest.strip_prefix('M') {
            (ThreadForm::Metric, in_millimetres(sizes, "M", &COARSE)?)
        } else if let Some(sizes) = rest.strip_prefix("TR") {
            (ThreadForm::Trapezoidal, in_millimetres(sizes, "Tr", &TRAPEZOIDAL)?)
        } else if let Some(size) = rest.strip_prefix('G') {
            let known = PIPES
                .iter()
                .find(|known| inches(known.0) == inches(size.trim().trim_end_matches('"')))
                .ok_or_else(unknown)?;
            (ThreadForm::Pipe, (known.1, INCH / known.2))
        } else {
            (ThreadForm::Unified, unified(&rest).ok_or_else(unknown)?)
        };
        let mut thread = Self { form, left_handed: hand.is_some(), ..Self::metric(diameter, pitch) };
        for (grade, letter) in classes {
            let (letter, is_outside) = match form {
                ThreadForm::Unified => (letter.to_ascii_uppercase(), letter.eq_ignore_ascii_case(&'a')),
                _ => (letter, letter.is_lowercase() || form == ThreadForm::Pipe),
            };
            thread.classes[usize::from(is_outside)] = Some((grade, letter));
            thread.allowance(!is_outside)?;
        }
        match size("the thread's diameter", diameter)? > 2.0 * size("the pitch", pitch)? {
            true => Ok(thread),
            false => Err(Error::argument(format!("a pitch of {pitch} is too coarse for a diameter of {diameter}"))),
        }
    }
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = (INCH / self.pitch) as f32;
        match self.form {
            ThreadForm::Metric => write!(f, "M{}x{}", self.diameter, self.pitch),
            ThreadForm::Trapezoidal => write!(f, "Tr{}x{}", self.diameter, self.pitch),
            ThreadForm::Pipe => {
                write!(f, "G{}", PIPES.iter().find(|known| known.1 == self.diameter).map_or("", |known| known.0))
            }
            ThreadForm::Unified => {
                match UNIFIED.iter().find(|known| inches(known.0).is_some_and(|size| size * INCH == self.diameter)) {
                    Some((size, [_, fine])) if *fine as f32 == count => write!(f, "{size}-{count} UNF"),
                    Some((size, [coarse, _])) if *coarse as f32 == count => write!(f, "{size}-{count} UNC"),
                    Some((size, _)) => write!(f, "{size}-{count} UN"),
                    None => write!(f, "{:?}-{count} UN", (self.diameter / INCH) as f32),
                }
            }
        }?;
        for (at, (grade, letter)) in self.classes.into_iter().flatten().enumerate() {
            if grade == 0 {
                write!(f, " {letter}")
            } else {
                write!(f, "{}{grade}{letter}", if at == 0 { '-' } else { '/' })
            }?;
        }
        f.write_str(if self.left_handed { "-LH" } else { "" })
    }
}

impl Thread {
    pub(super) fn metric(diameter: f64, pitch: f64) -> Self {
        Self { diameter, pitch, length: None, form: ThreadForm::Metric, left_handed: false, classes: [None; 2] }
    }

    /// The angle between a flank and the radius.
    pub(super) fn flank(&self) -> f64 {
        match self.form {
            ThreadForm::Metric | ThreadForm::Unified => 30f64,
            ThreadForm::Trapezoidal => 15.0,
            ThreadForm::Pipe => 27.5,
        }
        .to_radians()
    }

    /// How far below the major radius the groove is half a pitch wide, and how deep the basic profile is.
    fn depths(&self) -> [f64; 2] {
        let sharp = self.pitch / (2.0 * self.flank().tan());
        match self.form {
            ThreadForm::Metric | ThreadForm::Unified => [0.375 * sharp, 0.625 * sharp],
            ThreadForm::Trapezoidal => [self.pitch / 4.0, self.pitch / 2.0],
            ThreadForm::Pipe => [sharp / 3.0, 2.0 * sharp / 3.0],
        }
    }

    pub(super) fn pitch_radius(&self) -> f64 {
        self.diameter / 2.0 - self.depths()[0]
    }

    pub(super) fn minor_radius(&self) -> f64 {
        self.diameter / 2.0 - self.depths()[1]
    }

    /// The diameter of the hole that is drilled for it.
    pub fn tap_drill(&self) -> f64 {
        self.diameter - self.pitch * if self.form == ThreadForm::Pipe { 1.1 } else { 1.0 }
    }

    /// How far its root goes past the other part's crest.
    pub(super) fn clearance(&self, inside: bool) -> f64 {
        match (self.form, self.pitch) {
            (ThreadForm::Trapezoidal, ..2.0) => 0.1 * self.pitch,
            (ThreadForm::Trapezoidal, ..6.0) => 0.25,
            (ThreadForm::Trapezoidal, ..14.0) => 0.5,
            (ThreadForm::Trapezoidal, _) => 1.0,
            (ThreadForm::Metric | ThreadForm::Unified, pitch) if !inside => 0.07 * pitch,
            (_, pitch) => 0.03 * pitch,
        }
    }

    /// By how much its diameters keep clear of the basic profile's. With no class given it is 6H or 6g, 2B or 2A, or 7H or 7e.
    pub(super) fn allowance(&self, inside: bool) -> Result<f64> {
        let (pitch, size) = (self.pitch, self.diameter / INCH);
        let usual = match (self.form, inside) {
            (ThreadForm::Metric, false) => (6, 'g'),
            (ThreadForm::Trapezoidal, false) => (7, 'e'),
            (ThreadForm::Unified, false) => (2, 'A'),
            _ => (0, ' '),
        };
        let ([own, other], kinds) =
            ([!inside, inside].map(|at| self.classes[usize::from(at)]), ["an outside", "an inside"]);
        if own.is_none() && other.is_some() {
            let [own, other] = [inside, !inside].map(|at| kinds[usize::from(at)]);
            return Err(Error::argument(format!("the class of {self} is for {other} thread, and this is {own} one")));
        }
        let microns = match (self.form, own.unwrap_or(usual)) {
            (_, (_, ' ')) | (ThreadForm::Pipe, (0, _)) | (ThreadForm::Unified, (1..=3, 'B') | (3, 'A')) => 0.0,
            (ThreadForm::Metric | ThreadForm::Trapezoidal, (3.., 'H' | 'h')) => 0.0,
            (ThreadForm::Metric, (3.., 'G' | 'g')) => (15.0 + 11.0 * pitch).min(80.0 * pitch),
            (ThreadForm::Metric, (3.., 'f')) => 30.0 + 11.0 * pitch,
            (ThreadForm::Trapezoidal, (3.., 'e')) if pitch > 3.0 => 47.49 * pitch.sqrt(),
            (ThreadForm::Metric | ThreadForm::Trapezoidal, (3.., 'e')) => 50.0 + 11.0 * pitch,
            (ThreadForm::Trapezoidal, (3.., 'c')) => {
                if pitch > 2.0 {
                    5.0 + 94.12 * pitch.sqrt()
                } else {
                    125.0 + 11.0 * pitch
                }
            }
            (ThreadForm::Unified, (1 | 2, 'A')) => {
                300.0 * INCH * (0.0015 * (size.cbrt() + size.sqrt()) + 0.015 * (pitch / INCH).powf(2.0 / 3.0))
            }
            (_, (grade, letter)) => {
                return Err(Error::argument(format!("this form of thread has no class {grade}{letter}")));
            }
        };
        Ok(microns / 1000.0)
    }
}
