//! Functions, classes and comprehensions: all that has names of its own.

use super::bindings::Bindings;
use super::{Compiler, Kind};
use crate::code::{Op, Signature};
use crate::{Result, Value};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Comprehension, Decorator, Expr, Parameters, Stmt};

/// A comprehension has no more `for` clauses than this.
const MOST_CLAUSES: usize = 20;

fn doc(body: &[Stmt]) -> Value {
    let text = body.first().and_then(Stmt::as_expr_stmt).and_then(|first| first.value.as_string_literal_expr());
    text.map(|text| text.value.to_str()).into()
}

impl Compiler<'_> {
    fn declare_parameters(&mut self, parameters: &Parameters) -> Result<()> {
        let names = Vec::from_iter(parameters.iter_non_variadic_params().map(|each| each.name().as_str()));
        let starred = [&parameters.vararg, &parameters.kwarg].into_iter().flatten().map(|each| each.name.as_str());
        names.iter().copied().chain(starred).for_each(|name| self.declare(name));
        if self.unit.code.slots != parameters.len() {
            return self.refuse("duplicate argument in function definition");
        }
        self.unit.code.signature = Signature {
            names: names.into_iter().map(Into::into).collect(),
            unnamed: parameters.posonlyargs.len(),
            positional: parameters.posonlyargs.len() + parameters.args.len(),
            has_rest: parameters.vararg.is_some(),
            has_keywords: parameters.kwarg.is_some(),
        };
        Ok(())
    }

    /// Pushes a function.
    fn closure(
        &mut self,
        name: &str,
        (parameters, bindings): (&Parameters, Bindings),
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        for parameter in parameters.iter_non_variadic_params() {
            match parameter.default() {
                Some(default) => self.expression(default)?,
                None => self.push(Value::Missing),
            }
        }
        self.emit(Op::List(parameters.iter_non_variadic_params().count()));
        let code = self.unit(Kind::Function, name, |this| {
            this.declare_parameters(parameters)?;
            if bindings.nonlocal.iter().any(|name| matches!(this.resolve(name), crate::code::Variable::Global)) {
                return this.refuse("no binding for a nonlocal name was found");
            }
            this.unit.names[0].extend(bindings.global.iter().map(|&name| (name.into(), None)));
            bindings.bound.iter().filter(|name| !bindings.nonlocal.contains(name)).for_each(|name| this.declare(name));
            body(this)
        })?;
        self.emit(Op::Function(code));
        Ok(())
    }

    fn decorated(
        &mut self,
        decorators: &[Decorator],
        name: &str,
        job: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expressions(decorators.iter().map(|decorator| &decorator.expression))?;
        job(self)?;
        self.emit_all(decorators.iter().map(|_| Op::Call(1, Vec::new())));
        self.store(name);
        Ok(())
    }

    pub(super) fn function(&mut self, function: &ast::StmtFunctionDef) -> Result<()> {
        let mut bindings = Bindings::default();
        bindings.visit_body(&function.body);
        self.decorated(&function.decorator_list, &function.name, |this| {
            this.closure(&function.name, (&function.parameters, bindings), |this| {
                this.unit.code.doc = doc(&function.body);
                this.body(&function.body)
            })
        })
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Result<()> {
        let (mut bindings, none) = (Bindings::default(), Parameters::default());
        bindings.visit_expr(&lambda.body);
        self.closure("<lambda>", (lambda.parameters.as_deref().unwrap_or(&none), bindings), |this| {
            this.expression(&lambda.body).map(|()| this.emit_all([Op::Return]))
        })
    }

    pub(super) fn class(&mut self, class: &ast::StmtClassDef) -> Result<()> {
        self.decorated(&class.decorator_list, &class.name, |this| {
            this.list(class.bases())?;
            this.keywords(class.keywords())?;
            let code = this.unit(Kind::Class, &class.name, |this| {
                this.declare("__class__");
                this.emit_all([Op::Dict, Op::Push(doc(&class.body))]);
                ["__doc__", "__annotations__"].into_iter().for_each(|name| this.store(name));
                this.body(&class.body)
            })?;
            this.emit(Op::Class(code));
            Ok(())
        })
    }

    /// Yields the top of the stack.
    pub(super) fn give(&mut self) -> Result<()> {
        self.unit.code.is_generator = true;
        self.emit(Op::Yield);
        if self.unit.kind == Kind::Function { Ok(()) } else { self.refuse("'yield' outside function") }
    }

    /// The loops of a comprehension, whose first sequence is on the stack, round `item`.
    fn clauses(&mut self, clauses: &[Comprehension], item: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if clauses.len() > MOST_CLAUSES || clauses.iter().any(|clause| clause.is_async) {
            return self.refuse("a comprehension has no async here, and at most 20 for clauses");
        }
        let (mut bindings, mut loops) = (Bindings::default(), Vec::new());
        clauses.iter().for_each(|clause| bindings.visit_expr(&clause.target));
        self.unit.names.push(Default::default());
        bindings.bound.iter().for_each(|name| self.declare(name));
        for clause in clauses {
            self.expressions((!loops.is_empty()).then_some(&clause.iter))?;
            let [start, exit] = self.each();
            self.assign(&clause.target)?;
            for test in &clause.ifs {
                self.expression(test)?;
                self.emit(Op::JumpIf(false, start));
            }
            loops.push([start, exit]);
        }
        item(self)?;
        for [start, exit] in loops.into_iter().rev() {
            self.emit(Op::Jump(start));
            self.land([exit]);
        }
        self.unit.names.pop();
        Ok(())
    }

    /// Pushes what `empty` makes, and has `add` put each turn's `parts` into it.
    pub(super) fn comprehension(
        &mut self,
        clauses: &[Comprehension],
        parts: &[&Expr],
        [empty, add]: [Op; 2],
    ) -> Result<()> {
        self.emit(empty);
        self.expression(&clauses[0].iter)?;
        self.clauses(clauses, |this| this.expressions(parts.iter().copied()).map(|()| this.emit_all([add])))
    }

    pub(super) fn generator(&mut self, generator: &ast::ExprGenerator) -> Result<()> {
        let code = self.unit(Kind::Function, "<genexpr>", |this| {
            this.unit.code.signature = Signature { names: vec!["".into()], positional: 1, ..Signature::default() };
            let sequence = this.slot();
            this.get(sequence);
            this.clauses(&generator.generators, |this| {
                this.expression(&generator.elt)?;
                this.give().map(|()| this.emit_all([Op::Pop]))
            })
        })?;
        self.emit_all([Op::List(0), Op::Function(code)]);
        self.expression(&generator.generators[0].iter)?;
        self.emit_all([Op::Iterate, Op::Call(1, Vec::new())]);
        Ok(())
    }
}
