//! Branches, loops and handlers, and the ways out of them.
//!
//! A `finally` is compiled once. Each way into it leaves in a slot the place to come back to.

use super::{Compiler, Kind};
use crate::code::Op;
use crate::{Result, Value};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};

/// One `with` statement has no more context managers than this.
const MOST_MANAGERS: usize = 8;

/// Something that a statement is inside.
pub enum Block {
    Loop {
        start: usize,
        breaks: Vec<usize>,
    },
    Try,
    /// With the slot for the way back, and the jumps to its `finally`.
    Guarded {
        back: usize,
        entries: Vec<usize>,
    },
    /// With the slot of the exception.
    Handler(usize),
}

impl Compiler<'_> {
    pub(super) fn branch(&mut self, branch: &ast::StmtIf) -> Result<()> {
        let others = branch.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
        let mut ends = Vec::new();
        for (test, body) in [(Some(&*branch.test), &branch.body)].into_iter().chain(others) {
            self.expressions(test)?;
            let skip = test.map(|_| self.emit(Op::JumpIf(false, 0)));
            self.body(body)?;
            ends.push(self.emit(Op::Jump(0)));
            self.land(skip);
        }
        self.land(ends);
        Ok(())
    }

    /// The rest of a loop that began at `start`, and that ends with the jump `exit`.
    fn looped(&mut self, [start, exit]: [usize; 2], body: &[Stmt], otherwise: &[Stmt]) -> Result<()> {
        self.unit.blocks.push(Block::Loop { start, breaks: Vec::new() });
        self.body(body)?;
        self.emit(Op::Jump(start));
        self.land([exit]);
        let block = self.unit.blocks.pop();
        self.body(otherwise)?;
        if let Some(Block::Loop { breaks, .. }) = block {
            self.land(breaks);
        }
        Ok(())
    }

    pub(super) fn while_loop(&mut self, repeat: &ast::StmtWhile) -> Result<()> {
        let start = self.emit(Op::Turn);
        self.expression(&repeat.test)?;
        let exit = self.emit(Op::JumpIf(false, 0));
        self.looped([start, exit], &repeat.body, &repeat.orelse)
    }

    /// Starts a loop over the top of the stack, and pushes an item. Gives its start, and the jump that ends it.
    pub(super) fn each(&mut self) -> [usize; 2] {
        self.emit(Op::Iterate);
        let (iterator, start) = (self.keep(), self.here());
        self.get(iterator);
        [start, self.emit(Op::Next(0))]
    }

    pub(super) fn for_loop(&mut self, repeat: &ast::StmtFor) -> Result<()> {
        self.expression(&repeat.iter)?;
        let ends = self.each();
        self.assign(&repeat.target)?;
        self.looped(ends, &repeat.body, &repeat.orelse)
    }

    pub(super) fn yield_from(&mut self, source: &Expr) -> Result<()> {
        self.expression(source)?;
        let ends = self.each();
        self.give()?;
        self.emit(Op::Pop);
        self.looped(ends, &[], &[])
    }

    /// Runs the `finally` of the block at a depth, and comes back.
    fn finish(&mut self, depth: usize) {
        let Block::Guarded { back, .. } = self.unit.blocks[depth] else { return };
        self.push(self.here() + 3);
        self.put(back);
        let jump = self.emit(Op::Jump(0));
        if let Block::Guarded { entries, .. } = &mut self.unit.blocks[depth] {
            entries.push(jump);
        }
    }

    /// Leaves all but the outermost `kept` blocks.
    fn unwind(&mut self, kept: usize) {
        for depth in (kept..self.unit.blocks.len()).rev() {
            if matches!(self.unit.blocks[depth], Block::Try | Block::Guarded { .. }) {
                self.emit(Op::EndTry);
                self.finish(depth);
            }
        }
    }

    pub(super) fn leave_loop(&mut self, breaks_out: bool) -> Result<()> {
        let Some(depth) = self.unit.blocks.iter().rposition(|block| matches!(block, Block::Loop { .. })) else {
            return self.refuse("break and continue must be in a loop");
        };
        self.unwind(depth);
        let jump = self.here();
        if let Block::Loop { start, breaks } = &mut self.unit.blocks[depth] {
            breaks.extend(breaks_out.then_some(jump));
            let start = *start;
            self.emit(Op::Jump(start));
        }
        Ok(())
    }

    pub(super) fn leave_function(&mut self, value: Option<&Expr>) -> Result<()> {
        if self.unit.kind != Kind::Function {
            return self.refuse("'return' outside function");
        }
        self.or_none(value)?;
        if !self.unit.blocks.is_empty() {
            let result = self.keep();
            self.unwind(0);
            self.get(result);
        }
        self.emit(Op::Return);
        Ok(())
    }

    pub(super) fn raise(&mut self, raise: &ast::StmtRaise) -> Result<()> {
        let handled = |block: &Block| if let Block::Handler(exception) = block { Some(*exception) } else { None };
        match (&raise.exc, &raise.cause, self.unit.blocks.iter().rev().find_map(handled)) {
            (Some(exception), None, _) => self.expression(exception)?,
            (Some(exception), Some(cause), _) => {
                self.emit(Op::Builtin("_caused"));
                self.expressions([&**exception, cause])?;
                self.emit(Op::Call(2, Vec::new()));
            }
            (None, _, Some(exception)) => self.get(exception),
            (None, _, None) => return self.refuse("a bare raise must be in an except block"),
        }
        self.emit(Op::Raise);
        Ok(())
    }

    /// Compiles `body`, and `last` to run however that ends. If it is by an exception, `failed` goes first: it has the slot of
    /// that, and gives any jumps that drop it.
    fn guarded(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<()>,
        failed: impl FnOnce(&mut Self, usize) -> Vec<usize>,
        last: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (back, depth, handler) = (self.slot(), self.unit.blocks.len(), self.emit(Op::Try(0)));
        self.unit.blocks.push(Block::Guarded { back, entries: Vec::new() });
        body(self)?;
        self.unwind(depth);
        let end = self.emit(Op::Jump(0));
        self.land([handler]);
        let exception = self.keep();
        let dropped = failed(self, exception);
        self.finish(depth);
        self.get(exception);
        self.emit(Op::Raise);
        if let Some(Block::Guarded { entries, .. }) = self.unit.blocks.pop() {
            self.land(entries);
        }
        last(self)?;
        self.get(back);
        self.emit(Op::JumpBack);
        self.land(dropped.into_iter().chain([end]));
        Ok(())
    }

    pub(super) fn attempt(&mut self, attempt: &ast::StmtTry) -> Result<()> {
        match attempt.finalbody.is_empty() {
            true => self.handled(attempt),
            false => {
                self.guarded(|this| this.handled(attempt), |_, _| Vec::new(), |this| this.body(&attempt.finalbody))
            }
        }
    }

    fn handled(&mut self, attempt: &ast::StmtTry) -> Result<()> {
        let failed = self.emit(Op::Try(0));
        self.unit.blocks.push(Block::Try);
        self.body(&attempt.body)?;
        self.unit.blocks.pop();
        self.emit(Op::EndTry);
        self.body(&attempt.orelse)?;
        let mut ends = vec![self.emit(Op::Jump(0))];
        self.land([failed]);
        let exception = self.keep();
        self.unit.blocks.push(Block::Handler(exception));
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let mut skip = None;
            if let Some(class) = &handler.type_ {
                self.emit(Op::Builtin("isinstance"));
                self.get(exception);
                self.expression(class)?;
                self.emit(Op::Call(2, Vec::new()));
                skip = Some(self.emit(Op::JumpIf(false, 0)));
            }
            if let Some(name) = &handler.name {
                self.get(exception);
                self.store(name);
            }
            self.body(&handler.body)?;
            ends.push(self.emit(Op::Jump(0)));
            self.land(skip);
        }
        self.unit.blocks.pop();
        self.get(exception);
        self.emit(Op::Raise);
        self.land(ends);
        Ok(())
    }

    pub(super) fn with(&mut self, items: &[ast::WithItem], body: &[Stmt]) -> Result<()> {
        let [item, others @ ..] = items else { return self.body(body) };
        if others.len() >= MOST_MANAGERS {
            return self.refuse("this with statement nests too many blocks");
        }
        self.emit(Op::Builtin("_Context"));
        self.expression(&item.context_expr)?;
        self.emit_all([Op::Call(1, Vec::new()), Op::Copy(0)]);
        let context = self.keep();
        self.emit(Op::Attribute("value".into()));
        match &item.optional_vars {
            Some(target) => self.assign(target)?,
            None => self.emit_all([Op::Pop]),
        }
        let leave = move |this: &mut Self, exception: Option<usize>| {
            this.get(context);
            this.emit(Op::Attribute("leave".into()));
            match exception {
                Some(exception) => this.get(exception),
                None => this.push(Value::None),
            }
            this.emit(Op::Call(1, Vec::new()));
        };
        let failed = |this: &mut Self, exception: usize| {
            leave(this, Some(exception));
            vec![this.emit(Op::JumpIf(true, 0))]
        };
        let last = |this: &mut Self| {
            leave(this, None);
            this.emit(Op::Pop);
            Ok(())
        };
        self.guarded(|this| this.with(others, body), failed, last)
    }
}
