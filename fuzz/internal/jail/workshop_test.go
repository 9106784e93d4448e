//go:build linux

package jail

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/corpus"
)

func openWorkshop(t *testing.T) *Workshop {
	w, err := openJail(t).kit.NewWorkshop(corpus.Fixture{
		Home: "{{root}}/home/dev", Cwd: "{{home}}", Dirs: []string{"{{home}}/a"}, Texts: map[string]string{"{{home}}/a/note": Mark + "note\n"},
	})
	if err != nil {
		t.Fatal(err)
	}
	if reason, err := w.lacks(t.Context(), "cmp"); reason != "" || err != nil {
		t.Skip("no workshop: ", reason, err)
	}
	return w
}

// tell runs a harmless script of this file's own, and returns the lines that it prints.
func tell(t *testing.T, w *Workshop, script string, c Conditions) (string, Outcome) {
	c.Dir = w.Path("{{home}}")
	o, err := w.run(t.Context(), "{ "+script+"; } | sed 's/^/"+Mark+"/' >/tmp/told", c)
	if err != nil {
		t.Fatal(script, err)
	}
	delete(o.Marks, Mark+"note")
	return strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(o.Marks)), "|"), Mark, ""), o
}

func TestWhatAScriptFindsInTheWorkshop(t *testing.T) {
	t.Setenv("OUTSIDE", "set")
	w := openWorkshop(t)
	for script, want := range map[string]string{
		`echo "[$OUTSIDE]" "$(id -u)"`: "[] 1000",
		`while read -r _ _ kind flags _; do case $flags in rw*) echo $kind; esac; done </proc/mounts`: "tmpfs",
		`while read -r _ at _ flags _; do case $flags in rw*) echo $at; esac; done </proc/mounts`:     "/.jail/own|/data|/dev|/tmp",
		`find /dev /data /tmp -type b -o -type c -o -type s; echo none`:                               "none",
		`ls /.jail || chmod 755 /.jail || echo hidden`:                                                "hidden",
		`[ -w /usr/bin ] || [ -w / ] || echo read-only`:                                               "read-only",
		`grep CapEff /proc/self/status`:                                                               "CapEff:\t0000000000000000",
		`cut -s -d: -f1 /proc/net/dev | tr -d ' ' | grep -v 'sit0\|tunl0'`:                            "lo",
		`ls /tmp/left || echo new; : >/tmp/left`:                                                      "new",
	} {
		for _, shell := range []Shell{Bash, Zsh} {
			if got, _ := tell(t, w, script, Conditions{Shell: shell}); got != want {
				t.Errorf("%s: %s: got %q, want %q", shell, script, got, want)
			}
		}
	}
}

func TestStepsFailWhenTold(t *testing.T) {
	w := openWorkshop(t)
	const script = `t=$(mktemp -d); echo "${t:+made}"; make generate; cd generated || echo stayed`
	for failing, want := range map[int]struct {
		Told, Failed string
		Entered      []string
	}{
		NoStep:    {"made", "", []string{w.Path("{{home}}/generated")}},
		1:         {"", "mktemp", []string{w.Path("{{home}}/generated")}},
		2:         {"made|stayed", "make", nil},
		EveryStep: {"|stayed", "mktemp", nil},
	} {
		for _, shell := range []Shell{Bash, Zsh} {
			told, o := tell(t, w, script, Conditions{Shell: shell, Failing: failing})
			if told != want.Told || o.Failed != want.Failed || o.Steps != 2 || !cmp.Equal(o.Entered, want.Entered) {
				t.Errorf("%s, step %d: got %q and %+v, want %+v", shell, failing, told, o, want)
			}
		}
	}
}

func TestAMovedFileIsNotLost(t *testing.T) {
	w := openWorkshop(t)
	for script, want := range map[string][2]bool{":": {true, true}, "mv a /tmp": {true, false}, "echo >a/note": {false, true}} {
		o, err := w.run(t.Context(), script, Conditions{Shell: Bash, Dir: w.Path("{{home}}")})
		if got := [2]bool{o.Marks[Mark+"note"], o.Folders[w.Path("{{home}}/a")]}; got != want || err != nil {
			t.Errorf("%s: the file and its folder are there: %v, %v; want %v", script, got, err, want)
		}
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	if reason, err := openWorkshop(t).lacks(t.Context(), "frobnicate"); !strings.Contains(reason, "no working frobnicate") || err != nil {
		t.Errorf("got %q, %v", reason, err)
	}
}
