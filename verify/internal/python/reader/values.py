"""Works out the value of a constant from its expression, without running any of the file."""

from __future__ import annotations

import ast
import operator
import re
from typing import Any, Callable, Iterator, Mapping

from scopes import Refusal, Scopes

MAX_ITEMS = 1 << 22  # in one value, and steps in all
MAX_BITS = 1 << 10

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow,
    ast.LShift: operator.lshift, ast.RShift: operator.rshift,
    ast.BitOr: operator.or_, ast.BitAnd: operator.and_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.UAdd: operator.pos,
}
BUILT_IN: dict[str, Callable[..., Any]] = {f.__name__: f for f in (list, tuple, set, frozenset, dict, sorted, len, int, min, max)}
METHODS = {"join", "split", "strip", "lstrip", "rstrip", "lower", "upper", "replace", "keys", "values", "items", "union"}
DISPLAYS: dict[type, Callable[..., Any]] = {
    ast.List: list, ast.Tuple: tuple, ast.Set: set, ast.ListComp: list, ast.SetComp: set, ast.GeneratorExp: list,
}

# The variables of the comprehensions around an expression.
Loop = Mapping[str, Any]


class Pattern:
    """Stands for the result of re.compile. Nothing is compiled."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __repr__(self) -> str:
        raise TypeError("a compiled pattern is no text")


def plain(value: Any) -> Any:
    """Returns a value as JSON holds it."""
    if isinstance(value, Pattern):
        return value.pattern
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value))
    if isinstance(value, (list, tuple)):
        return list(map(plain, value))
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: plain(item) for key, item in value.items()}
    if value is None or isinstance(value, (str, int, float)):
        return value
    raise TypeError("JSON has no form for bytes, or for a key that is not text")


def is_too_large(op: ast.AST, left: Any, right: Any) -> bool:
    if isinstance(op, (ast.Pow, ast.LShift)):
        return right > MAX_BITS or isinstance(left, int) and left.bit_length() > MAX_BITS
    size = [len(side) if hasattr(side, "__len__") else side for side in (left, right)]
    repeats = isinstance(op, ast.Mult) and any(hasattr(side, "__len__") for side in (left, right))
    return repeats and size[0] * size[1] > MAX_ITEMS


class Values:
    """Sets are walked in sorted order, or backwards. A value that differs between the two is no constant."""

    def __init__(self, scopes: Scopes, backwards: bool) -> None:
        self.scopes, self.backwards = scopes, backwards
        self.known: dict[str, Any] = {}
        self.flagged_lines: set[int] = set()
        self.steps = 0

    def constant(self, name: str) -> Any:
        if name not in self.known:
            target, *later = self.scopes.top_setters(name)
            statement = self.scopes.parent[target]
            if later:
                raise Refusal(later[0], f"{name} is changed after it was set")
            if isinstance(statement, (ast.Tuple, ast.List)):
                target, statement = statement, self.scopes.parent[statement]
            if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or statement not in self.scopes.module.body:
                raise Refusal(target, f"{name} is not set by a plain assignment at the top level, so it is known only at run time")
            self.known[name] = self.unpack(target, self.of(statement.value, {}))[name]
        return self.known[name]

    def unpack(self, target: ast.AST, value: Any) -> dict[str, Any]:
        if isinstance(target, ast.Name):
            return {target.id: value}
        if not isinstance(target, (ast.Tuple, ast.List)) or not isinstance(value, (list, tuple)) or len(value) != len(target.elts):
            raise Refusal(target, "this assignment cannot be worked out")
        return {name: part for inner, item in zip(target.elts, value) for name, part in self.unpack(inner, item).items()}

    def of(self, node: Any, loop: Loop) -> Any:
        self.steps += 1
        try:
            value = self.work_out(node, loop)
        except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError) as error:
            raise Refusal(node, f"this cannot be worked out: {error}") from None
        if self.steps > MAX_ITEMS or hasattr(value, "__len__") and len(value) > MAX_ITEMS:
            raise Refusal(node, "this is too large to work out")
        return value

    def work_out(self, node: Any, loop: Loop) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name) and node.id in loop:
            return loop[node.id]
        if isinstance(node, ast.Name) and any(s.lineno <= node.lineno for s in self.scopes.top_setters(node.id)):
            return self.constant(node.id)
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            return DISPLAYS[type(node)](self.items(node.elts, loop))
        if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            return DISPLAYS[type(node)](self.of(node.elt, turn) for turn in self.turns(node.generators, loop))
        if isinstance(node, ast.DictComp):
            return {self.of(node.key, turn): self.of(node.value, turn) for turn in self.turns(node.generators, loop)}
        if isinstance(node, ast.Dict):
            return self.entries(node, loop)
        if isinstance(node, ast.UnaryOp) and type(node.op) in OPERATORS:
            return OPERATORS[type(node.op)](self.of(node.operand, loop))
        if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
            return self.arithmetic(node, self.of(node.left, loop), self.of(node.right, loop))
        if isinstance(node, ast.JoinedStr):
            return "".join(self.of(part, loop) for part in node.values)
        if isinstance(node, ast.FormattedValue) and node.conversion == -1 and node.format_spec is None:
            return "%s" % self.texts(self.of(node.value, loop))
        if isinstance(node, ast.Subscript):
            return self.of(node.value, loop)[self.of(node.slice, loop)]
        if isinstance(node, ast.Attribute) and node.attr == "pattern":
            return self.of(node.value, loop).pattern
        if isinstance(node, ast.Call):
            return self.call(node, loop)
        raise Refusal(node, "this value is computed at run time")

    def arithmetic(self, node: ast.BinOp, left: Any, right: Any) -> Any:
        if is_too_large(node.op, left, right):
            raise Refusal(node, "this is too large to work out")
        if isinstance(node.op, ast.Mod) and isinstance(left, str):
            right = self.texts(*right) if isinstance(right, tuple) else self.texts(right)
        return OPERATORS[type(node.op)](left, right)

    def texts(self, *values: Any) -> tuple[Any, ...]:
        if not all(isinstance(value, (str, int)) for value in values):
            raise TypeError("only text and whole numbers can be put into text")
        return values

    def ordered(self, value: Any) -> Any:
        return sorted(value, key=plain, reverse=self.backwards) if isinstance(value, (set, frozenset)) else value

    def items(self, nodes: list[ast.expr], loop: Loop) -> Iterator[Any]:
        for node in nodes:
            if isinstance(node, ast.Starred):
                yield from self.ordered(self.of(node.value, loop))
            else:
                yield self.of(node, loop)

    def entries(self, node: ast.Dict, loop: Loop) -> dict[Any, Any]:
        entries = {}
        for key, value in zip(node.keys, node.values):
            entries.update(self.of(value, loop) if key is None else {self.of(key, loop): self.of(value, loop)})
        return entries

    def turns(self, generators: list[ast.comprehension], loop: Loop) -> Iterator[Loop]:
        if not generators:
            yield loop
            return
        first, *rest = generators
        for item in self.ordered(self.of(first.iter, loop)):
            turn = {**loop, **self.unpack(first.target, item)}
            if all(self.of(condition, turn) for condition in first.ifs):
                yield from self.turns(rest, turn)

    def call(self, node: ast.Call, loop: Loop) -> Any:
        function = node.func
        from_re = self.name_in_re(function)
        if from_re == "compile":
            if len(node.args) > 1 or node.keywords:
                self.flagged_lines.add(node.lineno)
            return Pattern(*self.texts(self.of(node.args[0], loop)))
        if from_re == "escape":
            pure = re.escape
        elif isinstance(function, ast.Name) and function.id in BUILT_IN and not self.scopes.top_setters(function.id):
            pure = BUILT_IN[function.id]
        elif isinstance(function, ast.Attribute) and function.attr in METHODS:
            pure = getattr(self.of(function.value, loop), function.attr)
        else:
            raise Refusal(node, "this value is computed at run time")
        value = pure(*map(self.ordered, self.items(node.args, loop)), **{k.arg: self.of(k.value, loop) for k in node.keywords})
        return list(value) if pure.__name__ in ("keys", "values", "items") else value

    def name_in_re(self, function: ast.expr) -> str | None:
        """Returns "compile" for re.compile under any name that one import gave it."""
        name = function.value if isinstance(function, ast.Attribute) else function
        aliases = self.scopes.setters[self.scopes.module, name.id] if isinstance(name, ast.Name) else []
        if len(aliases) != 1 or not isinstance(aliases[0], ast.alias):
            return None
        statement, imported = self.scopes.parent[aliases[0]], aliases[0].name
        if isinstance(function, ast.Attribute):
            return function.attr if isinstance(statement, ast.Import) and imported == "re" else None
        return imported if isinstance(statement, ast.ImportFrom) and (statement.module, statement.level) == ("re", 0) else None
