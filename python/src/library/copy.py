"""Copies of containers and instances. What never changes is its own copy."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable
del TYPE_CHECKING


def _copied(value: Any, inner: Callable[[Any], Any], known: dict[int, Any]) -> Any:
    kind: Any = type(value)
    is_instance = hasattr(value, "__dict__") and not isinstance(value, type) and not hasattr(kind, "__members__")
    if isinstance(value, tuple):
        items = [inner(item) for item in value]
        return tuple.__new__(kind, items) if is_instance else tuple(items)
    if not isinstance(value, (list, dict, set)) and (not is_instance or isinstance(value, (str, int, float))):
        return value
    made = known[id(value)] = object.__new__(kind) if is_instance else kind()
    if isinstance(value, dict):
        dict.update(made, {key: inner(item) for key, item in value.items()})
    elif isinstance(value, (list, set)):
        (list.extend if isinstance(value, list) else set.update)(made, [inner(item) for item in value])
    if is_instance:
        vars(made).update({name: inner(item) for name, item in vars(value).items()})
    return made


def copy(value: Any) -> Any:
    return value.__copy__() if hasattr(value, "__copy__") else _copied(value, lambda item: item, {})


def deepcopy(value: Any, memo: dict[int, Any] | None = None) -> Any:
    known = {} if memo is None else memo
    if not isinstance(value, (str, int, float)) and id(value) in known:
        return known[id(value)]
    if hasattr(value, "__deepcopy__"):
        return value.__deepcopy__(known)
    return _copied(value, lambda item: deepcopy(item, known), known)
