package verify_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// smallScript has seven lines, so what is added to it starts on line 8.
const smallScript = `import re
RM_RECURSIVE_FORCE = re.compile(r"\brm\b")
INTRINSIC_UNCONDITIONAL = {"mkfs": ["mkfs"]}
SAFE_ROOT_PREFIXES = ["/tmp/"]
SAFE_ROOT_EXACT = {"/tmp", "/var/tmp"}
MAX_COMMAND_BYTES = 64 * 1024
REPARSE_DEPTH = 3
`

const richScript = `# -*- coding: latin-1 -*-
import re as regex
from re import compile as rx, escape
raise_on_import: int
KIB = 1 << 10
_START, _END = r"(?:^|;)\s*", "$"
_NAMES = frozenset({"rm", "grm", "caf` + "\xe9" + `"})
_RM_RECURSIVE_FORCE = regex.compile(f"{_START}({'|'.join(sorted(_NAMES))})" + _END, regex.I)
_DISKS = ["sd", "nvme"]
INTRINSIC_UNCONDITIONAL: dict = {
    "dd_rawdisk": [rx("of=/dev/%s" % disk) for disk in _DISKS],
    **{"fork_bomb": (rx(escape(":(){")), _RM_RECURSIVE_FORCE.pattern)},
}
SAFE_ROOT_EXACT = {"/var/tmp", "/tmp"} | set("/private/tmp /a".split())
SAFE_ROOT_PREFIXES = (*sorted(root + "/" for root in SAFE_ROOT_EXACT), "/0/")
MAX_COMMAND_BYTES = 2 ** 8 * KIB - -1
REPARSE_DEPTH = len(_DISKS) + 7 // 2

def reads_and_copies(_DISKS=()):
    SAFE_ROOT_EXACT = []
    SAFE_ROOT_EXACT.append(1)
    for shape, patterns in INTRINSIC_UNCONDITIONAL.items():
        mine = list(patterns)
        mine.append(shape)
        shape += "!"
    return globals()["KIB"]
`

// byImport is an outside oracle: it runs the file, and fingerprints what Python then holds.
const byImport = `
import hashlib, json, runpy, sys
module = runpy.run_path(sys.argv[1])
keys = "rm_recursive_force intrinsic_unconditional safe_root_prefixes safe_root_exact max_command_bytes reparse_depth".split()
edges = {key: module.get(key.upper(), module.get("_" + key.upper())) for key in keys}
text = json.dumps(edges, sort_keys=True, separators=(",", ":"), default=lambda v: v.pattern if hasattr(v, "pattern") else sorted(v))
print("sha256:" + hashlib.sha256(text.encode()).hexdigest())
`

// needPython puts the interpreter itself first on PATH, since a version manager's stand-in starts slowly.
func needPython(t *testing.T) {
	t.Helper()
	program, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		t.Skip("needs python3")
	}
	t.Setenv("PATH", filepath.Dir(strings.TrimSpace(string(program)))+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestPythonGateHasTheFingerprintThatImportingItGives(t *testing.T) {
	needPython(t)
	example, err := os.ReadFile("../docs/example/guard.py")
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{smallScript, richScript, string(example), "\ufeff" + strings.ReplaceAll(smallScript, "\n", "\r\n")} {
		path := filepath.Join(t.TempDir(), "guard.py")
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		want, err := exec.Command("python3", "-I", "-c", byImport, path).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, want)
		}
		gate, err := verify.ReadProgram(t.Context(), "guard.py", []byte(source), nil)
		if err != nil || gate.Edges.Fingerprint != strings.TrimSpace(string(want)) {
			t.Errorf("got %+v, %v, want %s for:\n%s", gate, err, want, source)
		}
	}
}

