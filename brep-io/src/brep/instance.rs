//! The files of a part's instances, as we write them. They differ in a few lines, so each is made from any other as text.

use super::locations::Locations;
use super::tokens::Tokens;
use super::write_geometry::Text;
use kernel_adapter::Transform;

pub(super) const HEAD: &str = "DBRep_DrawableShape\n\nCASCADE Topology V1, (c) Matra-Datavision\n";
const NO_LOCATIONS: &[u8] = b"Locations 0\n";
/// The lines of a section that has one location.
const LINES: usize = 5;

impl Text {
    pub(super) fn locations<'a>(&mut self, all: impl ExactSizeIterator<Item = &'a Transform>) -> &mut Self {
        self.word(&format!("Locations {}\n", all.len()));
        for by in all {
            self.word("1\n");
            by.rows().iter().for_each(|row| _ = self.numbers(row).word("\n"));
        }
        self
    }
}

/// The file of an instance, in three pieces, from the file of its original. The second is a range of that.
pub fn placed_brep(original: &[u8], by: &Transform) -> (Vec<u8>, std::ops::Range<usize>, &'static [u8]) {
    let mut head = Text::default();
    head.word(HEAD).locations([by].into_iter());
    (head.0.into_bytes(), HEAD.len() + NO_LOCATIONS.len()..original.len() - 2, b"1\n")
}

/// The reverse, if the file is such a one.
pub fn unplaced_brep(bytes: &[u8]) -> Option<(Vec<u8>, Transform)> {
    let rest = bytes.strip_prefix(HEAD.as_bytes())?.strip_suffix(b" 1\n").filter(|rest| rest.starts_with(b"Locations 1\n1\n"))?;
    let length = rest.split_inclusive(|&byte| byte == b'\n').take(LINES).map(<[u8]>::len).sum();
    let by = Locations::parse(&mut Tokens::new(&rest[..length])).ok()?.first().filter(Transform::is_rigid)?;
    Some(([HEAD.as_bytes(), NO_LOCATIONS, &rest[length..], b" 0\n"].concat(), by))
}
