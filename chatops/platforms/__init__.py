"""One module for each chat platform. Its name is the route, and it defines one subclass of Platform."""

from __future__ import annotations

import pkgutil
from functools import cache
from importlib import import_module

from chatops.platform import Platform


@cache
def all_platforms() -> dict[str, Platform]:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return {
        (name := module.__name__.rpartition(".")[2]): kind(name)
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Platform) and kind.__module__ == module.__name__
    }
