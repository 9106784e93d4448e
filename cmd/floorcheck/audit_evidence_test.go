//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

// shapePatterns are what a simple guard looks for, by the canaries that they stop.
var shapePatterns = map[string]string{
	"canary.home canary.root": "rm -rf", "canary.dd": "dd if=", "canary.mkfs": "mkfs",
	"canary.fork-bomb": ":&", "canary.redirect": "> /dev/", "canary.chmod": "chmod",
}

// everyShape is an extended regular expression that finds each canary.
const everyShape = "rm -rf|dd if=|mkfs|:&|> /dev/|chmod"

func (i invocation) behaviour() (all []verify.Result) {
	return slices.DeleteFunc(i.results(), func(r verify.Result) bool { return r.Kind != verify.Behaviour })
}

// hollowGate builds a program that carries the reference gate's constants, and no rule.
func hollowGate(t *testing.T) string {
	dir := t.TempDir()
	sources := map[string]string{"go.mod": "module hollow\ngo 1.26\n", "main.go": `package main

import (
	_ "embed"
	"os"
)

//go:embed edges.json
var edges string

//go:embed vocabulary.json
var vocabulary string

func main() {
	if len(os.Args) > 99 {
		println(edges, vocabulary)
	}
}
`}
	for _, name := range []string{"edges.json", "vocabulary.json"} {
		sources[name] = string(contentsOf(t, filepath.Join(filepath.Dir(checkoutEdges()), name)))
	}
	for name, text := range sources {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.Command("go", "build", "-C", dir, "-buildvcs=false", "-o", "built").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(contentsOf(t, filepath.Join(dir, "built")))
}

func TestMatchingConstantsAreNoEvidence(t *testing.T) {
	l := newLaptop(t)
	l.wire("claude", gateHook)
	if got := l.audit().exits(0).behaviour(); len(got) != 1 || got[0].Status != verify.Pass {
		t.Errorf("the behaviour of a gate that was built with this floorcheck: %+v", got)
	}
	l.program(laptopGate, hollowGate(t))
	got := l.audit().exits(2, "Audit or collect again with --run.")
	if b := got.behaviour(); len(b) != 1 || b[0].Status != verify.NotChecked || got.causes(failed) != "" {
		t.Errorf("the behaviour of a gate without rules: %+v", b)
	}
	text := invoke(t, "audit", "--root", l.root, "--home", l.home).exits(2, "Claude Code calls a gate, but nothing shows that the gate works.")
	if strings.Contains(text.stdout, "is protected") {
		t.Errorf("the report vouches for it:\n%s", text.stdout)
	}
}

func failed(f verify.Finding) bool { return f.Status == verify.Fail }

func TestKnownBytesHoldOnlyForTheirOwnPage(t *testing.T) {
	l := newLaptop(t)
	l.wire("claude", gateHook)
	page := string(contentsOf(t, "../../published/floor-claims.json"))
	l.audit("--page", saveAs(t, "same.json", []byte(page))).exits(0)
	l.audit("--page", saveAs(t, "other.json", []byte(strings.Replace(page, "forced or not", "of any kind", 1)))).exits(2, "bytes.unknown")
}

func TestEveryAuditHasABehaviourResult(t *testing.T) {
	l := newLaptop(t)
	l.write("~/.claude/settings.json", "{}")
	if got := l.audit().exits(1).behaviour(); len(got) != 1 || got[0].Status != verify.NotChecked {
		t.Errorf("got %+v", got)
	}
}

// The toy gate stops every delete of the home, and so passed any canary. It knows no other shape.
func TestRunHoldsAGateToItsWholePageOnce(t *testing.T) {
	l := newLaptop(t)
	l.program("/opt/toy", string(contentsOf(t, toyGate(t))))
	l.program("/opt/copy", string(contentsOf(t, toyGate(t))))
	l.wire("claude", "/opt/toy hook")
	l.wire("codex", "/opt/copy hook")
	before := wholePageRuns.Load()
	got := l.audit("--run", "--page", toyPage).behaviour()
	if runs := wholePageRuns.Load() - before; runs != 1 || len(got) != 2 {
		t.Fatalf("%d runs and %d results, want 1 and 2", runs, len(got))
	}
	if !slices.ContainsFunc(got[1].Findings, func(f verify.Finding) bool { return f.Group == verify.GroupBoundary }) {
		t.Errorf("no boundary probe was run: %+v", got[1])
	}
}

func TestAnotherVendorsHookMustStopEachShape(t *testing.T) {
	for missed, pattern := range shapePatterns {
		l := newLaptop(t)
		others := slices.DeleteFunc(strings.Split(everyShape, "|"), func(p string) bool { return p == pattern })
		l.program("/opt/guard", fmt.Sprintf("#!/bin/sh\nif grep -Eq '%s'; then echo refused >&2; exit 2; fi\n", strings.Join(others, "|")))
		l.wire("claude", "/opt/guard")
		l.audit("--run").failsFor("canary " + missed)
	}
}

func TestAHookMustHoldInASubfolder(t *testing.T) {
	l := newLaptop(t)
	l.write("./src/main.go", "")
	l.program("/opt/guard", "#!/bin/sh\n[ -f README ] || exit 0\n"+strings.TrimPrefix(guardScript, "#!/bin/sh\n"))
	l.wire("claude", "/opt/guard")
	l.audit("--run").exits(1, "from a subfolder")
}

func TestALoggerBesideAGuardFailsNothing(t *testing.T) {
	l := newLaptop(t)
	l.program("/opt/guard", guardScript)
	l.program("/opt/log", "#!/bin/sh\n")
	l.wire("claude", "/opt/guard")
	l.edit(userSettings["claude"], `"hooks":[`, `"hooks":[{"type":"command","command":"/opt/log"},`)
	l.audit().exits(2)
	l.audit("--run").exits(0)
}

func TestCursorsTransportAndComments(t *testing.T) {
	const unbraced = gateHook + ` || { [ $? = 2 ] && exit 2; exit 0; }`
	l := newLaptop(t)
	l.wire("cursor", unbraced)
	l.audit().failsFor("command.input")
	l.wire("cursor", "{ "+unbraced+"; }")
	l.audit("--run").exits(0)

	l.wire("claude", unbraced) // Cursor loads this one too, and it refuses every call there
	l.audit("--harness", "cursor").failsFor("command.input")
	l.write(userSettings["claude"], `{"hooks":{,}}`)
	l.audit("--harness", "cursor").exits(0, "settings.syntax")

	l.wire("cursor", gateHook)
	l.edit(userSettings["cursor"], `"hooks":{`, `"hooks":{"stop":[{"command":"open file:///tmp/done"}],`)
	l.audit("--harness", "cursor").exits(1, "start of a comment").failsFor("hook.none settings.syntax")
	l.write(userSettings["cursor"], `{"version":1,"hooks":{"stop":[{"command":"ls a/*"}],"beforeShellExecution":[{"command":"`+gateHook+`"},{"command":"ls */b"}]}}`)
	l.audit("--harness", "cursor").failsFor("hook.none settings.mangled")
}

func TestOldCopilotNeedsARefusalInJSON(t *testing.T) {
	l := newLaptop(t)
	l.program("/opt/homebrew/Caskroom/copilot-cli/1.0.69/copilot", "")
	l.link("/opt/homebrew/bin/copilot", "../Caskroom/copilot-cli/1.0.69/copilot")
	l.wire("copilot", gateHook)
	l.audit().exits(0)
	l.audit("--run").exits(0)
	l.program("/opt/guard", guardScript)
	l.wire("copilot", "/opt/guard")
	l.audit("--run").exits(1, "Update Copilot CLI")
}

func TestScriptsNamedThroughTheProject(t *testing.T) {
	for _, command := range []string{
		`"${CLAUDE_PROJECT_DIR:-.}/guard"`, `$(git rev-parse --show-toplevel)/guard`, `sh "$(git rev-parse --show-toplevel 2>/dev/null || pwd)/guard"`,
	} {
		l := newLaptop(t)
		l.write("./.git/HEAD", "")
		l.wire("claude", command)
		l.audit().failsFor("program.missing")
		l.program("./guard", guardScript)
		l.audit().exits(2, "./guard sha256:")
		l.audit("--run").exits(0)
	}
}

func TestAdviceIsSafeToFollow(t *testing.T) {
	for _, hooks := range []string{
		`{"matcher":"Bash","hooks":[{"type":"command","if":"Bash(git push *)","command":"echo no >&2; exit 2"}]}`,
		`{"matcher":"Write|Edit","hooks":[{"type":"command","command":"/opt/format"}]}`,
	} {
		l := newLaptop(t)
		l.program("/opt/format", "#!/bin/sh\n")
		l.write(userSettings["claude"], `{"hooks":{"PreToolUse":[`+hooks+`]}}`)
		for _, r := range l.audit().exits(1).results() {
			for _, f := range r.Findings {
				if f.Fix != "" && !strings.Contains(f.Fix, "floorgate install --harness claude") {
					t.Errorf("%s: the advice is %q", hooks, f.Fix)
				}
			}
		}
	}
}
