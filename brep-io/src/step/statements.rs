//! The statements of a STEP file, copied plainly: with no comments, and with no spaces or small letters but those in strings.
//!
//! A long file is cut after some of its semicolons, and the runs are scanned side by side. A semicolon may also be in a string or
//! a comment. The run before it then does not end with a statement, and is scanned on to the end of the file.

use kernel_adapter::numeric::map_all;
use std::ops::Range;

/// About how many bytes a run has.
const RUN: usize = 32 << 10;

pub struct Statement {
    /// Where it is in the file, up to its semicolon.
    pub source: Range<usize>,
    pub line: usize,
    /// Where it is in the plain text.
    pub plain: Range<usize>,
}

#[derive(Default)]
pub struct Statements {
    pub plain: Vec<u8>,
    pub all: Vec<Statement>,
    /// The line ends before the last semicolon, and the place after it.
    pub line_ends: usize,
    end: usize,
}

/// The bytes that cannot be copied as they are.
const IS_SPECIAL: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte] = matches!(byte as u8, 0..=b' ' | b';' | b'/' | b'\'' | b'a'..=b'z');
        byte += 1;
    }
    table
};

/// Copies one statement plainly. Line ends may come anywhere, and mean nothing.
struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    line: usize,
}

impl Scanner<'_> {
    /// Moves past the next `end`, and gives what came before.
    fn until<const N: usize>(&mut self, end: &[u8; N]) -> Option<&[u8]> {
        let rest = &self.bytes[self.at..];
        let passed = &rest[..rest.array_windows().position(|window| window == end)?];
        self.at += passed.len() + N;
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        Some(passed)
    }

    /// Gives the place and the line at which the statement starts, unless the file ends first.
    fn statement(&mut self, plain: &mut Vec<u8>) -> Option<(usize, usize)> {
        let mut start = None;
        loop {
            let byte = *self.bytes.get(self.at)?;
            self.at += 1;
            match byte {
                b';' => return start.or(Some((self.at, self.line))),
                b'\n' => self.line += 1,
                ..=b' ' => {}
                b'/' if self.bytes.get(self.at) == Some(&b'*') => {
                    self.at += 1;
                    self.until(b"*/")?;
                }
                b'\'' => {
                    plain.push(byte);
                    plain.extend(self.until(b"'")?.iter().filter(|byte| !b"\r\n".contains(byte)));
                    plain.push(byte);
                }
                _ => {
                    start = start.or(Some((self.at - 1, self.line)));
                    let (rest, from) = (&self.bytes[self.at..], plain.len());
                    let run = rest.iter().position(|&byte| IS_SPECIAL[usize::from(byte)]).unwrap_or(rest.len());
                    plain.extend_from_slice(&self.bytes[self.at - 1..self.at + run]);
                    plain[from].make_ascii_uppercase();
                    self.at += run;
                }
            }
        }
    }
}

/// The plain text of the first statement alone.
pub fn first(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    Scanner { bytes, at: 0, line: 1 }.statement(&mut plain).map(|_| plain)
}

impl Statements {
    /// Those that are whole within a range of the bytes, whose lines are counted from its start.
    fn within(bytes: &[u8], range: Range<usize>) -> Self {
        let mut found = Self { plain: Vec::with_capacity(range.len()), ..Self::default() };
        let (mut scanner, mut from) = (Scanner { bytes: &bytes[..range.end], at: range.start, line: 1 }, 0);
        while let Some((start, line)) = scanner.statement(&mut found.plain) {
            let plain = from..found.plain.len();
            found.all.extend((!plain.is_empty()).then_some(Statement { source: start..scanner.at, line, plain }));
            (from, found.line_ends, found.end) = (found.plain.len(), scanner.line - 1, scanner.at);
        }
        found
    }

    fn append(&mut self, next: Self) {
        let (shift, line_ends) = (self.plain.len(), self.line_ends);
        self.all.extend(next.all.into_iter().map(|Statement { source, line, plain }| Statement {
            source,
            line: line + line_ends,
            plain: plain.start + shift..plain.end + shift,
        }));
        self.plain.extend(next.plain);
        (self.line_ends, self.end) = (line_ends + next.line_ends, next.end);
    }

    pub fn of(bytes: &[u8]) -> Self {
        let cut = |from: usize| Some(from + bytes[from..].iter().take(RUN).position(|&byte| byte == b';')? + 1);
        let inner = (RUN..bytes.len()).step_by(RUN).filter_map(cut);
        let cuts = Vec::from_iter([0].into_iter().chain(inner).chain([bytes.len()]));
        let ranges = Vec::from_iter(cuts.windows(2).map(|ends| ends[0]..ends[1]));
        let runs = map_all(&ranges, |range| Self::within(bytes, range.clone()));
        let mut whole = Self::default();
        whole.plain.reserve(runs.iter().map(|run| run.plain.len()).sum());
        whole.all.reserve(runs.iter().map(|run| run.all.len()).sum());
        for (run, range) in runs.into_iter().zip(ranges) {
            if range.end < bytes.len() && run.end < range.end {
                whole.append(Self::within(bytes, range.start..bytes.len()));
                break;
            }
            whole.append(run);
        }
        whole
    }
}
