"""Finds code that changes a constant's list, set or dictionary in place, under any name."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import Any, Set, Tuple

from scopes import COMPREHENSIONS, FUNCTIONS, Refusal, Scopes, Variable

CHANGING = set(
    "append extend insert remove pop popitem clear sort reverse add discard update setdefault "
    "difference_update intersection_update symmetric_difference_update __setitem__ __delitem__ __iadd__ __ior__".split()
)
COPYING = set("list tuple set frozenset dict sorted reversed iter copy values filter".split())
PAIRING = set("items enumerate zip".split())
PICKING = set("get next min max".split())
MAX_WRAPPERS = 4

# What an expression may be: the id of one of the constants' containers, and how many other containers lie around it.
Reach = Set[Tuple[int, int]]


def wrapped(reach: Reach) -> Reach:
    return {(container, depth + 1) for container, depth in reach if depth < MAX_WRAPPERS}


class Changes:
    def __init__(self, scopes: Scopes, constants: dict[str, Any]) -> None:
        self.scopes = scopes
        self.nodes = list(ast.walk(scopes.module))
        self.functions = [node for node in self.nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
        self.containers: dict[int, tuple[str, Any]] = {}
        self.holds: dict[Variable, Reach] = defaultdict(set)
        for name, value in constants.items():
            self.holds[scopes.module, name] = self.note(name, value)
        self.namespace = self.note("a variable of the module", dict(constants))
        self.constants = constants

    def note(self, name: str, value: Any) -> Reach:
        if not isinstance(value, (list, tuple, set, dict)):
            return set()
        if id(value) not in self.containers:
            self.containers[id(value)] = name, value
            self.inside({(id(value), 0)})
        return {(id(value), 0)}

    def inside(self, reach: Reach) -> Reach:
        found = {(container, depth - 1) for container, depth in reach if depth > 0}
        for name, value in [self.containers[container] for container, depth in reach if depth == 0]:
            for item in value.values() if isinstance(value, dict) else value:
                found |= self.note(name, item)
        return found

    def refuse_any(self) -> None:
        size = -1
        while size < (size := sum(map(len, self.holds.values()))):
            for node in self.nodes:
                self.follow(node)
        for node in self.nodes:
            if name := self.changed_by(node):
                raise Refusal(node, f"this can change {name} after it was set")

    def variable(self, node: ast.Name | ast.Attribute) -> Variable:
        """Attributes of the same name count as one variable, whatever object they are on."""
        return self.scopes.variable(node, node.id) if isinstance(node, ast.Name) else (self.scopes.module, "." + node.attr)

    def reach(self, node: Any) -> Reach:
        if isinstance(node, (ast.Name, ast.Attribute)):
            return self.namespace if getattr(node, "attr", "") == "__dict__" and is_module(node.value) else self.holds[self.variable(node)]
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            return wrapped(self.inside(self.reach(node.value)))
        if isinstance(node, (ast.Subscript, ast.Starred)):
            return self.inside(self.reach(node.value))
        if isinstance(node, ast.Call):
            return self.returned_by(node)
        parts = set().union(*(self.reach(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)))
        if isinstance(node, (ast.List, ast.Tuple, ast.Set, ast.Dict, *COMPREHENSIONS)):
            return wrapped(parts)
        if isinstance(node, ast.BinOp):
            return wrapped(self.inside(parts))
        return parts if isinstance(node, (ast.IfExp, ast.BoolOp, ast.NamedExpr, ast.Await)) else set()

    def returned_by(self, call: ast.Call) -> Reach:
        name = called(call)
        if name == "globals" or name in ("vars", "locals") and (self.scopes.scope_of(call) is self.scopes.module or any(map(is_module, call.args))):
            return self.namespace
        sources = [*call.args, call.func.value] if isinstance(call.func, ast.Attribute) else call.args
        items = self.inside(set().union(*map(self.reach, sources)))
        if name in PICKING:
            return items
        if name in COPYING | PAIRING:
            return wrapped(items) if name in COPYING else wrapped(wrapped(items))
        return set().union(*(self.holds[function, "return"] for function in self.functions if function.name == name))

    def give(self, target: ast.AST, reach: Reach) -> None:
        if isinstance(target, (ast.Name, ast.Attribute)):
            self.holds[self.variable(target)] |= reach
        elif isinstance(target, ast.Subscript):
            self.give(target.value, wrapped(reach))
        for part in getattr(target, "elts", []):
            self.give(part, self.inside(reach))

    def follow(self, node: ast.AST) -> None:
        """Passes on what a statement hands from one variable to another."""
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.NamedExpr)) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self.give(target, self.reach(node.value))
        elif isinstance(node, (ast.For, ast.AsyncFor, ast.comprehension)):
            target, item = node.target, self.inside(self.reach(node.iter))
            if isinstance(node.iter, ast.Call) and called(node.iter) in ("items", "enumerate") and isinstance(target, ast.Tuple):
                target, item = target.elts[-1], self.inside(item)  # a key or a number cannot be changed
            self.give(target, item)
        elif isinstance(node, ast.Return) and node.value:
            self.holds[self.scopes.scope_of(node), "return"] |= self.reach(node.value)
        elif isinstance(node, FUNCTIONS):
            a = node.args
            for parameter, default in [*zip(reversed(a.posonlyargs + a.args), reversed(a.defaults)), *zip(a.kwonlyargs, a.kw_defaults)]:
                self.holds[node, parameter.arg] |= self.reach(default) if default else set()
        elif isinstance(node, ast.Call):
            for function in self.functions:
                if called(node) in (function.name, self.class_made_by(function)):
                    self.pass_arguments(node, function)

    def class_made_by(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> str | None:
        return getattr(self.scopes.parent[function], "name", None) if function.name == "__init__" else None

    def pass_arguments(self, call: ast.Call, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        names = [p.arg for p in function.args.posonlyargs + function.args.args if p.arg not in ("self", "cls")]
        for name, value in [*zip(names, call.args), *((k.arg, k.value) for k in call.keywords)]:
            self.holds[function, name] |= self.reach(value)

    def changed_by(self, node: ast.AST) -> str | None:
        stores = isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del))
        if isinstance(node, ast.Subscript) and stores or isinstance(node, ast.Attribute) and node.attr in CHANGING:
            return self.first_mutable(self.reach(node.value))
        if isinstance(node, ast.AugAssign):
            return self.first_mutable(self.reach(node.target))
        if isinstance(node, ast.Attribute) and stores and node.attr in self.constants and getattr(node.value, "id", "") not in ("self", "cls"):
            return node.attr
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            reflects = node.func.id == "exec" or node.func.id in ("setattr", "delattr") and any(map(is_module, node.args[:1]))
            return "a variable of the module" if reflects else None
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            return next((name for name in self.constants if self.scopes.top_setters(name)[0].lineno < node.lineno), None)
        return None

    def first_mutable(self, reach: Reach) -> str | None:
        reached = [self.containers[container] for container, depth in reach if depth == 0]
        return min((name for name, value in reached if not isinstance(value, tuple)), default=None)


def called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def is_module(node: ast.AST) -> bool:
    """Reports whether an expression is like sys.modules[__name__]."""
    return any(getattr(part, "attr", "") == "modules" for part in ast.walk(node))
