//! What each operation does.

use super::frame::Pause;
use super::{Arguments, Frame, Function, Vm};
use crate::code::{Code, Op, Variable};
use crate::values::{Name, Shared, Table};
use crate::{Result, Value};
use std::rc::Rc;

/// The named arguments that a dict holds.
fn named(keywords: &Value) -> Result<Vec<(Name, Value)>> {
    keywords.entries().into_iter().flatten().map(|(key, value)| Ok((key.str()?.into(), value))).collect()
}

impl Vm<'_> {
    /// Carries out a frame's operations until it calls another, returns or yields.
    pub(super) fn advance(&mut self, frame: &mut Frame) -> Result<Pause> {
        let code = frame.function.code.clone();
        loop {
            let op = &code.ops[frame.next];
            frame.next += 1;
            match op {
                Op::Push(value) => frame.stack.push(value.clone()),
                Op::Pop => drop(frame.pop()),
                Op::Copy(above) => frame.stack.push(frame.stack[frame.stack.len() - 1 - above].clone()),
                Op::Sink(under) => {
                    let from = frame.stack.len() - 1 - under;
                    frame.stack[from..].rotate_right(1);
                }
                Op::Load(variable, name) => self.load(frame, *variable, name)?,
                Op::Store(variable, name) => {
                    let value = frame.pop();
                    frame.store(*variable, name, value);
                }
                Op::Turn => self.spend(1)?,
                Op::Jump(to) => frame.next = *to,
                Op::JumpIf(wanted, to) => {
                    if self.truth(&frame.pop())? == *wanted {
                        frame.next = *to;
                    }
                }
                Op::JumpBack => frame.next = frame.pop().int()? as usize,
                Op::Next(end) => match self.next(&frame.pop())? {
                    Some(item) => frame.stack.push(item),
                    None => frame.next = *end,
                },
                Op::Try(handler) => frame.handlers.push(*handler),
                Op::EndTry => drop(frame.handlers.pop()),
                Op::Raise => return Err(self.raised(frame.pop())?),
                Op::Yield => return Ok(Pause::Yield(frame.pop())),
                Op::Return => return Ok(Pause::Return(frame.pop())),
                Op::Call(..) | Op::Apply => {
                    if let Some(inner) = self.call_from(frame, op)? {
                        return Ok(Pause::Call(inner));
                    }
                }
                _ => match self.evaluate(frame, op)? {
                    Some(value) => frame.stack.push(value),
                    None => self.change(frame, op)?,
                },
            }
        }
    }

    fn load(&mut self, frame: &mut Frame, variable: Variable, name: &Name) -> Result<()> {
        let value = match (frame.load(variable, name), variable) {
            (None, Variable::Member) => return Ok(()),
            (None, Variable::Global) => self.outside(name)?,
            (value, _) => value,
        };
        frame.next += usize::from(matches!(variable, Variable::Member));
        frame.stack.push(value.ok_or_else(|| frame.unset(variable, name))?);
        Ok(())
    }

    /// Starts a call. Gives its frame, or else pushes its result.
    fn call_from(&mut self, frame: &mut Frame, op: &Op) -> Result<Option<Frame>> {
        let arguments = if let Op::Call(count, names) = op {
            let named = names.iter().cloned().zip(frame.take(names.len())).collect();
            Arguments { positional: frame.take(*count), named }
        } else {
            let [positional, keywords] = frame.pop_all();
            Arguments { positional: positional.sequence().unwrap_or_default(), named: named(&keywords)? }
        };
        self.sites.extend(frame.function.code.spans.get(frame.next - 1));
        Ok(match self.start(frame.pop(), arguments)? {
            Pause::Call(inner) => Some(inner),
            Pause::Return(value) | Pause::Yield(value) => {
                frame.stack.push(value);
                self.sites.truncate(frame.sites);
                None
            }
        })
    }

    /// The result of an operation, if it is one that has a result.
    fn evaluate(&mut self, frame: &mut Frame, op: &Op) -> Result<Option<Value>> {
        Ok(Some(match op {
            Op::Builtin(name) => self.builtin(name)?,
            Op::Attribute(name) => self.attribute(&frame.pop(), name)?,
            Op::Unary(operator) => self.unary(*operator, &frame.pop())?,
            Op::Item | Op::Binary { .. } | Op::Compare(_) | Op::Format(_) => match (op, &frame.pop_all()) {
                (&Op::Binary { operator, in_place: true }, [a, b]) => self.in_place(operator, a, b)?,
                (&Op::Binary { operator, .. }, [a, b]) => self.binary(operator, a, b)?,
                (&Op::Compare(operator), [a, b]) => self.compare(operator, a, b)?.into(),
                (Op::Format(conversion), [value, spec]) => {
                    self.format(value, conversion.to_char(), spec.str()?)?.into()
                }
                (_, [owner, key]) => self.item(owner, key)?,
            },
            Op::Join(count) => {
                let parts = frame.take(*count);
                let parts = parts.iter().map(Value::str).collect::<Result<Vec<_>>>()?;
                self.allot(parts.iter().map(|part| part.len()).sum()).map(|()| parts.concat())?.into()
            }
            Op::List(count) => frame.take(*count).into(),
            Op::Dict => Table::default().into(),
            Op::ToTuple => Value::tuple(frame.pop().sequence().unwrap_or_default()),
            Op::ToSlice => Value::Slice(Shared::new(frame.pop().sequence().unwrap_or_default())),
            Op::ToSet => Value::Set(self.set_of(&frame.pop())?),
            Op::Iterate => self.iterate(&frame.pop())?,
            Op::Import(name) => self.import(name)?,
            Op::Function(code) => {
                let defaults = frame.pop().sequence().unwrap_or_default();
                Value::Function(Rc::new(Function::new(
                    code.clone(),
                    defaults,
                    Some(frame.captured()),
                    frame.function.globals.clone(),
                )))
            }
            Op::Class(code) => self.define_class(frame, code)?,
            _ => return Ok(None),
        }))
    }

    /// Carries out one of the other operations.
    fn change(&mut self, frame: &mut Frame, op: &Op) -> Result<()> {
        let top = frame.pop();
        match (op, frame.stack.last().cloned().unwrap_or_default()) {
            (Op::Append, Value::List(items)) => {
                Self::allow(items.borrow().len())?;
                items.borrow_mut().push(top);
            }
            (Op::Extend, Value::List(items)) => {
                let more = self.collect(&top)?;
                items.borrow_mut().extend(more);
            }
            (Op::Insert, _) => {
                if let (key, Some(Value::Dict(table))) = (frame.pop(), frame.stack.last()) {
                    self.insert(table, key, top)?;
                }
            }
            (Op::Merge(is_strict), Value::Dict(table)) => {
                let Some(entries) = top.entries() else {
                    raise!(TypeError, "'{}' object is not a mapping", top.type_name())
                };
                for (key, value) in entries {
                    if *is_strict && self.look_up(&table, &key)?.is_some() {
                        raise!(TypeError, "got multiple values for keyword argument '{}'", key.str()?);
                    }
                    self.insert(&table, key, value)?;
                }
            }
            (&Op::Unpack { count, star }, _) => frame.stack.extend(self.unpack(&top, count, star)?.into_iter().rev()),
            (Op::SetAttribute(name), _) => self.set_attribute(&top, name, frame.pop())?,
            (Op::DeleteAttribute(name), _) => self.delete_attribute(&top, name)?,
            (Op::SetItem, _) => self.set_item(&frame.pop(), &top, Some(frame.pop()))?,
            (Op::DeleteItem, _) => self.set_item(&frame.pop(), &top, None)?,
            (Op::Delete(variable, name), _) => {
                frame.load(*variable, name).ok_or_else(|| frame.unset(*variable, name))?;
                frame.store(*variable, name, Value::Missing);
            }
            (Op::ImportAll, _) => {
                for name in self.attribute_names(&top) {
                    frame.store(Variable::Global, &name.as_str().into(), self.attribute(&top, &name)?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn define_class(&mut self, frame: &mut Frame, code: &Rc<Code>) -> Result<Value> {
        let [bases, keywords] = frame.pop_all();
        let (bases, mut keywords, members) =
            (bases.sequence().unwrap_or_default(), named(&keywords)?, Shared::default());
        let body = Function::new(code.clone(), Vec::new(), Some(frame.captured()), frame.function.globals.clone());
        let body = Frame { members: Some(members.clone()), ..Frame::new(Rc::new(body), Vec::new()) };
        let scope = body.scope.clone();
        self.run(body)?;
        let meta = keywords.extract_if(.., |pair| &*pair.0 == "metaclass").next().map(|pair| pair.1);
        let class = self.new_class(code.name.clone(), &bases, members, meta)?;
        // This is what `super()` reads.
        scope.borrow_mut().slots[0] = Value::Class(class.clone());
        self.announce(&class, Value::tuple(bases), keywords).map(|()| Value::Class(class))
    }
}
