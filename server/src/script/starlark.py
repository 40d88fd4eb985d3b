"""Goes before the script of a stored scene that was written in Starlark, where that differs from Python."""

import types
from typing import Any, Callable


def _eager(lazy: Callable[..., Any]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(lazy(*arguments))


def _named(class_of: Callable[[object], Any]) -> Callable[[object], str]:
    names = {"str": "string", "SimpleNamespace": "struct"}
    return lambda value: names.get(class_of(value).__name__, class_of(value).__name__)


def _replacements() -> list[Any]:
    return [_eager(lazy) for lazy in (enumerate, filter, map, reversed, zip)] + [_named(type), types.SimpleNamespace]


enumerate, filter, map, reversed, zip, type, struct = _replacements()
