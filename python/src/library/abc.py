"""Abstract classes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function


class ABC:
    def __new__(cls, *args: Any, **named: Any) -> Any:
        lacking = [name for name in dir(cls) if getattr(getattr(cls, name), "__isabstractmethod__", False)]
        if lacking:
            raise TypeError(f"Can't instantiate abstract class {cls.__name__} with abstract method {', '.join(lacking)}")
        return object.__new__(cls)
