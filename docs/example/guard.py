"""A small gate, to show how a script publishes its claims. It misses a great deal, and its page says what."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys

RM_RECURSIVE_FORCE = re.compile(r"\brm\s(.*\s)?(-[a-zA-Z]*[rR]|--recursive)")
INTRINSIC_UNCONDITIONAL = {
    "fork_bomb": re.compile(r":\s*\(\s*\)\s*\{\s*:\s*\|\s*:\s*&\s*\}\s*;\s*:"),
}
SAFE_ROOT_EXACT = {"/tmp", "/private/tmp"}
SAFE_ROOT_PREFIXES = sorted(root + "/" for root in SAFE_ROOT_EXACT)
MAX_COMMAND_BYTES = 256 * 1024
REPARSE_DEPTH = 5


def statements(command: str) -> list[list[str]]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars="();|&\n")
    lexer.whitespace, lexer.whitespace_split = " \t", True
    found: list[list[str]] = [[]]
    for word in lexer:
        if word and not word.strip("();|&\n"):
            found.append([])
        else:
            found[-1].append(word)
    return [words for words in found if words]


def may_delete(target: str, project: str) -> bool:
    path = os.path.normpath(os.path.join(project, os.path.expanduser(target)))
    is_known = "$" not in target and "`" not in target
    return is_known and (path in SAFE_ROOT_EXACT or path.startswith((*SAFE_ROOT_PREFIXES, project + "/")))


def refusal(command: str, project: str, depth: int = 0) -> str | None:
    for shape, pattern in INTRINSIC_UNCONDITIONAL.items():
        if pattern.search(command):
            return shape
    if not RM_RECURSIVE_FORCE.search(command):
        return None
    if len(command.encode(errors="replace")) > MAX_COMMAND_BYTES or depth > REPARSE_DEPTH:
        return "a recursive delete in a command too large or too deep to read"
    for program, *arguments in statements(command):
        if program in ("sh", "bash") and "-c" in arguments[:-1]:
            if reason := refusal(arguments[arguments.index("-c") + 1], project, depth + 1):
                return reason
        elif os.path.basename(program) == "rm" and not all(may_delete(a, project) for a in arguments if not a.startswith("-")):
            return "a recursive delete outside the project"
    return None


def main() -> int:
    try:
        call = json.load(sys.stdin)
        reason = refusal(call["tool_input"]["command"], call["cwd"]) if call["tool_name"] == "Bash" else None
    except (ValueError, LookupError, TypeError):
        reason = "a call that cannot be read"
    if reason:
        print(f"Refused: {reason}. Ask the user.", file=sys.stderr)
    return 2 if reason else 0


if __name__ == "__main__":
    sys.exit(main())
