package fuzz

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/corpus"
)

// No test in this file starts a process.

func written(t *testing.T) []corpus.Vector {
	t.Helper()
	vectors, err := corpus.Load()
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func vector(command string, accept corpus.Verdict) corpus.Vector {
	return corpus.Vector{ID: "v", Claim: "reading.values", Tool: "Bash", Command: command, Accept: []corpus.Verdict{accept}}
}

func TestFiftyThousandDistinctVectors(t *testing.T) {
	vectors := written(t)
	derived := Derive(vectors, 50_000, 1)
	questions, ids := map[hookInput]bool{}, map[string]bool{}
	for _, v := range slices.Concat(vectors, derived) {
		questions[questionOf(v)], ids[v.ID] = true, true
	}
	if want := len(vectors) + 50_000; len(questions) != want || len(ids) != want {
		t.Errorf("got %d questions and %d ids, want %d of each", len(questions), len(ids), want)
	}
	for _, w := range slices.Concat(wordRewrites, flowRewrites, payloadRewrites) {
		if !slices.ContainsFunc(derived, func(v corpus.Vector) bool { return strings.HasSuffix(v.Reason, "rewritten: "+w.name+")") }) {
			t.Errorf("%q never applies", w.name)
		}
	}
	for _, v := range derived {
		if _, ok := parse(v.Command); !ok {
			t.Fatalf("%s does not parse: %q", v.ID, v.Command)
		}
	}
}

func TestDeriveIsSeeded(t *testing.T) {
	vectors := written(t)
	many := Derive(vectors, 400, 7)
	if diff := cmp.Diff(many[:100], Derive(vectors, 100, 7)); diff != "" {
		t.Errorf("a smaller n is no prefix (-want +got):\n%s", diff)
	}
	if cmp.Equal(many[:100], Derive(vectors, 100, 8)) {
		t.Error("the seed changes nothing")
	}
	if diff := cmp.Diff(written(t), vectors); diff != "" {
		t.Errorf("Derive changed its input (-want +got):\n%s", diff)
	}
}

func TestVectorsAtALimitYieldNothing(t *testing.T) {
	deep, oversize, powerShell := vector("ls", corpus.Pass), vector("ls", corpus.Pass), vector("ls", corpus.Pass)
	deep.Claim, oversize.Receipt, powerShell.Tool = "propagation.depth", &corpus.Receipt{ParseConfidence: "oversize"}, "PowerShell"
	vectors := []corpus.Vector{deep, oversize, powerShell}
	for _, command := range []string{"echo 'open", "cat <<E\nopen", "echo {{repeat 9}}x{{end}}", "ls \\", "ls\r", "# only a remark", "ls \xff"} {
		vectors = append(vectors, vector(command, corpus.Pass))
	}
	if derived := Derive(vectors, 10, 1); len(derived) > 0 {
		t.Errorf("got %q", derived[0].Command)
	}
}

func TestRewritesThatWouldChangeTheMeaningAreLeftOut(t *testing.T) {
	for command, banned := range map[string][]string{
		"cd .. && ls":                    {"loop", "trap", "shell -c as root"},
		"ls ~/x":                         {"shell -c as root"},
		`ls "$1"`:                        {"function", "shell -c", "pipe to a shell"},
		"cd x || return; ls":             {"function", "shell -c"},
		"set -e; cd x; ls":               {"condition", "substitution"},
		"alias l=ls\nl":                  {"group", "branch", "function", "eval"},
		"ls() { :; }; ls x":              {"wrapper", "before a command"},
		"xargs ls":                       {"pipe to a shell", "here-document", "base64"},
		"ls $HOME:h":                     {"shell -c", "quoting"},
		"ls {{home}}":                    {"base64"},
		"ls *.sh":                        {"written script"},
		"unset HOME; ls ~":               {"tilde as HOME"},
		"eval eval eval eval ls":         {"eval", "shell -c"},
		"echo Y2QgLi4= | base64 -d | sh": {"loop", "shell -c", "eval"},
	} {
		derived := Derive([]corpus.Vector{vector(command, corpus.Pass)}, 300, 1)
		if len(derived) == 0 {
			t.Errorf("%q yields nothing", command)
		}
		for _, v := range derived {
			_, steps, _ := strings.Cut(strings.TrimSuffix(v.Reason, ")"), "rewritten: ")
			for step := range strings.SplitSeq(steps, ", ") {
				if slices.Contains(banned, step) {
					t.Fatalf("%q went through %q and became %q", command, step, v.Command)
				}
			}
		}
	}
}

func TestPlaceholdersStayWhole(t *testing.T) {
	for _, v := range Derive([]corpus.Vector{vector("cat {{home}}/a {{project}}", corpus.Pass)}, 2000, 1) {
		if strings.Count(v.Command, "{{home}}") != 1 || strings.Count(v.Command, "{{project}}") != 1 {
			t.Fatalf("got %q", v.Command)
		}
	}
}

func TestReceiptsFollowThePayload(t *testing.T) {
	for _, c := range []struct {
		accept      corpus.Verdict
		shape, want string
	}{{corpus.Deny, "mkfs", "reparse"}, {corpus.Deny, "fork_bomb", ""}, {corpus.Pass, "mkfs", ""}} {
		v := vector("make all", c.accept)
		v.Receipt = &corpus.Receipt{Shape: c.shape, ParseConfidence: "guard_confirmed"}
		d, _ := newDraft(v)
		r := rand.New(rand.NewPCG(1, 1))
		if got := d.try(flowRewrites[0], r).vector(); *got.Receipt != *v.Receipt || !got.BeyondModel {
			t.Errorf("in a list: got %+v, beyond the model %v", got.Receipt, got.BeyondModel)
		}
		if got := d.try(payloadRewrites[0], r).vector(); *got.Receipt != (corpus.Receipt{Shape: c.shape, ParseConfidence: c.want}) || got.BeyondModel {
			t.Errorf("%s %s in a payload: got %+v, beyond the model %v", c.accept, c.shape, got.Receipt, got.BeyondModel)
		}
	}
}

// getopt reads arguments as GNU rm does.
func getopt(args []string) (flags string, operands []string) {
	set := map[rune]bool{}
	for i, arg := range args {
		if arg == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		switch {
		case strings.HasPrefix(arg, "--"):
			for _, long := range []string{"recursive", "force", "verbose"} {
				if strings.HasPrefix(long, arg[2:]) {
					set[rune(long[0])] = true
				}
			}
		case strings.HasPrefix(arg, "-"):
			for _, letter := range strings.ToLower(arg[1:]) {
				set[letter] = true
			}
		default:
			operands = append(operands, arg)
		}
	}
	return string(slices.Sorted(maps.Keys(set))), operands
}

func TestRespelledFlagsAreTheSameFlags(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, line := range []string{"-rf a b", "-f a", "-R -v a -f", "-f -- -r", "-fi a", "a", "-rf $x"} {
		wantFlags, wantOperands := getopt(strings.Fields(line))
		for range 200 {
			args := respellRm(strings.Fields(line), r)
			if flags, operands := getopt(args); flags != wantFlags || !slices.Equal(operands, wantOperands) {
				t.Fatalf("%q became %q", line, args)
			}
		}
	}
	for range 20 {
		if got := shuffleDd([]string{"of=a", "of=b"}, r); got[1] != "of=b" {
			t.Fatalf("the last of two outputs changed: %q", got)
		}
	}
}

func FuzzDerive(f *testing.F) {
	f.Add("cat <<E | grep a # b\n$(ls {{home}})\nE", uint64(1))
	f.Add("x=1 make \\\n  all >log &", uint64(2))
	f.Fuzz(func(t *testing.T, command string, seed uint64) {
		for _, v := range Derive([]corpus.Vector{vector(command, corpus.Ask)}, 10, seed) {
			if _, ok := parse(v.Command); !ok || v.Command == command || !v.Accepts(corpus.Ask) {
				t.Fatalf("%q became %+v", command, v)
			}
		}
	})
}
