"""The built-in names that need not be quick, and what the compiler calls for `with` and `match`."""

from __future__ import annotations

# Annotations are never evaluated, so nothing is imported for them.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable
del TYPE_CHECKING


class BaseException:
    args: tuple[Any, ...]
    __cause__ = None

    def __new__(cls, *args: Any, **named: Any) -> Any:
        self = object.__new__(cls)
        self.args = args
        return self

    def __init__(self, *args: Any) -> None:
        self.args = args

    def __str__(self) -> str:
        return str(self.args[0]) if len(self.args) == 1 else str(self.args or "")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.args))})"


class Exception(BaseException): ...
class ArithmeticError(Exception): ...
class OverflowError(ArithmeticError): ...
class ZeroDivisionError(ArithmeticError): ...
class AssertionError(Exception): ...
class AttributeError(Exception): ...
class ImportError(Exception): ...
class ModuleNotFoundError(ImportError): ...
class LookupError(Exception): ...
class IndexError(LookupError): ...
class NameError(Exception): ...
class UnboundLocalError(NameError): ...
class OSError(Exception): ...
class FileNotFoundError(OSError): ...
class RuntimeError(Exception): ...
class NotImplementedError(RuntimeError): ...
class RecursionError(RuntimeError): ...
class StopIteration(Exception): ...
class SyntaxError(Exception): ...
class TypeError(Exception): ...
class ValueError(Exception): ...
class KeyboardInterrupt(BaseException): ...
class SystemExit(BaseException): ...


class KeyError(LookupError):
    def __str__(self) -> str:
        return repr(self.args[0]) if len(self.args) == 1 else super().__str__()


class Refusal(ValueError, RuntimeError):
    """A call that the host would not carry out. It has changed nothing."""


class property:
    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: str | None = None) -> None:
        self.fget, self.fset = fget, fset

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.fget(instance)

    def __set__(self, instance: object, value: object) -> None:
        if self.fset is None:
            owner = type(instance).__name__
            raise _failure(AttributeError, f"property '{self.fget.__name__}' of '{owner}' object has no setter")
        self.fset(instance, value)

    def setter(self, fset: Callable[[Any, Any], None]) -> property:
        return property(self.fget, fset)


class staticmethod:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.__func__ = function

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        return self.__func__

    def __call__(self, *args: Any, **named: Any) -> Any:
        return self.__func__(*args, **named)


class classmethod(staticmethod):
    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        return lambda *args, **named: self.__func__(owner, *args, **named)


def _failure(kind: Any, message: str) -> Any:
    """A type checker takes these classes for no exceptions."""
    return kind(message)


def _caused(exception: Any, cause: object) -> Any:
    exception = exception() if isinstance(exception, type) else exception
    exception.__cause__ = cause
    return exception


class _Context:
    """A context manager that has been entered. It is left only once."""

    def __init__(self, manager: Any) -> None:
        self.exit = manager.__exit__
        self.value = manager.__enter__()

    def leave(self, exception: object) -> object:
        leave, self.exit = self.exit, None
        return leave and leave(None if exception is None else type(exception), exception, None)


def _match_sequence(count: int, star: int | None, subject: Any) -> list[Any] | None:
    if isinstance(subject, (str, dict, set, frozenset)):
        return None
    try:
        spare = len(subject) - count
    except TypeError:  # type: ignore[misc]
        return None
    items = list(subject)
    if star is None or spare < -1:
        return items if spare == 0 else None
    return [*items[:star], items[star : star + spare + 1], *items[star + spare + 1 :]]


def _match_mapping(keys: list[Any], has_rest: bool, subject: Any) -> list[Any] | None:
    if not isinstance(subject, dict) or any(key not in subject for key in keys):
        return None
    rest = {key: value for key, value in subject.items() if key not in keys}
    return [subject[key] for key in keys] + [rest] * has_rest


def _match_class(kind: Any, names: tuple[Any, ...], subject: Any) -> list[Any] | None:
    if not isinstance(subject, kind):
        return None
    if names == (None,) and not hasattr(kind, "__match_args__"):
        return [subject]
    found = [name or kind.__match_args__[at] for at, name in enumerate(names)]
    return [getattr(subject, name) for name in found] if all(hasattr(subject, name) for name in found) else None
