//! Classes, their instances, and attributes.

use super::{Name, Shared, Table, Value};
use crate::{Arguments, Error, Result, Vm, builtins};
use std::rc::Rc;

/// A class descends from no more than this many.
const MOST_ANCESTORS: usize = 100;

#[derive(Default)]
pub struct Class {
    pub name: Name,
    /// In the order in which attributes are looked for.
    pub ancestors: Vec<Rc<Class>>,
    pub attributes: Shared<Table>,
    /// Its own class, unless that is `type`.
    pub meta: Option<Rc<Class>>,
    /// The methods of such a class are in `builtins`.
    pub is_builtin: bool,
}

pub struct Instance {
    pub class: Rc<Class>,
    pub attributes: Shared<Table>,
    /// The list, tuple or other built-in value that it also is. Otherwise it is missing.
    pub base: Value,
}

impl Class {
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> + Clone {
        std::iter::once(self).chain(&self.ancestors)
    }

    pub fn descends_from(self: &Rc<Self>, other: &Rc<Self>) -> bool {
        self.lineage().any(|own| Rc::ptr_eq(own, other))
    }

    pub fn member(self: &Rc<Self>, name: &str) -> Option<Value> {
        self.lineage().find_map(|class| class.attributes.borrow().named(name))
    }

    /// A method that it has from a built-in class.
    fn native(self: &Rc<Self>, name: &str) -> Option<Value> {
        self.lineage().filter(|class| class.is_builtin).find_map(|class| builtins::method(&class.name, name))
    }
}

/// The ancestors of a class with these bases: each comes before its own, and the bases keep their order.
fn linearized(bases: &[Rc<Class>]) -> Result<Vec<Rc<Class>>> {
    let mut lines = Vec::from_iter(bases.iter().map(|base| Vec::from_iter(base.lineage())));
    lines.push(bases.iter().collect());
    let mut ancestors = Vec::new();
    while lines.iter().any(|line| !line.is_empty()) {
        let waits = |class: &Rc<Class>| {
            lines.iter().flat_map(|line| line.iter().skip(1)).any(|&later| Rc::ptr_eq(later, class))
        };
        let next = lines.iter().filter_map(|line| line.first().copied()).find(|class| !waits(class));
        let Some(next) = next.filter(|_| ancestors.len() < MOST_ANCESTORS) else {
            raise!(TypeError, "cannot create a consistent method resolution order of at most {MOST_ANCESTORS} classes")
        };
        lines.iter_mut().for_each(|line| line.retain(|&class| !Rc::ptr_eq(class, next)));
        ancestors.push(next.clone());
    }
    Ok(ancestors)
}

impl Value {
    /// The class that a script has defined its behaviour in.
    fn scripted_class(&self) -> Option<&Rc<Class>> {
        match self {
            Self::Instance(instance) => Some(&instance.class),
            Self::Class(class) => class.meta.as_ref(),
            _ => None,
        }
    }

    /// A method such as `__add__`, which is looked for only in its class.
    pub(crate) fn special(&self, name: &str) -> Option<Self> {
        self.scripted_class()?.member(name)
    }
}

