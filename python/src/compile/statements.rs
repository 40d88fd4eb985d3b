//! Statements that have no block of their own, and assignment.

use super::{Compiler, Kind};
use crate::Result;
use crate::code::Op;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

impl Compiler<'_> {
    pub(super) fn body(&mut self, statements: &[Stmt]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.within(statement, |this| this.statement(statement)))
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        match statement {
            Stmt::Expr(own) => match &*own.value {
                Expr::YieldFrom(from) => self.yield_from(&from.value)?,
                value => self.expression(value).map(|()| self.emit_all([Op::Pop]))?,
            },
            Stmt::Assign(assign) => {
                self.expression(&assign.value)?;
                self.emit_all((1..assign.targets.len()).map(|_| Op::Copy(0)));
                assign.targets.iter().try_for_each(|target| self.assign(target))?;
            }
            Stmt::AnnAssign(assign) => self.annotated(assign)?,
            Stmt::AugAssign(assign) => self.augmented(assign)?,
            Stmt::TypeAlias(alias) => {
                self.emit(Op::Builtin("object"));
                self.assign(&alias.name)?;
            }
            Stmt::Delete(delete) => delete.targets.iter().try_for_each(|target| self.delete(target))?,
            Stmt::Assert(assert) => self.assert(assert)?,
            Stmt::Import(import) => import.names.iter().try_for_each(|alias| self.import(alias))?,
            Stmt::ImportFrom(import) => self.import_from(import)?,
            Stmt::FunctionDef(function) if !function.is_async => self.function(function)?,
            Stmt::ClassDef(class) => self.class(class)?,
            Stmt::If(branch) => self.branch(branch)?,
            Stmt::While(repeat) => self.while_loop(repeat)?,
            Stmt::For(repeat) if !repeat.is_async => self.for_loop(repeat)?,
            Stmt::Break(_) => self.leave_loop(true)?,
            Stmt::Continue(_) => self.leave_loop(false)?,
            Stmt::Return(leave) => self.leave_function(leave.value.as_deref())?,
            Stmt::Try(attempt) if !attempt.is_star => self.attempt(attempt)?,
            Stmt::With(with) if !with.is_async => self.with(&with.items, &with.body)?,
            Stmt::Raise(raise) => self.raise(raise)?,
            Stmt::Match(choice) => self.choice(choice)?,
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) => {}
            _ => return self.refuse("there is no async and no except* here"),
        }
        Ok(())
    }

    /// Gives a target the top of the stack.
    pub(super) fn assign(&mut self, target: &Expr) -> Result<()> {
        self.within(target, |this| {
            match target {
                Expr::Name(name) => this.store(&name.id),
                Expr::Attribute(own) => {
                    this.expression(&own.value)?;
                    this.emit(Op::SetAttribute(own.attr.as_str().into()));
                }
                Expr::Subscript(own) => {
                    this.expressions([&*own.value, &own.slice])?;
                    this.emit(Op::SetItem);
                }
                Expr::Starred(own) => this.assign(&own.value)?,
                Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                    this.emit(Op::Unpack { count: elts.len(), star: elts.iter().position(Expr::is_starred_expr) });
                    elts.iter().try_for_each(|item| this.assign(item))?;
                }
                _ => return this.refuse("cannot assign to this"),
            }
            Ok(())
        })
    }

    /// An annotation is never evaluated. A class keeps its text.
    fn annotated(&mut self, assign: &ast::StmtAnnAssign) -> Result<()> {
        if let (Kind::Class, Expr::Name(name)) = (self.unit.kind, &*assign.target) {
            self.push(&self.source[assign.annotation.range()]);
            self.load("__annotations__");
            self.push(name.id.as_str());
            self.emit(Op::SetItem);
        }
        assign.value.iter().try_for_each(|value| self.expression(value).and_then(|()| self.assign(&assign.target)))
    }

    fn augmented(&mut self, assign: &ast::StmtAugAssign) -> Result<()> {
        let put_back = match &*assign.target {
            Expr::Attribute(own) => {
                self.expression(&own.value)?;
                self.emit_all([Op::Copy(0), Op::Attribute(own.attr.as_str().into())]);
                Some([Op::Sink(1), Op::SetAttribute(own.attr.as_str().into())])
            }
            Expr::Subscript(own) => {
                self.expressions([&*own.value, &own.slice])?;
                self.emit_all([Op::Copy(1), Op::Copy(1), Op::Item]);
                Some([Op::Sink(2), Op::SetItem])
            }
            name => self.expression(name).map(|()| None)?,
        };
        self.expression(&assign.value)?;
        self.emit(Op::Binary { operator: assign.op, in_place: true });
        match put_back {
            Some(ops) => self.emit_all(ops),
            None => self.assign(&assign.target)?,
        }
        Ok(())
    }

    fn delete(&mut self, target: &Expr) -> Result<()> {
        let op = match target {
            Expr::Name(name) => Op::Delete(self.variable(&name.id), name.id.as_str().into()),
            Expr::Attribute(own) => {
                self.expression(&own.value).map(|()| Op::DeleteAttribute(own.attr.as_str().into()))?
            }
            Expr::Subscript(own) => self.expressions([&*own.value, &own.slice]).map(|()| Op::DeleteItem)?,
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                return elts.iter().try_for_each(|item| self.delete(item));
            }
            _ => return self.refuse("cannot delete this"),
        };
        self.emit(op);
        Ok(())
    }

    fn assert(&mut self, assert: &ast::StmtAssert) -> Result<()> {
        self.expression(&assert.test)?;
        let holds = self.emit(Op::JumpIf(true, 0));
        self.emit(Op::Builtin("AssertionError"));
        self.expressions(assert.msg.as_deref())?;
        self.emit_all([Op::Call(assert.msg.iter().count(), Vec::new()), Op::Raise]);
        self.land([holds]);
        Ok(())
    }

    fn import(&mut self, alias: &ast::Alias) -> Result<()> {
        self.emit(Op::Import(alias.name.as_str().into()));
        if alias.asname.is_none() && alias.name.contains('.') {
            return self.refuse("write: from ... import ...");
        }
        self.store(alias.asname.as_ref().unwrap_or(&alias.name));
        Ok(())
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom) -> Result<()> {
        let module = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        for alias in &import.names {
            self.emit(Op::Import(module.as_str().into()));
            if &alias.name == "*" {
                self.emit(Op::ImportAll);
            } else {
                self.emit(Op::Attribute(alias.name.as_str().into()));
                self.store(alias.asname.as_ref().unwrap_or(&alias.name));
            }
        }
        Ok(())
    }
}
