"""Writes all that derives from the table of operations: `python3 python/generate.py`.

That is docs/openapi.json, and from it the package's result types, operations, asyncio classes and
exports. The TypeScript types are made from the same file by `npm run build`.
"""

import ast
import json
import keyword
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

PACKAGE = Path(__file__).resolve().parent / "memvouch"
ROOT = PACKAGE.parents[1]
HEADER = "# Written by python/generate.py. Do not edit."
WIDTH = 100

HANDLES = {"Reviewer": "_reviewer", "Session": "_session", "Space": "_space", "User": "_user"}
"""The classes that get an asyncio mirror, and their modules."""
MERGED = {"Proposed": "Decision", "IncidentReport": "Incident"}
"""Replies that Python knows by another name. A field that only one of the two has is optional."""
BASES = {
    "Explanation": "Record",
    "Retired": "Record",
    "Incident": "IncidentInfo",
    "TracedSource": "SourceRef",
}
TRUSTED_CHANNELS = ("typed", "system", "assistant")
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


class Types:
    """The definitions that have been asked for, each after those that it uses."""

    def __init__(self, schemas: dict[str, Schema]) -> None:
        self.schemas = dict(schemas)
        self.defined: dict[str, str] = {}
        for theirs, ours in MERGED.items():
            schema = self.schemas.pop(theirs)
            plain = self.schemas.get(ours, schema)
            fields = plain["properties"]
            more = {k: {**v, "optional": True} for k, v in schema["properties"].items()}
            self.schemas[ours] = {**plain, "properties": {**fields, **more, **fields}}
        self.schemas["UntrustedChannel"] = {
            "description": "A channel that taints the session that reads it.",
            "enum": [word for word in words(schemas["Channel"]) if word not in TRUSTED_CHANNELS],
        }

    def annotation(self, schema: Schema) -> str:
        if schema.get("optional"):
            return self.annotation({**schema, "optional": False}) + " | None"
        if "$ref" in schema:
            return self.named(schema["$ref"].rpartition("/")[2])
        if "anyOf" in schema:
            return " | ".join(map(self.annotation, schema["anyOf"]))
        match schema.get("type", ""):
            case list(kinds):
                return " | ".join(self.annotation({**schema, "type": kind}) for kind in kinds)
            case "string" if schema.get("format") == "date-time":
                return "datetime"
            case "array":
                return f"list[{self.annotation(schema.get('items', {}))}]"
            case "object":
                values = schema.get("additionalProperties")
                return f"dict[str, {self.annotation(values if isinstance(values, dict) else {})}]"
            case kind:
                return SCALARS.get(kind, "Any")

    def named(self, name: str) -> str:
        name = MERGED.get(name, name)
        schema = self.schemas[name]
        if not ("properties" in schema or words(schema)):
            return self.annotation(schema)
        if name not in self.defined:
            define = self._class if "properties" in schema else self._literal
            self.defined[name] = define(name, schema)
        return name

    def _literal(self, name: str, schema: Schema) -> str:
        literal = wrapped(f"{name} = Literal[", [json.dumps(word) for word in words(schema)], "]")
        return literal + "\n" + docstring(schema, "")

    def _class(self, name: str, schema: Schema) -> str:
        base = self.named(BASES[name]) if name in BASES else "Result"
        inherited = self.schemas[base]["properties"] if name in BASES else {}
        fields = "".join(
            f"    {identifier(key)}: {self.annotation(field)}\n{docstring(field, '    ')}"
            for key, field in schema["properties"].items()
            if key not in inherited
        )
        head = f"@dataclass(frozen=True, kw_only=True)\nclass {name}({base}):\n"
        return head + "\n".join(filter(None, [docstring(schema, "    "), fields]))


def words(schema: Schema) -> list[str]:
    """The values of an enumeration, and none for any other schema."""
    if "oneOf" in schema:
        return [word for variant in schema["oneOf"] for word in words(variant)]
    return [schema["const"]] if "const" in schema else list(schema.get("enum", []))


def identifier(name: str) -> str:
    name = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name)
    return name + "_" if keyword.iskeyword(name) else name


def docstring(schema: Schema, indent: str) -> str:
    text = schema.get("description", "").replace("\\", "\\\\").replace('"""', "'''")
    text = re.sub('^"|"$', r'\\"', " ".join(text.split()))
    if len(line := f'{indent}"""{text}"""') <= WIDTH:
        return line + "\n" if text else ""
    lines = textwrap.fill('"""' + text, WIDTH, initial_indent=indent, subsequent_indent=indent)
    return f'{lines}\n{indent}"""\n'


