"""Finds import cycles inside a Rust crate.

    python tests/structure/cycles.py crates/*/src

A module depends on the file that defines each name that it uses, through any re-exports. Declaring
a module or re-exporting a name is no dependency, and tests are left out. A folder is one module:
its files may use what its `mod.rs` defines, and two folders may not need each other.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

Name = tuple[str, ...]

NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\bb?r(\#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL
)
TESTS = re.compile(r"#\[cfg\(test\)\]\s*mod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\buse\s+([^;<]+);")
PATH = re.compile(r"(?<![\w.])(?<!::)\w+(?:::\w+)*")
ITEM = re.compile(r"^(?:pub\S* )?(?:\w+ )*?(?:fn|struct|enum|trait|type|const|static) (\w+)", re.M)


@dataclass
class Module:
    items: set[str]
    mentions: set[Name]
    imports: dict[str, Name] = field(default_factory=dict)
    globs: list[Name] = field(default_factory=list)


def leaves(tree: str) -> Iterator[tuple[Name, str]]:
    """Each path of a `use` tree, with the name that it goes by."""
    prefixes: list[Name] = [()]
    for text, mark in re.findall(r"([^{},]*)([{},])", tree + ","):
        path, _, alias = text.partition(" as ")
        name = prefixes[-1] + tuple(re.findall(r"\w+|\*", path))
        if mark == "{":
            prefixes.append(name)
            continue
        if path.strip():
            name = name[:-1] if name[-1] == "self" else name
            yield name, alias.strip() or name[-1]
        if mark == "}":
            prefixes.pop()


def parse(source: str) -> Module:
    code = TESTS.sub("", NOT_CODE.sub(" ", source))
    body = re.sub(r"\bmod \w+;", "", USE.sub("", code))
    module = Module(set(ITEM.findall(body)), {tuple(p.split("::")) for p in PATH.findall(body)})
    for use in USE.finditer(code):
        is_private = not re.search(r"pub\S* $", code[max(0, use.start() - 20) : use.start()])
        for path, name in leaves(use[1]):
            if name == "*":
                module.globs.append(path[:-1])
            else:
                module.imports[name] = path
                # A trait is used without being mentioned.
                if is_private and name[0].isupper():
                    module.mentions.add(path)
    return module


class Crate:
    def __init__(self, folder: Path) -> None:
        self.modules: dict[Name, Module] = {}
        root = "lib" if (folder / "lib.rs").exists() else "main"
        for file in sorted(folder.rglob("*.rs")):
            name = file.relative_to(folder).with_suffix("").parts
            if "tests" not in name:
                name = name[:-1] if name[-1] == "mod" or name == (root,) else name
                self.modules[name] = parse(file.read_text(encoding="utf-8"))

    def home(self, at: Name, path: Name, hops: int = 12) -> Name | None:
        """The module that defines what `path` means in the module `at`, if it is of this crate."""
        if not path or not hops or at not in self.modules:
            return None
        first, rest, module = path[0], path[1:], self.modules[at]
        onward = {"crate": (), "super": at[:-1], "self": at}.get(first, (*at, first))
        if rest and onward in self.modules:
            return self.home(onward, rest, hops)
        if first in module.imports and module.imports[first] != (first,):
            return self.home(at, module.imports[first] + rest, hops - 1)
        if first in module.items:
            return at
        globs = (glob for glob in module.globs if glob[0] != first and hops > 8)
        found = (self.home(at, glob + path, hops - 1) for glob in globs)
        return next((home for home in found if home is not None), None)

    def needs(self) -> dict[Name, dict[Name, str]]:
        """For each module, the siblings, parent and children that it needs, with an example."""
        needs: dict[Name, dict[Name, str]] = {}
        for name, module in self.modules.items():
            for path in sorted(module.mentions):
                # A lower-case word alone may be a variable.
                if len(path) == 1 and path[0].islower() and path[0] not in module.imports:
                    continue
                home = self.home(name, path)
                if home is not None and home != name[: len(home) or None]:
                    depth = 1 + next(n for n in range(99) if name[: n + 1] != home[: n + 1])
                    example = f"{show(name)} uses {'::'.join(path)} of {show(home)}"
                    needs.setdefault(name[:depth], {}).setdefault(home[:depth], example)
        return needs

    def cycles(self) -> Iterator[list[str]]:
        needs = self.needs()
        while True:
            try:
                TopologicalSorter(needs).prepare()
                return
            except CycleError as error:
                ring = error.args[1][::-1]
                yield [needs[a][b] for a, b in pairwise(ring)]
                del needs[ring[0]][ring[1]]


def show(name: Name) -> str:
    return "::".join(name) or "the root"


def report(folders: list[Path]) -> list[str]:
    return [f"{path}: {'; '.join(cycle)}" for path in folders for cycle in Crate(path).cycles()]


if __name__ == "__main__":
    sys.exit("\n".join(report([Path(folder) for folder in sys.argv[1:]])) or 0)
