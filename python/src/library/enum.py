"""Enumerations."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator
del TYPE_CHECKING


class auto: ...


class EnumType(type):
    __members__: dict[str, Any]

    def __init__(cls: Any, title: str, bases: tuple[type, ...], members: dict[str, Any]) -> None:
        cls.__members__ = {}
        last: Any = 0
        for name, value in list(members.items()):
            if name.startswith("_") or callable(value) or hasattr(value, "__get__"):
                continue
            last = (name.lower() if issubclass(cls, str) else last + 1) if isinstance(value, auto) else value
            member = next((other for other in cls if other.value == last), None)
            if member is None:
                member = cls.__new__(cls, last)
                member.name, member.value = name, last
                if "__init__" in members:
                    member.__init__(*(last if isinstance(last, tuple) else [last]))
            cls.__members__[name] = member
            setattr(cls, name, member)

    def __iter__(cls) -> Iterator[Any]:
        return iter([member for name, member in cls.__members__.items() if member.name == name])

    def __len__(cls) -> int:
        return sum(1 for _ in cls)

    def __getitem__(cls, name: str) -> Any:
        return cls.__members__[name]

    def __call__(cls, value: Any) -> Any:
        for member in cls:
            if member is value or member.value == value:
                return member
        raise ValueError(f"{value!r} is not a valid {cls.__name__}")


class Enum(metaclass=EnumType):
    name: str
    value: Any

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {self.value!r}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


class IntEnum(int, Enum):
    def __str__(self) -> str:
        return str(self.value)


class StrEnum(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


def unique(kind: Any) -> Any:
    if len(kind) != len(kind.__members__):
        raise ValueError(f"duplicate values found in {kind.__name__}")
    return kind
