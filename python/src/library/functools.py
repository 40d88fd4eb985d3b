"""Functions that act on functions."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterable
del TYPE_CHECKING

_NOTHING: Any = object()


def reduce(function: Callable[[Any, Any], Any], iterable: Iterable[Any], initial: Any = _NOTHING) -> Any:
    for item in iterable:
        initial = item if initial is _NOTHING else function(initial, item)
    if initial is _NOTHING:
        raise TypeError("reduce() of empty iterable with no initial value")
    return initial


class partial:
    def __init__(self, func: Callable[..., Any], /, *args: Any, **keywords: Any) -> None:
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **(self.keywords | keywords))


def update_wrapper(wrapper: Any, wrapped: Any) -> Any:
    for name in ("__name__", "__qualname__", "__doc__"):
        setattr(wrapper, name, getattr(wrapped, name, None))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any) -> Any:
    return partial(update_wrapper, wrapped=wrapped)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return lru_cache()(maxsize)

    def decorate(function: Callable[..., Any]) -> Any:
        known: dict[Any, Any] = {}

        def remembering(*args: Any, **named: Any) -> Any:
            key = (args, tuple(named.items()), typed and tuple(map(type, args)))
            result = known[key] = known.pop(key) if key in known else function(*args, **named)
            if maxsize is not None and len(known) > maxsize:
                del known[next(iter(known))]
            return result

        setattr(remembering, "cache_clear", known.clear)
        return update_wrapper(remembering, function)

    return decorate


def cache(function: Callable[..., Any]) -> Any:
    return lru_cache(None)(function)


class cached_property:
    def __init__(self, func: Callable[[Any], Any]) -> None:
        self.func = func

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else vars(instance).setdefault(self.name, self.func(instance))


def cmp_to_key(compare: Callable[[Any, Any], float]) -> type:
    class Key:
        def __init__(self, item: Any) -> None:
            self.item = item

        def __lt__(self, other: Key) -> bool:
            return compare(self.item, other.item) < 0

    return Key


def total_ordering(kind: type) -> type:
    names = ["__lt__", "__le__", "__gt__", "__ge__"]
    given = next(name for name in names if hasattr(kind, name))

    def derived(name: str) -> Callable[[Any, Any], bool]:
        def compare(self: Any, other: Any) -> bool:
            return name[3] == "e" if self == other else bool(getattr(self, given)(other)) == (name[2] == given[2])

        return compare

    for name in names:
        if not hasattr(kind, name):
            setattr(kind, name, derived(name))
    return kind
