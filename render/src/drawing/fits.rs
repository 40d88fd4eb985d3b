//! The limits of ISO 286 for sizes up to 500 mm.

/// The upper ends of the steps of size, in mm. The tables below are in µm.
const STEPS: [u16; 13] = [3, 6, 10, 18, 30, 50, 80, 120, 180, 250, 315, 400, 500];
/// The tolerances of the grades 4 to 11. From 12 on, each is ten times that of five grades before.
const GRADES: [[i32; 13]; 8] = [
    [3, 4, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20],
    [4, 5, 6, 8, 9, 11, 13, 15, 18, 20, 23, 25, 27],
    [6, 8, 9, 11, 13, 16, 19, 22, 25, 29, 32, 36, 40],
    [10, 12, 15, 18, 21, 25, 30, 35, 40, 46, 52, 57, 63],
    [14, 18, 22, 27, 33, 39, 46, 54, 63, 72, 81, 89, 97],
    [25, 30, 36, 43, 52, 62, 74, 87, 100, 115, 130, 140, 155],
    [40, 48, 58, 70, 84, 100, 120, 140, 160, 185, 210, 230, 250],
    [60, 75, 90, 110, 130, 160, 190, 220, 250, 290, 320, 360, 400],
];
/// How near a shaft comes to its nominal size: from below up to h, and from above after that.
const SHAFTS: [(&str, [i32; 13]); 9] = [
    ("d", [20, 30, 40, 50, 65, 80, 100, 120, 145, 170, 190, 210, 230]),
    ("e", [14, 20, 25, 32, 40, 50, 60, 72, 85, 100, 110, 125, 135]),
    ("f", [6, 10, 13, 16, 20, 25, 30, 36, 43, 50, 56, 62, 68]),
    ("g", [2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 18, 20]),
    ("h", [0; 13]),
    ("k", [0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 5]),
    ("m", [2, 4, 6, 7, 8, 9, 11, 13, 15, 17, 20, 21, 23]),
    ("n", [4, 8, 10, 12, 15, 17, 20, 23, 27, 31, 34, 37, 40]),
    ("p", [6, 12, 15, 18, 22, 26, 32, 37, 43, 50, 56, 62, 68]),
];
/// The same for r and s, which have finer steps.
const FINE_STEPS: [u16; 22] =
    [3, 6, 10, 18, 30, 50, 65, 80, 100, 120, 140, 160, 180, 200, 225, 250, 280, 315, 355, 400, 450, 500];
const PRESSED: [(&str, [i32; 22]); 2] = [
    ("r", [10, 15, 19, 23, 28, 34, 41, 43, 51, 54, 63, 65, 68, 77, 80, 84, 94, 98, 108, 114, 126, 132]),
    ("s", [14, 19, 23, 28, 35, 43, 53, 59, 71, 79, 92, 100, 108, 122, 130, 140, 158, 170, 190, 208, 232, 252]),
];
const LETTERS: &str = "a b c cd d e ef f fg g h j js k m n p r s t u v x y z za zb zc";

/// A class of tolerance, such as H7.
pub struct Fit {
    /// In lower case.
    letters: String,
    grade: usize,
    pub is_hole: bool,
}

impl Fit {
    pub fn parse(class: &str) -> Option<Self> {
        let (own, digits) = class.split_at(class.find(|each: char| each.is_ascii_digit())?);
        let (letters, grade) =
            (own.to_ascii_lowercase(), digits.parse().ok().filter(|grade| (1..=18).contains(grade))?);
        let is_hole = own == own.to_ascii_uppercase();
        (LETTERS.split(' ').any(|known| known == letters) && (is_hole || own == letters)).then_some(Self {
            letters,
            grade,
            is_hole,
        })
    }

    /// The upper and the lower deviation in mm, for the letters and the grades that are in the tables.
    pub fn deviations(&self, size: f64) -> Option<[f64; 2]> {
        let step = |steps: &[u16]| steps.iter().position(|&end| size <= f64::from(end) + 1e-6);
        let (at, grade, letters) = (step(&STEPS)?, self.grade, self.letters.as_str());
        let width = |grade: usize| {
            Some(GRADES.get(grade.checked_sub(4)?).map(|row| row[at]).unwrap_or(0)).filter(|&width| width > 0)
        };
        let whole = width(grade).or_else(|| Some(10 * width(grade.checked_sub(5)?)?))?;
        if letters == "js" {
            return Some([5e-4, -5e-4].map(|half| half * f64::from(whole)));
        }
        let coarse = SHAFTS.iter().find(|row| row.0 == letters).map(|row| row.1[at]);
        let nearest = coarse.or_else(|| Some(PRESSED.iter().find(|row| row.0 == letters)?.1[step(&FINE_STEPS)?]))?;
        let upper = match (self.is_hole, letters) {
            (false, "d" | "e" | "f" | "g" | "h") => -nearest,
            (false, "k") if grade > 7 => whole,
            (false, _) => nearest + whole,
            (true, "d" | "e" | "f" | "g" | "h") => nearest + whole,
            (true, "k") if grade > 8 => return None,
            (true, "n") if grade > 8 && at > 0 => 0,
            // The standard's one exception to its rule.
            (true, "m") if grade == 6 && STEPS[at] == 315 => -9,
            // A fine hole fits the shaft h of one grade finer as that shaft's letter fits the hole H.
            (true, _) if at > 0 && grade <= if letters < "p" { 8 } else { 7 } => whole - width(grade - 1)? - nearest,
            (true, _) => -nearest,
        };
        Some([upper, upper - whole].map(|deviation| f64::from(deviation) / 1e3))
    }
}
