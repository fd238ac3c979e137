"""A fingerprint of all the code that a module may use, which tells when machine code is stale."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_ROOT = Path(__file__).parents[3]
_PACKAGE = __name__.partition(".")[0]
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def fingerprint(module: str, root: Path = _ROOT) -> str:
    """A hash of a module and of each of ours that it imports, directly or not.

    Comments, docstrings and layout do not count, so that an edit to them compiles nothing.
    """
    codes: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in codes:
            codes[name], imported = _read(name, root)
            waiting += imported
    return hashlib.sha256(repr(sorted(codes.items())).encode()).hexdigest()


@cache
def _read(module: str, root: Path) -> tuple[str, list[str]]:
    """The hash of one module's code, and the modules that it imports."""
    path = _file_of(module, root)
    if path is None:
        return "", []
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    tree = ast.parse(path.read_bytes())
    imported: list[str] = []
    for node in _statements(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported += _imported_by(node, package, root)
        elif isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False):
            del node.body[0]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imported


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but several times as fast, because it enters no expression."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements(child)


def _imported_by(node: ast.Import | ast.ImportFrom, package: str, root: Path) -> Iterator[str]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            # `import a.b.c` also gives access to what `a` and `a.b` define.
            parts = alias.name.split(".")
            first = len(parts) if alias.asname else 1
            yield from (".".join(parts[:count]) for count in range(first, len(parts) + 1))
    else:
        origin = resolve_name("." * node.level + (node.module or ""), package)
        for alias in node.names:
            submodule = f"{origin}.{alias.name}"
            yield submodule if _file_of(submodule, root) else origin


def _file_of(module: str, root: Path) -> Path | None:
    parts = module.split(".")
    if parts[0] != _PACKAGE:
        return None
    stem = root.joinpath(*parts)
    for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
        if path.is_file():
            return path
    return None
