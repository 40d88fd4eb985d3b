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

/// What the files of all instances share with the file of their original.
pub fn brep_core(original: &[u8]) -> &[u8] {
    &original[HEAD.len() + NO_LOCATIONS.len()..original.len() - 2]
}

/// What comes before and after that in the file of one instance.
pub fn brep_wrapping(by: &Transform) -> [Vec<u8>; 2] {
    let mut head = Text::default();
    head.word(HEAD).locations([by].into_iter());
    [head.0.into_bytes(), b"1\n".into()]
}

/// The file of its original and its placement, if a file is that of one instance.
pub fn unplaced_brep(bytes: &[u8]) -> Option<(Vec<u8>, Transform)> {
    let rest = bytes
        .strip_prefix(HEAD.as_bytes())?
        .strip_suffix(b" 1\n")
        .filter(|rest| rest.starts_with(b"Locations 1\n1\n"))?;
    let length = rest.split_inclusive(|&byte| byte == b'\n').take(LINES).map(<[u8]>::len).sum();
    let by = Locations::parse(&mut Tokens::new(&rest[..length])).ok()?.first().filter(Transform::is_rigid)?;
    Some(([HEAD.as_bytes(), NO_LOCATIONS, &rest[length..], b" 0\n"].concat(), by))
}
