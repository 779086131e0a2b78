"""The source files and the installed packages that code uses, found without running any of it."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import machinery, util
from pathlib import Path
from typing import NamedTuple

from ccsvm.errors import InputError
from ccsvm.paths import PACKAGE

_SUFFIXES = (*machinery.EXTENSION_SUFFIXES, ".py")
_IMPORT_CALL = re.compile(
    rb"""\b(?:import_module|import_object|__import__)\((?:\s*["'](\w[\w.]*)["'])?"""
)


class Module(NamedTuple):
    name: str
    file: Path | None  # a namespace package has none
    folders: tuple[Path, ...] = ()  # where a package has its modules

    @property
    def places(self) -> tuple[Path, ...]:
        return self.folders or tuple(filter(None, [self.file]))

    @property
    def is_ours(self) -> bool:
        return self.name.partition(".")[0] == PACKAGE.name

    @property
    def is_installed(self) -> bool:
        parts = {part for place in self.places for part in place.parts}
        return not self.is_ours and bool(parts & {"site-packages", "dist-packages"})


@dataclass
class Uses:
    """Our own and a user's source, by module; and the installed packages that it imports."""

    files: dict[str, Path] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)
    imported_by_user: set[str] = field(default_factory=set)


class _Imports(NamedTuple):
    paths: list[str]
    bindings: dict[str, str]


def uses(import_paths: Iterable[str]) -> Uses:
    """All that these modules, or names in modules, reach through their imports."""
    found, seen = Uses(), set()
    pending = [(path, True) for path in import_paths]
    while pending:
        if (step := pending.pop()) in seen:
            continue
        seen.add(step)
        path, by_user = step
        if not (chain := modules_along(path)):
            continue
        if chain[0].is_installed:
            found.packages.add(chain[0].name)
            if by_user:
                found.imported_by_user.add(chain[0].name)
        elif origin := _reexported_from(path, chain[-1]):
            pending.append((origin, by_user))
        else:
            # Importing a module runs each __init__.py above it; ours only gather names.
            for module in chain[-1:] if chain[0].is_ours else chain:
                if module.file and module.name not in found.files:
                    found.files[module.name] = module.file
                    pending += [(path, not module.is_ours) for path in _imports(module).paths]
    return found


@cache
def modules_along(path: str) -> tuple[Module, ...]:
    """The package, subpackages and module that a dotted path leads through."""
    parent, _, name = path.rpartition(".")
    if not parent:
        return tuple(filter(None, [_top_level(name)]))
    chain = modules_along(parent)
    if chain and chain[-1].name == parent and (module := _inside(chain[-1], name)):
        return (*chain, module)
    return chain


def source_files(place: Path) -> list[Path]:
    return sorted(place.rglob("[!.]*.py")) if place.is_dir() else [place]


def _top_level(name: str) -> Module | None:
    if name in sys.stdlib_module_names or name in ("", "__main__"):
        return None
    if (spec := util.find_spec(name)) is None:
        return None
    file = Path(spec.origin) if spec.has_location and spec.origin else None
    return Module(name, file, tuple(map(Path, spec.submodule_search_locations or ())))


def _inside(package: Module, name: str) -> Module | None:
    full_name = f"{package.name}.{name}"
    for place in (folder / name for folder in package.folders):
        if (init := place / "__init__.py").is_file():
            return Module(full_name, init, (place,))
        for file in (place.with_name(name + suffix) for suffix in _SUFFIXES):
            if file.is_file():
                return Module(full_name, file)
        if place.is_dir():
            return Module(full_name, None, (place,))
    return None


def _reexported_from(path: str, module: Module) -> str | None:
    if not (module.is_ours and module.folders):
        return None
    name = path.removeprefix(module.name).removeprefix(".").partition(".")[0]
    return _imports(module).bindings.get(name)


@cache
def _imports(module: Module) -> _Imports:
    if module.file is None or module.file.suffix != ".py":
        return _Imports([], {})
    source = module.file.read_bytes()
    try:
        statements = ast.parse(source, module.file).body
    except SyntaxError as error:
        raise InputError(f"{module.file}, line {error.lineno}: {error.msg}") from error
    # A module with `__getattr__` imports on demand the names that it shows to type checkers.
    is_lazy = any(getattr(node, "name", None) == "__getattr__" for node in statements)
    package = module.name if module.folders else module.name.rpartition(".")[0]
    pairs = list(_bound_names(statements, package, is_lazy))
    called = [name.decode() for name in _IMPORT_CALL.findall(source)]
    if "" in called and not module.is_ours:
        # The name is computed, so it could be any module of the user's package.
        called += _all_modules(modules_along(module.name)[0])
    return _Imports([path for _, path in pairs] + called, dict(pairs))


def _bound_names(
    statements: list[ast.stmt], package: str, with_typing: bool
) -> Iterator[tuple[str, str]]:
    for node in statements:
        blocks = ["body", "orelse", "handlers", "finalbody", "cases"]
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, [above, node.module]))
            yield from ((name.asname or name.name, f"{module}.{name.name}") for name in node.names)
        elif not with_typing and _is_for_type_checkers(node):
            blocks = ["orelse"]
        for block in blocks:
            yield from _bound_names(getattr(node, block, []), package, with_typing)


def _is_for_type_checkers(node: ast.stmt) -> bool:
    guards = ("TYPE_CHECKING", "typing.TYPE_CHECKING")
    return isinstance(node, ast.If) and ast.unparse(node.test) in guards


def _all_modules(package: Module) -> list[str]:
    return [module_name(f, top.parent) for top in package.folders for f in source_files(top)]


def module_name(file: Path, root: Path) -> str:
    return ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
