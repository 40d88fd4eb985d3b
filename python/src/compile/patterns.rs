//! The `match` statement. Functions of the library take a subject apart, and give None if it has another form.

use super::Compiler;
use crate::code::Op;
use crate::{Result, Value};
use ruff_python_ast::{self as ast, CmpOp, Pattern, Singleton};

impl Compiler<'_> {
    pub(super) fn choice(&mut self, choice: &ast::StmtMatch) -> Result<()> {
        self.expression(&choice.subject)?;
        let (subject, mut ends) = (self.keep(), Vec::new());
        for case in &choice.cases {
            let mut misses = self.pattern(&case.pattern, subject)?;
            self.expressions(case.guard.as_deref())?;
            misses.extend(case.guard.as_ref().map(|_| self.emit(Op::JumpIf(false, 0))));
            self.body(&case.body)?;
            ends.push(self.emit(Op::Jump(0)));
            self.land(misses);
        }
        self.land(ends);
        Ok(())
    }

    /// Tests the value in a slot. Gives the jumps that are taken if it does not fit.
    fn pattern(&mut self, pattern: &Pattern, subject: usize) -> Result<Vec<usize>> {
        match pattern {
            Pattern::MatchValue(own) => self.expression(&own.value).map(|()| self.compared(subject, CmpOp::Eq)),
            Pattern::MatchSingleton(own) => {
                self.push((own.value != Singleton::None).then_some(own.value == Singleton::True));
                Ok(self.compared(subject, CmpOp::Is))
            }
            Pattern::MatchStar(own) => Ok(self.captured(subject, own.name.as_deref(), Vec::new())),
            Pattern::MatchAs(own) => {
                let misses = own.pattern.as_ref().map_or(Ok(Vec::new()), |inner| self.pattern(inner, subject))?;
                Ok(self.captured(subject, own.name.as_deref(), misses))
            }
            Pattern::MatchOr(own) => {
                let mut hits = Vec::new();
                for option in &own.patterns {
                    let misses = self.pattern(option, subject)?;
                    hits.push(self.emit(Op::Jump(0)));
                    self.land(misses);
                }
                let miss = self.emit(Op::Jump(0));
                self.land(hits);
                Ok(vec![miss])
            }
            Pattern::MatchSequence(own) => {
                self.push(own.patterns.len());
                self.push(own.patterns.iter().position(Pattern::is_match_star));
                self.parts("_match_sequence", subject, &Vec::from_iter(&own.patterns), None)
            }
            Pattern::MatchMapping(own) => {
                self.list(&own.keys)?;
                self.push(own.rest.is_some());
                self.parts("_match_mapping", subject, &Vec::from_iter(&own.patterns), own.rest.as_deref())
            }
            Pattern::MatchClass(own) => {
                let ast::PatternArguments { patterns, keywords, .. } = &own.arguments;
                self.expression(&own.cls)?;
                let names = keywords.iter().map(|keyword| Value::from(keyword.attr.as_str()));
                self.push(Value::tuple(patterns.iter().map(|_| Value::None).chain(names)));
                let inner = Vec::from_iter(patterns.iter().chain(keywords.iter().map(|keyword| &keyword.pattern)));
                self.parts("_match_class", subject, &inner, None)
            }
        }
    }

    fn compared(&mut self, subject: usize, operator: CmpOp) -> Vec<usize> {
        self.get(subject);
        self.emit_all([Op::Sink(1), Op::Compare(operator)]);
        vec![self.emit(Op::JumpIf(false, 0))]
    }

    fn captured(&mut self, subject: usize, name: Option<&str>, misses: Vec<usize>) -> Vec<usize> {
        if let Some(name) = name {
            self.get(subject);
            self.store(name);
        }
        misses
    }

    /// Calls a function with the two values on the stack and the subject, and tests the parts that it gives.
    fn parts(
        &mut self,
        function: &'static str,
        subject: usize,
        inner: &[&Pattern],
        rest: Option<&str>,
    ) -> Result<Vec<usize>> {
        self.emit_all([Op::Builtin(function), Op::Sink(2)]);
        self.get(subject);
        self.emit(Op::Call(3, Vec::new()));
        let (parts, count) = (self.keep(), inner.len() + rest.iter().count());
        self.push(Value::None);
        let mut misses = self.compared(parts, CmpOp::IsNot);
        self.get(parts);
        self.emit(Op::Unpack { count, star: None });
        let slots = Vec::from_iter((0..count).map(|_| self.keep()));
        for (pattern, &part) in inner.iter().zip(&slots) {
            misses.extend(self.pattern(pattern, part)?);
        }
        Ok(self.captured(slots.last().copied().unwrap_or(parts), rest, misses))
    }
}
