//! The records of a STEP file. One pass finds them; each is parsed only when something refers to it, so drawings,
//! tolerances and parameter curves cost nothing more.

use super::statements::{Statement, Statements, first};
use super::values::{Entity, Parser};
use crate::{ReadError, Result};
use kernel_adapter::numeric::both;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Record {
    pub id: u64,
    pub line: usize,
    /// Where it is in the file, from its number to its semicolon.
    pub source: Range<usize>,
    /// Where its value is in the plain text.
    value: Range<usize>,
}

#[derive(Default)]
pub struct File {
    /// See [`Statements`].
    plain: Vec<u8>,
    pub records: Vec<Record>,
    positions: FxHashMap<u64, usize>,
    by_kind: FxHashMap<Vec<u8>, Vec<usize>>,
    /// Where the last data section ends.
    pub data_end: usize,
}

impl File {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if first(bytes).is_none_or(|first| !first.ends_with(b"ISO-10303-21")) {
            return Err(ReadError::new(
                1,
                "this is not a STEP file in UTF-8 or ASCII: it does not start with ISO-10303-21",
            ));
        }
        let Statements { plain, all, line_ends, .. } = Statements::of(bytes);
        let (mut file, mut in_data) =
            (Self { plain, records: Vec::with_capacity(all.len()), ..Self::default() }, false);
        for Statement { source, line, plain } in all {
            match &file.plain[plain.clone()] {
                b"END-ISO-10303-21" => return file.indexed(),
                b"ENDSEC" if in_data => (in_data, file.data_end) = (false, source.start),
                [b'D', b'A', b'T', b'A'] | [b'D', b'A', b'T', b'A', b'(', ..] => in_data = true,
                text if in_data => {
                    let head = text.strip_prefix(b"#").and_then(|rest| rest.split(|&byte| byte == b'=').next());
                    let id = head
                        .filter(|head| head.len() + 2 < text.len())
                        .and_then(|head| str::from_utf8(head).ok()?.parse().ok());
                    let (id, head) =
                        id.zip(head).ok_or_else(|| ReadError::new(line, "expected an entity, such as #1=NAME(...)"))?;
                    file.records.push(Record { id, line, source, value: plain.start + head.len() + 2..plain.end });
                }
                _ => {}
            }
        }
        Err(ReadError::new(line_ends + 1, "the file ends too soon: it is cut off, or a string is not closed"))
    }

    pub fn record(&self, id: u64) -> Option<&Record> {
        self.positions.get(&id).map(|&at| &self.records[at])
    }

    pub fn entity(&self, record: &Record) -> Result<Entity<'_>> {
        Parser::new(&self.plain[record.value.clone()]).entity(self, record)
    }

    /// The kind of a record, or each kind of a complex one, without parsing its values.
    fn kinds(&self, record: &Record) -> impl Iterator<Item = &[u8]> {
        let text = &self.plain[record.value.clone()];
        let (complex, mut rest) = text.strip_prefix(b"(").map_or((false, text), |inner| (true, inner));
        std::iter::from_fn(move || {
            let (kind, values) = rest.split_at(rest.iter().position(|&byte| byte == b'(')?);
            let (mut depth, mut quoted) = (0, false);
            let closes = |byte: &u8| {
                quoted ^= *byte == b'\'';
                depth += if quoted { 0 } else { i32::from(*byte == b'(') - i32::from(*byte == b')') };
                depth == 0
            };
            rest = complex.then(|| values.iter().position(closes)).flatten().map_or(&[], |end| &values[end + 1..]);
            Some(kind)
        })
    }

    /// Every entity of some kinds, simple or complex, in the file's order.
    pub fn all<'a>(&'a self, kinds: &'a [&str]) -> impl Iterator<Item = Result<Entity<'a>>> {
        let positions = kinds.iter().filter_map(|kind| self.by_kind.get(kind.as_bytes())).flatten();
        let positions = std::collections::BTreeSet::from_iter(positions.copied());
        positions.into_iter().map(|at| self.entity(&self.records[at]))
    }

    /// Every kind of entity that it has, with the positions of their records.
    pub fn census(&self) -> impl Iterator<Item = (&[u8], &[usize])> {
        self.by_kind.iter().map(|(kind, records)| (&kind[..], &records[..]))
    }

    fn positions(&self) -> Result<FxHashMap<u64, usize>> {
        let mut positions = FxHashMap::with_capacity_and_hasher(self.records.len(), Default::default());
        match self.records.iter().enumerate().find(|(at, record)| positions.insert(record.id, *at).is_some()) {
            Some((_, record)) => Err(ReadError::new(record.line, format!("#{} is defined twice", record.id))),
            None => Ok(positions),
        }
    }

    fn by_kind(&self) -> FxHashMap<Vec<u8>, Vec<usize>> {
        let mut by_kind: FxHashMap<&[u8], Vec<usize>> = FxHashMap::default();
        for (at, record) in self.records.iter().enumerate() {
            self.kinds(record).for_each(|kind| by_kind.entry(kind).or_default().push(at));
        }
        by_kind.into_iter().map(|(kind, records)| (kind.to_vec(), records)).collect()
    }

    fn indexed(self) -> Result<Self> {
        let (by_kind, positions) = both(|| self.by_kind(), || self.positions());
        Ok(Self { by_kind, positions: positions?, ..self })
    }
}