def wrapped(start: str, items: list[str], end: str) -> str:
    """A bracketed list, as the formatter leaves it."""
    line = start + ", ".join(items) + end
    return (
        line if len(line) <= WIDTH else start + "".join(f"\n    {i}," for i in items) + f"\n{end}"
    )


def imports(module: str, names: Iterable[str]) -> str:
    ordered = sorted(names, key=lambda name: (name.islower(), name.lower()))
    line = f"from .{module} import {', '.join(ordered)}"
    return line if len(line) <= WIDTH else wrapped(f"from .{module} import (", ordered, ")")


def module(summary: str, head: str, blocks: Iterable[str]) -> str:
    text = f'{HEADER}\n"""{summary}"""\n\n{head}\n'
    after_class = False
    for block in blocks:
        is_class = block.startswith(("@", "class "))
        text += "\n" * (2 if is_class or after_class else 1) + block
        after_class = is_class
    return text


def operations(document: Schema, used: set[str], types: Types) -> Iterator[str]:
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            name = operation["operationId"]
            if identifier(name) in used:
                reply = operation["responses"]["200"]["content"]["application/json"]["schema"]
                kind = types.annotation(reply)
                kind = f"_records.{kind}" if kind in types.defined else "object"
                arguments = [json.dumps(text) for text in (name, method.upper(), path)]
                yield wrapped(f"{identifier(name)} = Operation(", [*arguments, kind], ")") + "\n"


def mirror(name: str, source: str) -> str:
    body = next(it for it in ast.parse(source).body if getattr(it, "name", "") == name)
    assert isinstance(body, ast.ClassDef)
    lines = [
        f"{node.name} = awaitable({name}.{node.name})"
        if isinstance(node, ast.FunctionDef)
        else ast.unparse(node)
        for node in body.body
        if isinstance(node, ast.FunctionDef | ast.AnnAssign)
    ]
    members = "".join(f"    {line}\n" for line in lines if not line.startswith("_"))
    summary = f'"""A `{name}` whose methods are awaited."""'
    return f"class Async{name}(Mirror[{name}]):\n    {summary}\n\n{members}"


def files() -> dict[Path, str]:
    """The generated modules, from docs/openapi.json and the handwritten ones."""
    document = json.loads((ROOT / "docs/openapi.json").read_text("utf-8"))
    types = Types(document["components"]["schemas"])
    sources = {path.stem: path.read_text("utf-8") for path in sorted(PACKAGE.glob("_*.py"))}
    handwritten = "\n".join(text for text in sources.values() if not text.startswith(HEADER))

    # What the handwritten modules import is public, with all that it holds. Envelopes are not.
    for names in re.findall(r"^from \._records import (\([^)]*|.*)", handwritten, re.MULTILINE):
        for name in re.findall(r"\w+", names):
            types.named(name)
    public = sorted(types.defined)
    used = set(re.findall(r"\bops\.(\w+)", handwritten))
    table = "".join(operations(document, used, types))

    handles = [imports(source, [name]) for name, source in HANDLES.items()]
    mirrors = [mirror(name, sources[source]) for name, source in HANDLES.items()]
    exported = [*public, *(f"Async{name}" for name in HANDLES)]
    modules = {
        "_records": module(
            "The words and results of the API.",
            "from dataclasses import dataclass\nfrom datetime import datetime\n"
            "from typing import Any, Literal\n\nfrom ._result import Result",
            types.defined.values(),
        ),
        "_operations": module(
            "The operations that the package calls, each with the type of its reply.",
            "from . import _records\nfrom ._transport import Operation",
            [table],
        ),
        "_mirrors": module(
            "The handles, for asyncio.",
            "\n".join(sorted([imports("_awaiting", ["Mirror", "awaitable"]), *handles])),
            mirrors,
        ),
        "_generated": module(
            "The generated names that are public.",
            imports("_mirrors", exported[len(public) :]) + "\n" + imports("_records", public),
            [wrapped("__all__ = [", [json.dumps(name) for name in sorted(exported)], "]") + "\n"],
        ),
    }
    return {PACKAGE / f"{name}.py": text for name, text in modules.items()}


if __name__ == "__main__":
    if "--python-only" not in sys.argv:
        test = ["cargo", "test", "--workspace", "--test", "http", "the_openapi_file_is_current"]
        subprocess.run(test, cwd=ROOT, env={**os.environ, "UPDATE_OPENAPI": "1"}, check=True)
    for path, text in files().items():
        path.write_text(text, "utf-8", newline="\n")