impl Vm<'_> {
    pub(crate) fn builtin_class(&mut self, name: &str) -> Rc<Class> {
        if let Some(class) = self.classes.get(name) {
            return class.clone();
        }
        let parents: &[&str] = match name {
            "object" => &[],
            "bool" => &["int", "object"],
            _ => &["object"],
        };
        let ancestors = parents.iter().map(|parent| self.builtin_class(parent)).collect();
        let class = Rc::new(Class { name: name.into(), ancestors, is_builtin: true, ..Class::default() });
        self.classes.entry(name.into()).or_insert(class).clone()
    }

    pub(crate) fn class_of(&mut self, value: &Value) -> Rc<Class> {
        value.scripted_class().cloned().unwrap_or_else(|| self.builtin_class(value.type_name()))
    }

    /// The class that a `class` statement makes, before [`Self::announce`].
    pub(crate) fn new_class(
        &mut self,
        name: Name,
        bases: &[Value],
        attributes: Shared<Table>,
        meta: Option<Value>,
    ) -> Result<Rc<Class>> {
        let class = |base: &Value| match base {
            Value::Class(class) => Ok(class.clone()),
            _ => raise!(
                TypeError,
                "a class can descend only from a class of the script's, or of Python's. Wrap this {} in one",
                base.type_name()
            ),
        };
        let mut bases = bases.iter().map(class).collect::<Result<Vec<_>>>()?;
        bases.extend(bases.is_empty().then(|| self.builtin_class("object")));
        let meta = meta.as_ref().map(class).transpose()?.or_else(|| bases.iter().find_map(|base| base.meta.clone()));
        if meta.as_ref().is_some_and(|meta| meta.member("__new__").is_some()) {
            raise!(TypeError, "a metaclass may have __init__ here, but not __new__");
        }
        let is_unhashable =
            ["__eq__", "__hash__"].map(|name| attributes.borrow().named(name).is_some()) == [true, false];
        if is_unhashable {
            attributes.borrow_mut().name("__hash__".into(), Value::None);
        }
        Ok(Rc::new(Class { name, ancestors: linearized(&bases)?, attributes, meta, is_builtin: false }))
    }

    /// Tells a new class's members, ancestors and metaclass of it.
    pub(crate) fn announce(&mut self, class: &Rc<Class>, bases: Value, named: Vec<(Name, Value)>) -> Result<()> {
        let (this, members) = (Value::Class(class.clone()), class.attributes.borrow().pairs());
        for (name, member) in members {
            self.call_special(&member, "__set_name__", [this.clone(), name])?;
        }
        if let Some(hook) = class.ancestors.iter().find_map(|own| own.attributes.borrow().named("__init_subclass__")) {
            self.call(&hook, Arguments { positional: vec![this.clone()], named })?;
        }
        let arguments = [Value::Str(class.name.clone()), bases, Value::Dict(class.attributes.clone())];
        self.call_special(&this, "__init__", arguments).map(drop)
    }

    /// Calls a method such as `__add__`, if a script's class has it.
    pub(crate) fn call_special<const N: usize>(
        &mut self,
        this: &Value,
        name: &str,
        others: [Value; N],
    ) -> Result<Option<Value>> {
        let Some(method) = this.special(name) else { return Ok(None) };
        self.call(&method, Vec::from_iter([this.clone()].into_iter().chain(others)).into()).map(Some)
    }

    /// A member of a class, as it is when it is got through an instance, or else through the class.
    fn bound(&mut self, member: Value, this: Option<&Value>, class: &Rc<Class>) -> Result<Value> {
        if let (Value::Function(_), Some(this)) = (&member, this) {
            return Ok(Value::method(member, this.clone()));
        }
        let got = self.call_special(&member, "__get__", [this.cloned().into(), Value::Class(class.clone())])?;
        Ok(got.unwrap_or(member))
    }

    fn attribute_of_class(&mut self, class: &Rc<Class>, name: &str) -> Result<Option<Value>> {
        Ok(match (name, class.member(name)) {
            ("__name__" | "__qualname__", _) => Some(Value::Str(class.name.clone())),
            ("__mro__", _) => Some(Value::tuple(class.lineage().cloned().map(Value::Class))),
            ("__dict__", _) => Some(Value::Dict(class.attributes.clone())),
            (_, Some(member)) => Some(self.bound(member, None, class)?),
            (_, None) => class.native(name),
        })
    }

    fn attribute_of_super(&mut self, [after, this]: [&Value; 2], name: &str) -> Result<Option<Value>> {
        let Value::Class(after) = after else { return Ok(None) };
        let (class, instance) = match this {
            Value::Class(class) if class.descends_from(after) => (class.clone(), None),
            _ => (self.class_of(this), Some(this)),
        };
        let mut later = class.lineage().skip_while(|own| !Rc::ptr_eq(own, after)).skip(1);
        Ok(match (later.find_map(|own| own.attributes.borrow().named(name)), name) {
            (member, "__new__") => member.or_else(|| class.native(name)),
            (Some(member), "__init_subclass__") => Some(Value::method(member, this.clone())),
            (Some(member), _) => Some(self.bound(member, instance, &class)?),
            (None, _) => class.native(name).map(|method| Value::method(method, this.clone())),
        })
    }

    /// An attribute, if a value has it.
    pub fn find_attribute(&mut self, value: &Value, name: &str) -> Result<Option<Value>> {
        let own = match value {
            Value::Object(object) => object.attribute(name)?,
            Value::Class(class) => self.attribute_of_class(class, name)?,
            Value::Super(pair) => return self.attribute_of_super([&pair.get()[0], &pair.get()[1]], name),
            Value::Method(pair) => return self.find_attribute(&pair.get()[0], name),
            Value::Instance(instance) if name == "__dict__" => Some(Value::Dict(instance.attributes.clone())),
            _ if value.special(name).is_some_and(|member| member.special("__set__").is_some()) => None,
            _ => value
                .attributes()
                .and_then(|own| own.borrow().named(name))
                .or_else(|| builtins::field(value.plain(), name)),
        };
        if own.is_some() {
            return Ok(own);
        }
        let class = self.class_of(value);
        match (class.member(name), class.native(name)) {
            _ if name == "__class__" => Ok(Some(Value::Class(class))),
            (Some(member), _) => self.bound(member, Some(value), &class).map(Some),
            (None, Some(method)) => Ok(Some(Value::method(method, value.clone()))),
            (None, None) => self.call_special(value, "__getattr__", [name.into()]),
        }
    }

    /// What `dir` gives, without the names that start with an underscore.
    pub(crate) fn attribute_names(&mut self, value: &Value) -> Vec<String> {
        let class = if let Value::Class(class) = value { class.clone() } else { self.class_of(value) };
        let mut names = if let Value::Object(object) = value { object.names() } else { Vec::new() };
        names.extend(value.attributes().into_iter().flat_map(|own| own.borrow().names()));
        for class in class.lineage() {
            names.extend(class.attributes.borrow().names());
            names
                .extend(builtins::methods(&class.name).filter(|_| class.is_builtin).map(|method| method.name().into()));
        }
        names.retain(|name| !name.starts_with('_'));
        names.sort();
        names.dedup();
        names
    }

    pub(crate) fn no_attribute(&mut self, value: &Value, name: &str) -> Error {
        let owner = match value {
            Value::Class(class) => format!("type object '{}'", class.name),
            Value::Instance(instance) if instance.class.is_builtin && &*instance.class.name == "module" => {
                format!(
                    "module '{}'",
                    instance.attributes.borrow().named("__name__").unwrap_or_default().str().unwrap_or("")
                )
            }
            _ => format!("'{}' object", value.type_name()),
        };
        Error::new("AttributeError", format!("{owner} has no attribute '{name}'"))
            .among(name, self.attribute_names(value))
    }

    /// An attribute that a value must have.
    pub fn attribute(&mut self, value: &Value, name: &str) -> Result<Value> {
        self.find_attribute(value, name)?.ok_or_else(|| self.no_attribute(value, name))
    }

    pub(crate) fn set_attribute(&mut self, owner: &Value, name: &str, value: Value) -> Result<()> {
        match self.call_special(owner, "__setattr__", [name.into(), value.clone()])? {
            Some(_) => Ok(()),
            None => self.put_attribute(owner, name, value),
        }
    }

    /// What `object.__setattr__` does.
    pub(crate) fn put_attribute(&mut self, owner: &Value, name: &str, value: Value) -> Result<()> {
        let member = owner.special(name).unwrap_or_default();
        if self.call_special(&member, "__set__", [owner.clone(), value.clone()])?.is_none() {
            let Some(attributes) = owner.attributes() else {
                raise!(AttributeError, "cannot set '{name}': a '{}' object never changes", owner.type_name())
            };
            attributes.borrow_mut().name(name.into(), value);
        }
        Ok(())
    }

    pub(crate) fn delete_attribute(&mut self, owner: &Value, name: &str) -> Result<()> {
        let removed = owner.attributes().and_then(|own| own.borrow_mut().unname(name));
        removed.map(drop).ok_or_else(|| self.no_attribute(owner, name))
    }
}
