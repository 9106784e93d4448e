"""Which variable each name in a file means, and where each variable is set."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import Tuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

# A variable is a name in the module, function, class or comprehension that owns it.
Variable = Tuple[ast.AST, str]


class Refusal(Exception):
    """Says why the source alone does not settle a constant."""

    def __init__(self, node: ast.AST, reason: str) -> None:
        super().__init__(f"line {getattr(node, 'lineno', 1)}: {reason}")


def name_set_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.arg):
        return node.arg
    # Functions, classes, "except ... as" and the captures of "match".
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return name if isinstance(name, str) else None


class Scopes:
    def __init__(self, module: ast.Module) -> None:
        self.module = module
        self.parent = {child: node for node in ast.walk(module) for child in ast.iter_child_nodes(node)}
        self.declared: dict[Variable, ast.AST] = {
            (self.scope_of(node), name): node
            for node in ast.walk(module)
            if isinstance(node, (ast.Global, ast.Nonlocal))
            for name in node.names
        }
        setters = [(node, name) for node in ast.walk(module) if (name := name_set_by(node)) and not self.only_annotates(node)]
        self.local = {(self.scope_of(node), name) for node, name in setters} - self.declared.keys()
        self.setters: dict[Variable, list[ast.AST]] = defaultdict(list)
        for node, name in setters:
            self.setters[self.variable(node, name)].append(node)

    def only_annotates(self, node: ast.AST) -> bool:
        parent = self.parent[node]
        return isinstance(parent, ast.AnnAssign) and parent.value is None

    def scope_of(self, node: ast.AST) -> ast.AST:
        start, parent = node, self.parent[node]
        by_walrus = isinstance(parent, ast.NamedExpr) and node is parent.target
        while not isinstance(parent, ast.Module):
            if isinstance(parent, (*FUNCTIONS, ast.ClassDef)):
                body = parent.body if isinstance(parent.body, list) else [parent.body]
                if isinstance(start, ast.arg) or node in body:
                    break
            elif isinstance(parent, COMPREHENSIONS) and not by_walrus:
                break
            node, parent = parent, self.parent[parent]
        return parent

    def variable(self, node: ast.AST, name: str) -> Variable:
        """Returns the variable that a name means at a node."""
        first = scope = self.scope_of(node)
        while scope is not self.module and not isinstance(self.declared.get((scope, name)), ast.Global):
            if (scope, name) in self.local and (scope is first or not isinstance(scope, ast.ClassDef)):
                return scope, name
            scope = self.scope_of(scope)
        return self.module, name

    def top_setters(self, name: str) -> list[ast.AST]:
        """Returns all that sets a variable of the module, in the order of the file."""
        setters = [self.parent[n] if isinstance(n, ast.alias) else n for n in self.setters[self.module, name]]
        return sorted(setters, key=lambda node: getattr(node, "lineno", 0))
