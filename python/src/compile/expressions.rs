//! Expressions. Each leaves one value on the stack.

use super::{Compiler, Kind};
use crate::code::{Op, Variable};
use crate::values::parse_int;
use crate::{Result, Value};
use ruff_python_ast::{
    self as ast, BoolOp, ConversionFlag, Expr, FStringPart, InterpolatedStringElement, Keyword, Number,
};
use ruff_text_size::Ranged;

impl Compiler<'_> {
    pub(super) fn expressions<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) -> Result<()> {
        all.into_iter().try_for_each(|expression| self.expression(expression))
    }

    pub(super) fn or_none(&mut self, expression: Option<&Expr>) -> Result<()> {
        self.emit_all(expression.is_none().then_some(Op::Push(Value::None)));
        self.expressions(expression)
    }

    /// A chain such as `a + b + c` or `a.b().c()` nests to the left, and may be long. So that side is done in a loop.
    pub(super) fn expression(&mut self, expression: &Expr) -> Result<()> {
        let links = Vec::from_iter(std::iter::successors(Some(expression), |link| match link {
            Expr::BinOp(own) => Some(&*own.left),
            Expr::Attribute(own) => Some(&own.value),
            Expr::Subscript(own) => Some(&own.value),
            Expr::Call(own) => Some(&own.func),
            _ => None,
        }));
        links.into_iter().rev().try_for_each(|link| self.within(link, |this| this.link(link)))
    }

    /// The rest of an expression, once any that it is chained to is on the stack.
    fn link(&mut self, expression: &Expr) -> Result<()> {
        let last = match expression {
            Expr::BinOp(own) => {
                self.expression(&own.right).map(|()| Op::Binary { operator: own.op, in_place: false })?
            }
            Expr::Attribute(own) => Op::Attribute(own.attr.as_str().into()),
            Expr::Subscript(own) => self.expression(&own.slice).map(|()| Op::Item)?,
            Expr::Call(call) => self.call(call)?,
            Expr::UnaryOp(own) => self.expression(&own.operand).map(|()| Op::Unary(own.op))?,
            Expr::NoneLiteral(_) => Op::Push(Value::None),
            Expr::EllipsisLiteral(_) => Op::Push(Value::Ellipsis),
            Expr::BooleanLiteral(own) => Op::Push(own.value.into()),
            Expr::StringLiteral(own) => Op::Push(own.value.to_str().into()),
            Expr::NumberLiteral(own) => Op::Push(self.number(own)?),
            Expr::FString(own) => self.f_string(own)?,
            Expr::Tuple(own) => self.list(&own.elts).map(|()| Op::ToTuple)?,
            Expr::Set(own) => self.list(&own.elts).map(|()| Op::ToSet)?,
            Expr::SetComp(own) => {
                self.comprehension(&own.generators, &[&own.elt], [Op::List(0), Op::Append]).map(|()| Op::ToSet)?
            }
            Expr::Slice(own) => {
                [&own.lower, &own.upper, &own.step].into_iter().try_for_each(|part| self.or_none(part.as_deref()))?;
                self.emit(Op::List(3));
                Op::ToSlice
            }
            _ => return self.compound(expression),
        };
        self.emit(last);
        Ok(())
    }

    fn compound(&mut self, expression: &Expr) -> Result<()> {
        match expression {
            Expr::Name(name) => self.load(&name.id),
            Expr::Named(own) => {
                self.expression(&own.value)?;
                self.emit(Op::Copy(0));
                self.assign(&own.target)?;
            }
            Expr::BoolOp(own) => self.either(own)?,
            Expr::Compare(own) => self.comparison(own)?,
            Expr::If(own) => {
                self.expression(&own.test)?;
                let otherwise = self.emit(Op::JumpIf(false, 0));
                self.expression(&own.body)?;
                let end = self.emit(Op::Jump(0));
                self.land([otherwise]);
                self.expression(&own.orelse)?;
                self.land([end]);
            }
            Expr::List(own) => self.list(&own.elts)?,
            Expr::Dict(own) => {
                self.emit(Op::Dict);
                for item in &own.items {
                    self.expressions(item.key.iter().chain([&item.value]))?;
                    self.emit(if item.key.is_some() { Op::Insert } else { Op::Merge(false) });
                }
            }
            Expr::ListComp(own) => self.comprehension(&own.generators, &[&own.elt], [Op::List(0), Op::Append])?,
            Expr::DictComp(own) => {
                self.comprehension(&own.generators, &[&own.key, &own.value], [Op::Dict, Op::Insert])?
            }
            Expr::Generator(own) => self.generator(own)?,
            Expr::Lambda(own) => self.lambda(own)?,
            Expr::Yield(own) => self.or_none(own.value.as_deref()).and_then(|()| self.give())?,
            Expr::YieldFrom(_) => return self.refuse("yield from must be a statement by itself here"),
            Expr::Starred(_) => return self.refuse("can't use starred expression here"),
            _ => return self.refuse("there are no bytes, template strings or await here"),
        }
        Ok(())
    }

    fn number(&self, literal: &ast::ExprNumberLiteral) -> Result<Value> {
        match literal.value {
            Number::Int(_) => parse_int(&self.source[literal.range()], 0),
            Number::Float(number) => Ok(number.into()),
            Number::Complex { .. } => self.refuse("there are no complex numbers here"),
        }
    }

    pub(super) fn list(&mut self, items: &[Expr]) -> Result<()> {
        let (plain, others) = items.split_at(items.iter().position(Expr::is_starred_expr).unwrap_or(items.len()));
        self.expressions(plain)?;
        self.emit(Op::List(plain.len()));
        for item in others {
            self.expression(item.as_starred_expr().map_or(item, |starred| &starred.value))?;
            self.emit(if item.is_starred_expr() { Op::Extend } else { Op::Append });
        }
        Ok(())
    }

    /// Pushes a dict of a call's named arguments.
    pub(super) fn keywords(&mut self, keywords: &[Keyword]) -> Result<()> {
        self.emit(Op::Dict);
        for keyword in keywords {
            self.emit_all(keyword.arg.iter().flat_map(|name| [Op::Dict, Op::Push(name.as_str().into())]));
            self.expression(&keyword.value)?;
            self.emit_all(keyword.arg.iter().map(|_| Op::Insert).chain([Op::Merge(true)]));
        }
        Ok(())
    }

    fn call(&mut self, call: &ast::ExprCall) -> Result<Op> {
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        let is_super = call.arguments.is_empty() && call.func.as_name_expr().is_some_and(|name| name.id == "super");
        if is_super && self.outer.last().is_some_and(|unit| unit.kind == Kind::Class) && self.unit.code.slots > 0 {
            self.load("__class__");
            self.emit(Op::Load(Variable::Slot { up: 0, at: 0 }, "self".into()));
            return Ok(Op::Call(2, Vec::new()));
        }
        let names = keywords.iter().map(|keyword| keyword.arg.as_deref().map(Into::into)).collect::<Option<_>>();
        match names.filter(|_| !args.iter().any(Expr::is_starred_expr)) {
            Some(names) => {
                self.expressions(args.iter().chain(keywords.iter().map(|keyword| &keyword.value)))?;
                Ok(Op::Call(args.len(), names))
            }
            None => self.list(args).and_then(|()| self.keywords(keywords)).map(|()| Op::Apply),
        }
    }

    fn either(&mut self, own: &ast::ExprBoolOp) -> Result<()> {
        let mut ends = Vec::new();
        self.expression(&own.values[0])?;
        for value in &own.values[1..] {
            self.emit(Op::Copy(0));
            ends.push(self.emit(Op::JumpIf(own.op == BoolOp::Or, 0)));
            self.emit(Op::Pop);
            self.expression(value)?;
        }
        self.land(ends);
        Ok(())
    }

    fn comparison(&mut self, own: &ast::ExprCompare) -> Result<()> {
        let mut failures = Vec::new();
        self.expression(&own.left)?;
        for (at, (&operator, right)) in own.ops.iter().zip(&own.comparators).enumerate() {
            self.expression(right)?;
            if at + 1 == own.ops.len() {
                self.emit(Op::Compare(operator));
            } else {
                self.emit_all([Op::Copy(0), Op::Sink(2), Op::Compare(operator)]);
                failures.push(self.emit(Op::JumpIf(false, 0)));
            }
        }
        if !failures.is_empty() {
            let end = self.emit(Op::Jump(0));
            self.land(failures);
            self.emit_all([Op::Pop, Op::Push(false.into())]);
            self.land([end]);
        }
        Ok(())
    }

    fn f_string(&mut self, string: &ast::ExprFString) -> Result<Op> {
        for part in &string.value {
            match part {
                FStringPart::Literal(literal) => self.push(&*literal.value),
                FStringPart::FString(inner) => self.fields(&inner.elements)?,
            }
        }
        Ok(Op::Join(string.value.iter().count()))
    }

    fn fields(&mut self, elements: &[InterpolatedStringElement]) -> Result<()> {
        for element in elements {
            let field = match element {
                InterpolatedStringElement::Interpolation(field) => field,
                InterpolatedStringElement::Literal(literal) => {
                    self.push(&*literal.value);
                    continue;
                }
            };
            let mut conversion = field.conversion;
            if let Some(ast::DebugText { leading, trailing }) = &field.debug_text {
                self.push(format!("{leading}{}{trailing}", &self.source[field.expression.range()]));
                if conversion == ConversionFlag::None && field.format_spec.is_none() {
                    conversion = ConversionFlag::Repr;
                }
            }
            self.expression(&field.expression)?;
            self.fields(field.format_spec.as_ref().map_or(&[], |spec| &spec.elements))?;
            self.emit_all([Op::Format(conversion)].into_iter().chain(field.debug_text.iter().map(|_| Op::Join(2))));
        }
        self.emit(Op::Join(elements.len()));
        Ok(())
    }
}
