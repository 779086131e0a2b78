"""The base of everything that a model file can hold."""

from typing import Any, ClassVar

PARTS: dict[str, type["Part"]] = {}


class Part:
    """A dataclass of numbers, text, lists, arrays and other parts, stored under a stable tag.

    A tag, its fields and their meaning are part of the model format and never change. A new
    field needs a default that keeps the old meaning.
    """

    tag: ClassVar[str]

    def __init_subclass__(cls, tag: str) -> None:
        cls.tag = tag
        PARTS[tag] = cls

    def __call__(self, X: Any) -> Any:
        raise NotImplementedError
