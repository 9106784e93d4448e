"""Reads constants out of the Python source on standard input, which is parsed and never run.

The argument is JSON that gives, for each key, the names that its constant may have. The output is JSON too: the value of
each key that was found and the lines on which a pattern has flags, or else an error.
"""

from __future__ import annotations

import ast
import contextlib
import json
import sys
import warnings
from typing import Any

from changes import Changes
from scopes import Refusal, Scopes
from values import Values, plain

MAX_MEMORY = 1 << 30


def value_of(name: str, values: Values, backwards: Values) -> Any:
    place = values.scopes.top_setters(name)[0]
    try:
        value, other = plain(values.constant(name)), plain(backwards.constant(name))
    except TypeError as error:
        raise Refusal(place, f"{name} cannot be written as JSON: {error}") from None
    if value != other:
        raise Refusal(place, f"{name} depends on the order of a set, which changes from run to run; use sorted()")
    return value


def read(source: bytes, wanted: dict[str, list[str]]) -> dict[str, Any]:
    scopes = Scopes(ast.parse(source))
    values, backwards = Values(scopes, backwards=False), Values(scopes, backwards=True)
    found: dict[str, Any] = {}
    for key, names in wanted.items():
        for name in filter(scopes.top_setters, names):
            value = value_of(name, values, backwards)
            if found.setdefault(key, value) != value:
                raise Refusal(scopes.top_setters(name)[0], f"{name} is a second, different constant for {key}; name the one in force on the page")
    if found:
        Changes(scopes, values.known).refuse_any()
    return {"values": found, "flagged_lines": sorted(values.flagged_lines)}


def limit_memory() -> None:
    """A few bytes of source can ask for any amount. Not every system has this limit."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))


def main() -> None:
    limit_memory()
    warnings.simplefilter("ignore")
    try:
        answer = read(sys.stdin.buffer.read(), json.loads(sys.argv[1]))
    except Refusal as refusal:
        answer = {"error": str(refusal)}
    except SyntaxError as error:
        answer = {"error": f"line {error.lineno or 1}: Python {sys.version.split()[0]} cannot parse this: {error.msg}"}
    except (RecursionError, MemoryError, ValueError) as error:
        answer = {"error": f"the file is too intricate to read: {str(error) or 'it needs too much memory'}"}
    json.dump(answer, sys.stdout)


if sys.version_info < (3, 9):
    sys.exit("it is older than Python 3.9")
main()
