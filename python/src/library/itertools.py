"""Iterators for loops."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterable, Iterator
del TYPE_CHECKING

_NOTHING: Any = object()


def count(start: float = 0, step: float = 1) -> Iterator[float]:
    while True:
        yield start
        start += step


def cycle(iterable: Iterable[Any]) -> Iterator[Any]:
    seen = []
    for item in iterable:
        yield item
        seen.append(item)
    while seen:
        yield from seen


def repeat(object: Any, times: int | None = None) -> Iterator[Any]:
    for _ in count() if times is None else range(times):
        yield object


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = _NOTHING
    for item in iterable if initial is None else chain([initial], iterable):
        total = item if total is _NOTHING else func(total, item) if func else total + item
        yield total


def _flattened(iterables: Iterable[Iterable[Any]]) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return _flattened(iterables)


setattr(chain, "from_iterable", _flattened)


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, is_kept in zip(data, selectors) if is_kept)


def dropwhile(predicate: Callable[[Any], Any], iterable: Iterable[Any]) -> Iterator[Any]:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and predicate(item)
        if not is_dropping:
            yield item


def takewhile(predicate: Callable[[Any], Any], iterable: Iterable[Any]) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def filterfalse(predicate: Any, iterable: Iterable[Any]) -> Iterator[Any]:
    return (item for item in iterable if not (predicate or bool)(item))


def starmap(function: Callable[..., Any], iterable: Iterable[Any]) -> Iterator[Any]:
    return (function(*row) for row in iterable)


def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    group: list[Any] = []
    shared = None
    for item in iterable:
        own = key(item) if key else item
        if group and own != shared:
            yield shared, iter(group)
            group = []
        shared = shared if group else own
        group.append(item)
    if group:
        yield shared, iter(group)


def islice(iterable: Iterable[Any], *bounds: int | None) -> Iterator[Any]:
    part = slice(*bounds)
    start, step = part.start or 0, part.step or 1
    if min(start, part.stop or 0, step) < 0:
        raise ValueError("Indices for islice() must be None or not negative")
    places = count() if part.stop is None else range(max(start, part.stop))
    return (item for at, item in zip(places, iterable) if at >= start and (at - start) % step == 0)


def pairwise(iterable: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    before = _NOTHING
    for item in iterable:
        if before is not _NOTHING:
            yield before, item
        before = item


def batched(iterable: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    if n < 1:
        raise ValueError("n must be at least one")
    items = iter(iterable)
    return takewhile(len, (tuple(islice(items, n)) for _ in count()))


def tee(iterable: Iterable[Any], n: int = 2) -> tuple[Iterator[Any], ...]:
    items = iter(iterable)
    seen: list[Any] = []

    def reader() -> Iterator[Any]:
        for at in count():
            seen.extend(islice(items, int(at == len(seen))))
            if at == len(seen):
                return
            yield seen[int(at)]

    return tuple(reader() for _ in range(n))


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[tuple[Any, ...]]:
    for row in zip(*(chain(iterable, repeat(_NOTHING)) for iterable in iterables)):
        if all(item is _NOTHING for item in row):
            return
        yield tuple(fillvalue if item is _NOTHING else item for item in row)


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    pools = [list(iterable) for iterable in iterables] * repeat
    rows = _choices(len(pools), lambda chosen: range(len(pools[len(chosen)])))
    return (tuple([pool[at] for pool, at in zip(pools, row)]) for row in rows)


def _choices(length: int, options: Callable[[list[int]], Iterable[int]]) -> Iterator[list[int]]:
    """Every list of places of a length, in order. `options` gives those that may follow some."""
    chosen: list[int] = []
    waiting = [iter(options(chosen))] if length else []
    if not length:
        yield chosen
    while waiting:
        at = next(waiting[-1], None)
        del chosen[len(waiting) - 1 :]
        if at is None:
            waiting.pop()
            continue
        chosen.append(at)
        if len(chosen) == length:
            yield chosen
        else:
            waiting.append(iter(options(chosen)))


def _picked(pool: list[Any], length: int, options: Callable[[list[int]], Iterable[int]]) -> Iterator[tuple[Any, ...]]:
    if length < 0:
        raise ValueError("r must be non-negative")
    return (tuple([pool[at] for at in row]) for row in _choices(length, options))


def permutations(iterable: Iterable[Any], r: int | None = None) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    length = len(pool) if r is None else r
    places = range(len(pool) if length <= len(pool) else 0)
    return _picked(pool, length, lambda chosen: [at for at in places if at not in chosen])


def combinations(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    return _picked(pool, r, lambda chosen: range(chosen[-1] + 1 if chosen else 0, len(pool) - r + len(chosen) + 1))


def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    return _picked(pool, r, lambda chosen: range(chosen[-1] if chosen else 0, len(pool)))
