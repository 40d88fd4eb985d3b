"""Names for annotations, which are never evaluated. A few also serve as base classes, or for `isinstance`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as _Any


class _Protocol(type):
    """The class of those whose instances are told by a method that they have."""

    method: str

    def __instancecheck__(cls, value: _Any) -> bool:
        if "method" not in vars(cls):
            return cls in type(value).__mro__
        if cls.method == "__call__":
            return callable(value)
        if cls.method == "__iter__" and type(value).__name__ in ("generator", "iterator"):
            return True
        return hasattr(value, cls.method) and not (cls is Sequence and isinstance(value, (dict, set, frozenset)))


Any = ClassVar = Final = Literal = Optional = Union = Annotated = Self = TypeAlias = NoReturn = Never = object
Iterator = Generator = Hashable = object
List, Tuple, Dict, Set, FrozenSet, Type, Mapping, MutableMapping = list, tuple, dict, set, frozenset, type, dict, dict


class Generic: ...
class Protocol: ...


class Callable(metaclass=_Protocol):
    method = "__call__"


class Iterable(metaclass=_Protocol):
    method = "__iter__"


class Sequence(metaclass=_Protocol):
    method = "__getitem__"


Sized = Collection = MutableSequence = Sequence


class TypedDict(dict["_Any", "_Any"]): ...


class NamedTuple(tuple["_Any", ...]):
    _fields: tuple[str, ...]
    _field_defaults: dict[str, _Any]

    def __init_subclass__(cls) -> None:
        if cls.__annotations__ and not hasattr(cls, "_fields"):
            cls._fields = cls.__match_args__ = tuple(cls.__annotations__)  # type: ignore[misc, attr-defined]
            cls._field_defaults = {name: vars(cls)[name] for name in cls._fields if name in vars(cls)}
            for at, name in enumerate(cls._fields):
                setattr(cls, name, property(lambda self, at=at: tuple.__getitem__(self, at)))  # type: ignore[misc]

    def __new__(cls, *values: _Any, **named: _Any) -> _Any:
        given = cls._field_defaults | dict(zip(cls._fields, values)) | named
        if len(values) > len(cls._fields) or given.keys() != set(cls._fields) or named.keys() & set(cls._fields[: len(values)]):
            raise TypeError(f"{cls.__name__}() takes the fields {', '.join(cls._fields)}, each once")
        return tuple.__new__(cls, [given[name] for name in cls._fields])

    @classmethod
    def _make(cls, values: _Any) -> _Any:
        return cls(*values)

    def _asdict(self) -> dict[str, _Any]:
        return dict(zip(self._fields, self))

    def _replace(self, **changes: _Any) -> _Any:
        return type(self)(**(self._asdict() | changes))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


def TypeVar(name: str, *kinds: object, **options: object) -> type:
    return object


def NewType(name: str, kind: type) -> type:
    return kind


def cast(kind: object, value: _Any) -> _Any:
    return value


def final(defined: _Any) -> _Any:
    return defined


overload = override = final
