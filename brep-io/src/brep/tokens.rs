//! The words and numbers of a `.brep` file.

use super::Result;
use crate::ReadError;
use kernel_adapter::Vec3;

#[derive(Clone)]
pub struct Tokens<'a> {
    bytes: &'a [u8],
    at: usize,
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, line: 1 }
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError { line: self.line, message: message.into() }
    }

    pub fn unexpected(&self, wanted: &str, found: &[u8]) -> ReadError {
        self.error(format!("expected {wanted}, found {:?}", String::from_utf8_lossy(&found[..found.len().min(40)])))
    }

    pub fn word(&mut self) -> Result<&'a [u8]> {
        while let Some(&byte) = self.bytes.get(self.at).filter(|byte| byte.is_ascii_whitespace()) {
            self.line += usize::from(byte == b'\n');
            self.at += 1;
        }
        let rest = &self.bytes[self.at..];
        let length = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
        self.at += length;
        if length == 0 { Err(self.error("the file ends too soon: it is cut off")) } else { Ok(&rest[..length]) }
    }

    pub fn peek(&self) -> Result<&'a [u8]> {
        self.clone().word()
    }

    pub fn parse<T: std::str::FromStr>(&self, word: &[u8], wanted: &str) -> Result<T> {
        std::str::from_utf8(word).ok().and_then(|text| text.parse().ok()).ok_or_else(|| self.unexpected(wanted, word))
    }

    pub fn whole(&mut self) -> Result<usize> {
        let word = self.word()?;
        self.parse(word, "a whole number")
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.whole()? != 0)
    }

    /// A number of things to come, which the rest of the file must have room for.
    pub fn count(&mut self) -> Result<usize> {
        match self.whole()? {
            count if count <= self.bytes.len() - self.at => Ok(count),
            count => {
                Err(self
                    .error(format!("the rest of the file is too short for {count} items: it is cut off or damaged")))
            }
        }
    }

    pub fn number(&mut self) -> Result<f64> {
        let word = self.word()?;
        self.parse(word, "a number").and_then(|value: f64| {
            if value.abs() < 1e150 { Ok(value) } else { Err(self.unexpected("a finite number", word)) }
        })
    }

    pub fn numbers<const N: usize>(&mut self) -> Result<[f64; N]> {
        let mut values = [0.0; N];
        values.iter_mut().try_for_each(|value| self.number().map(|number| *value = number)).map(|()| values)
    }

    /// A point in space, or in a parameter plane if `flat`.
    pub fn point(&mut self, flat: bool) -> Result<Vec3> {
        Ok(Vec3::new(self.number()?, self.number()?, if flat { 0.0 } else { self.number()? }))
    }

    pub fn skip(&mut self, words: usize) -> Result<()> {
        (0..words).try_for_each(|_| self.word().map(drop))
    }

    /// A heading, a count, and that many items.
    pub fn section<T>(&mut self, name: &str, mut item: impl FnMut(&mut Self, &[T]) -> Result<T>) -> Result<Vec<T>> {
        let word = self.word()?;
        if !word.eq_ignore_ascii_case(name.as_bytes()) {
            return Err(self.unexpected(&format!("the section {name}"), word));
        }
        let mut items = Vec::new();
        for _ in 0..self.count()? {
            items.push(item(self, &items)?);
        }
        Ok(items)
    }

    /// A reference, counted from 1, to one of `count` things. The result counts from 0.
    pub fn reference(&mut self, count: usize, what: &str) -> Result<usize> {
        let number = self.whole()?;
        self.resolve(number, count, what)
    }

    pub fn resolve(&self, number: usize, count: usize, what: &str) -> Result<usize> {
        if (1..=count).contains(&number) {
            Ok(number - 1)
        } else {
            Err(self.error(format!("there is no {what} {number}")))
        }
    }
}
