"""Classes whose fields are listed by annotations. An annotation here is its own text."""

from __future__ import annotations

import operator as _operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable
del TYPE_CHECKING

MISSING: Any = object()
InitVar = KW_ONLY = object


class FrozenInstanceError(AttributeError): ...


class Field:
    name = type = ""

    def __init__(
        self,
        *,
        default: Any = MISSING,
        default_factory: Any = MISSING,
        init: bool = True,
        repr: bool = True,
        hash: bool | None = None,
        compare: bool = True,
        metadata: Any = None,
        kw_only: bool = False,
    ) -> None:
        self.default, self.default_factory, self.metadata = default, default_factory, metadata or {}
        self.init, self.repr, self.compare, self.kw_only = init, repr, compare, kw_only

    def _is_required(self) -> bool:
        return self.default is MISSING and self.default_factory is MISSING


field = Field


def _declared(kind: Any, kw_only: bool) -> dict[str, Field]:
    """The fields of a class, after those of its ancestors."""
    found: dict[str, Field] = {}
    for ancestor in reversed(kind.__mro__[1:]):
        found |= vars(ancestor).get("__dataclass_fields__", {})
    for name, annotation in kind.__annotations__.items():
        kw_only = kw_only or annotation.endswith("KW_ONLY")
        if "ClassVar" in annotation or annotation.endswith("KW_ONLY"):
            continue
        given = getattr(kind, name, MISSING)
        if isinstance(given, (list, dict, set)):
            raise ValueError(f"mutable default {type(given)} for field {name} is not allowed: use default_factory")
        own = found[name] = given if isinstance(given, Field) else Field(default=given)
        own.name, own.type, own.kw_only = name, annotation, own.kw_only or kw_only
        if own.default is not MISSING:
            setattr(kind, name, own.default)
        elif own is given:
            delattr(kind, name)
    return found


def _initializer(kind: Any) -> Callable[..., None]:
    known, leading = kind.__dataclass_fields__, kind.__match_args__
    for before, name in zip(leading, leading[1:]):
        if known[name]._is_required() and not known[before]._is_required():
            raise TypeError(f"non-default argument '{name}' follows default argument")

    def __init__(self: Any, /, *values: Any, **named: Any) -> None:
        title, given, passed = f"{kind.__name__}.__init__()", dict(zip(leading, values)), []
        if len(values) > len(leading):
            raise TypeError(f"{title} takes {len(leading) + 1} positional arguments but {len(values) + 1} were given")
        for name in named:
            if name in given or name not in known or not known[name].init:
                raise TypeError(f"{title} got an unexpected keyword argument '{name}'. It has: {', '.join(known)}")
        for name, own in known.items():
            value = named.get(name, given.get(name, own.default))
            if value is MISSING and own.default_factory is not MISSING:
                value = own.default_factory()
            if value is MISSING and own.init:
                raise TypeError(f"{title} missing 1 required positional argument: '{name}'")
            if "InitVar" in own.type:
                passed.append(value)
            elif value is not MISSING:
                object.__setattr__(self, name, value)
        if hasattr(self, "__post_init__"):
            self.__post_init__(*passed)

    return __init__


def _key(instance: Any) -> tuple[Any, ...]:
    return tuple([getattr(instance, own.name) for own in fields(instance) if own.compare])


def _comparison(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda self, other: test(_key(self), _key(other)) if type(self) is type(other) else NotImplemented


def _repr(self: Any) -> str:
    shown = [f"{own.name}={getattr(self, own.name)!r}" for own in fields(self) if own.repr]
    return f"{type(self).__name__}({', '.join(shown)})"


def _refuse(self: Any, name: str, value: Any) -> None:
    raise FrozenInstanceError(f"cannot assign to field '{name}'")


def dataclass(
    kind: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    kw_only: bool = False,
    slots: bool = False,
) -> Any:
    def decorate(kind: Any) -> Any:
        known = kind.__dataclass_fields__ = _declared(kind, kw_only)
        kind.__match_args__ = tuple(name for name, own in known.items() if own.init and not own.kw_only)  # type: ignore[misc]
        methods = {"__init__": init and _initializer(kind), "__repr__": repr and _repr, "__setattr__": frozen and _refuse}
        for name in ["eq"] * eq + ["lt", "le", "gt", "ge"] * order:
            methods[f"__{name}__"] = _comparison(getattr(_operator, name))
        for name, method in methods.items():
            if method and name not in vars(kind):
                setattr(kind, name, method)
        if (eq or unsafe_hash) and not vars(kind).get("__hash__"):
            kind.__hash__ = (lambda self: hash(_key(self))) if frozen or unsafe_hash else None
        return kind

    return decorate if kind is None else decorate(kind)


def is_dataclass(value: Any) -> bool:
    return hasattr(value, "__dataclass_fields__")


def fields(value: Any) -> tuple[Field, ...]:
    return tuple([own for own in value.__dataclass_fields__.values() if "InitVar" not in own.type])


def replace(instance: Any, /, **changes: Any) -> Any:
    return type(instance)(**({own.name: getattr(instance, own.name) for own in fields(instance) if own.init} | changes))


def _converted(value: Any, build: Callable[[dict[str, Any]], Any]) -> Any:
    if is_dataclass(value):
        return build({own.name: _converted(getattr(value, own.name), build) for own in fields(value)})
    if type(value) in (list, tuple):
        return type(value)([_converted(item, build) for item in value])
    return {key: _converted(item, build) for key, item in value.items()} if isinstance(value, dict) else value


def asdict(instance: Any) -> Any:
    return _converted(instance, dict)


def astuple(instance: Any) -> Any:
    return _converted(instance, lambda values: tuple(values.values()))
