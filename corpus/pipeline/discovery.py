"""Finding what a folder's modules declare, so that adding a file is enough to add a thing."""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from types import ModuleType
from typing import Any, Protocol, TypeVar


class _Named(Protocol):
    @property
    def name(self) -> str: ...


class _Decorated(Protocol):
    @property
    def test(self) -> Callable[[Any], bool]: ...


Named = TypeVar("Named", bound=_Named)
Decorated = TypeVar("Decorated", bound=_Decorated)


def modules_in(package: str) -> list[ModuleType]:
    """Imported, in order of name."""
    found = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    return [import_module(module.name) for module in found]


def declared(kind: type[Decorated], modules: Iterable[ModuleType]) -> Iterator[Decorated]:
    """The functions that a decorator turned into a `kind`, without those merely imported."""
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, kind) and value.test.__module__ == module.__name__:
                yield value


def by_name(things: Iterable[Named]) -> dict[str, Named]:
    """Settings and stored results go by name, so two things must not share one."""
    found: dict[str, Named] = {}
    for thing in things:
        if found.setdefault(thing.name, thing) is not thing:
            raise ValueError(f"There is already a {type(thing).__name__} named {thing.name!r}")
    return found