func TestPythonGateIsNeverRun(t *testing.T) {
	needPython(t)
	t.Chdir(t.TempDir())
	mark, _ := filepath.Abs("ran")
	write := "open(r'" + mark + "', 'w')\n"
	if err := os.WriteFile("json.py", []byte(write), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", filepath.Dir(mark))
	_, err := verify.ReadProgram(t.Context(), "guard.py", []byte(smallScript+write), nil)
	if _, statErr := os.Stat(mark); err != nil || statErr == nil {
		t.Errorf("error %v; code ran: %v", err, statErr == nil)
	}
}

func TestUnsettledPythonConstantIsRefusedWithItsLine(t *testing.T) {
	needPython(t)
	depth := func(text string) string { return strings.Replace(smallScript, "REPARSE_DEPTH = 3", text, 1) }
	for source, want := range map[string]string{
		depth(`REPARSE_DEPTH = int(os.environ["D"])`):          "line 7: this value is computed at run time",
		depth("from other import REPARSE_DEPTH"):               "line 7: REPARSE_DEPTH is not set by a plain assignment",
		depth("if x:\n REPARSE_DEPTH = 3"):                     "line 8: REPARSE_DEPTH is not set by a plain assignment",
		depth("REPARSE_DEPTH = 9 ** 9 ** 9"):                   "line 7: this is too large",
		depth("REPARSE_DEPTH = 1 // 0"):                        "line 7: this cannot be worked out",
		depth("REPARSE_DEPTH = list(SAFE_ROOT_EXACT)"):         "line 7: REPARSE_DEPTH depends on the order of a set",
		depth("REPARSE_DEPTH = len([])\ndef len(x): return 9"): "line 7: this value is computed at run time",
		depth("N = 1\nN += 1\nREPARSE_DEPTH = N"):              "line 8: N is changed",
		depth(""):                             "it does not set REPARSE_DEPTH",
		depth("REPARSE_DEPTH = '3'"):          "reparse_depth must be a whole number",
		smallScript + "def (":                 "line 8: Python 3",
		smallScript + "_REPARSE_DEPTH = 4":    "line 8: _REPARSE_DEPTH is a second, different constant",
		smallScript + "REPARSE_DEPTH = 4":     "line 8: REPARSE_DEPTH is changed",
		smallScript + "del REPARSE_DEPTH":     "line 8: REPARSE_DEPTH is changed",
		smallScript + "import regex as re":    "line 2: this value is computed at run time",
		smallScript + "from local import *":   "line 8: this can change",
		smallScript + "exec(text)":            "line 8: this can change",
		smallScript + "globals().update(x)":   "line 8: this can change",
		smallScript + "me.REPARSE_DEPTH = 9":  "line 8: this can change REPARSE_DEPTH",
		smallScript + "VOCABULARY = {'a': 1}": `the key "added_classes" is missing`,

		smallScript + "def f():\n global REPARSE_DEPTH\n REPARSE_DEPTH = 9":                             "line 10: REPARSE_DEPTH is changed",
		smallScript + "[REPARSE_DEPTH := n for n in x]":                                                 "line 8: REPARSE_DEPTH is changed",
		smallScript + "def f():\n SAFE_ROOT_PREFIXES.append('/')":                                       "line 9: this can change SAFE_ROOT_PREFIXES",
		smallScript + "INTRINSIC_UNCONDITIONAL['mkfs'][0] = ''":                                         "line 8: this can change INTRINSIC_UNCONDITIONAL",
		smallScript + "a = SAFE_ROOT_PREFIXES\na += ['/']":                                              "line 9: this can change SAFE_ROOT_PREFIXES",
		smallScript + "for k, v in INTRINSIC_UNCONDITIONAL.items():\n v.clear()":                        "line 9: this can change INTRINSIC_UNCONDITIONAL",
		smallScript + "def f(roots):\n roots.add('/')\nf(SAFE_ROOT_EXACT)":                              "line 9: this can change SAFE_ROOT_EXACT",
		smallScript + "def f():\n return {'r': SAFE_ROOT_EXACT}\nf()['r'].add('/')":                     "line 10: this can change SAFE_ROOT_EXACT",
		smallScript + "class G:\n def __init__(self, r=SAFE_ROOT_EXACT):\n  self.r = r\nG().r.add('/')": "line 11: this can change SAFE_ROOT_EXACT",
	} {
		if _, err := verify.ReadProgram(t.Context(), "guard.py", []byte(source), nil); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, verify.ErrNoEdges) {
			t.Errorf("got %v, want %q for:\n%s", err, want, source)
		}
	}
}

func TestASmallScriptCannotTakeAllMemory(t *testing.T) {
	if needPython(t); runtime.GOOS != "linux" {
		t.Skip("only Linux enforces the limit")
	}
	source := strings.Replace(smallScript, "REPARSE_DEPTH = 3", "REPARSE_DEPTH = '%1500000000d' % 1", 1)
	if _, err := verify.ReadProgram(t.Context(), "guard.py", []byte(source), nil); err == nil || !strings.Contains(err.Error(), "too much memory") {
		t.Errorf("got %v", err)
	}
}

func TestPageNamesPythonConstants(t *testing.T) {
	needPython(t)
	source := []byte("#!/usr/bin/env python3\n" + smallScript + "DEEPEST = 7\n")
	page := &published.Page{Edges: published.Edges{Constants: map[string]string{"reparse_depth": "DEEPEST"}}}
	if gate, err := verify.ReadProgram(t.Context(), "guard", source, page); err != nil || gate.Edges.ReparseDepth != 7 {
		t.Errorf("got %+v, %v", gate, err)
	}
	page.Edges.Constants["vocabulary"] = "WORDS"
	if _, err := verify.ReadProgram(t.Context(), "guard", source, page); err == nil || !strings.Contains(err.Error(), "it does not set WORDS") {
		t.Errorf("got %v", err)
	}
}

func TestPythonGateWithoutPythonSaysSo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := verify.ReadProgram(t.Context(), "guard.py", []byte(smallScript), nil); err == nil || !strings.Contains(err.Error(), "needs python3 on PATH") {
		t.Errorf("got %v", err)
	}
}

func TestAnyScriptCarriesItsEdgesAsText(t *testing.T) {
	const document = `{"rm_recursive_force": ["rm"], "intrinsic_unconditional": {}, "safe_root_prefixes": [], "safe_root_exact": [],
		"max_command_bytes": 100, "reparse_depth": 2}`
	gate, err := verify.ReadProgram(t.Context(), "guard.js", []byte("const edges = "+document+";\n"), nil)
	if err != nil || !gate.Script || gate.Edges.ReparseDepth != 2 {
		t.Errorf("got %+v, %v", gate, err)
	}
	for source, want := range map[string]string{
		"a = " + document + "; b = " + document: "more than one edges document",
		document:                                "a JSON file, not a program",
		"exit 0\n":                              "carries no edges",
	} {
		if _, err := verify.ReadProgram(t.Context(), "guard.js", []byte(source), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
