"""Containers beyond the built-in ones."""

from __future__ import annotations

import typing as _typing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterable, Iterator
del TYPE_CHECKING

OrderedDict = dict


def namedtuple(typename: str, field_names: str | Iterable[str], *, defaults: Iterable[Any] = ()) -> type:
    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else list(field_names)
    members = dict(zip(reversed(names), reversed(list(defaults))))
    return type(typename, (_typing.NamedTuple,), members | {"__annotations__": dict.fromkeys(names, "object")})


class defaultdict(dict["Any", "Any"]):
    def __init__(self, default_factory: Callable[[], Any] | None = None, /, *args: Any, **named: Any) -> None:
        super().__init__(*args, **named)
        self.default_factory = default_factory

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        return self.setdefault(key, self.default_factory())

    def __repr__(self) -> str:
        return f"defaultdict({self.default_factory}, {dict(self)})"


class Counter(dict["Any", "Any"]):
    def __init__(self, items: Any = (), /, **named: int) -> None:
        self.update(items, **named)

    def __missing__(self, key: Any) -> int:
        return 0

    def update(self, items: Any = (), /, **named: int) -> None:  # type: ignore[override]
        for key, count in [*(items.items() if isinstance(items, dict) else [(item, 1) for item in items]), *named.items()]:
            self[key] += count

    def subtract(self, items: Any = ()) -> None:
        self.update({key: -count for key, count in Counter(items).items()})

    def most_common(self, n: int | None = None) -> list[tuple[Any, int]]:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def total(self) -> Any:
        return sum(self.values())

    def _merged(self, other: Counter, merge: Callable[[int, int], int]) -> Counter:
        counts = {key: merge(self[key], other[key]) for key in [*self, *other]}
        return Counter({key: count for key, count in counts.items() if count > 0})

    def __add__(self, other: Counter) -> Counter:
        return self._merged(other, lambda a, b: a + b)

    def __sub__(self, other: Counter) -> Counter:
        return self._merged(other, lambda a, b: a - b)

    def __and__(self, other: Counter) -> Counter:
        return self._merged(other, min)

    def __or__(self, other: Counter) -> Counter:  # type: ignore[override]
        return self._merged(other, max)

    def __repr__(self) -> str:
        return f"Counter({dict(self.most_common()) or ''})"


class deque(list["Any"]):
    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        self.maxlen = maxlen
        self.extend(iterable)

    def append(self, item: Any) -> None:
        super().append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            del self[0]

    def appendleft(self, item: Any) -> None:
        self.insert(0, item)
        if self.maxlen is not None and len(self) > self.maxlen:
            del self[-1]

    def extend(self, iterable: Iterable[Any]) -> None:
        for item in list(iterable):
            self.append(item)

    def extendleft(self, iterable: Iterable[Any]) -> None:
        for item in list(iterable):
            self.appendleft(item)

    def popleft(self) -> Any:
        return self.pop(0)

    def rotate(self, n: int = 1) -> None:
        at = -n % (len(self) or 1)
        self[:] = self[at:] + self[:at]

    def __repr__(self) -> str:
        return f"deque({list(self)}{'' if self.maxlen is None else f', maxlen={self.maxlen}'})"
