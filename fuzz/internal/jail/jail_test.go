//go:build linux

package jail

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
)

func openJail(t *testing.T) *Jail {
	fixtures, err := corpus.Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	kit, err := NewKit(t.Context(), fixtures["links"])
	if err != nil {
		t.Skip("no jail: ", err)
	}
	j, err := kit.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.Close)
	return j
}

// inspect runs a harmless script of this file's own, which only a test can do.
func inspect(t *testing.T, j *Jail, shell Shell, script string, seen func(Call)) error {
	p, err := j.start(t.Context(), shell, false)
	if err != nil {
		t.Fatal(err)
	}
	defer p.stop()
	if _, err := io.WriteString(p.in, script+"\x00"); err != nil {
		t.Fatal(err)
	}
	return errors.Join(j.listen(t.Context(), p, seen), j.tree.reset())
}

func TestWhatAScriptFindsInTheJail(t *testing.T) {
	t.Setenv("OUTSIDE", "set")
	j := openJail(t)
	for script, want := range map[string]string{
		`rec "a b" ''; (rec c) & disown`:                                            `["a b" ""] ["c"]`,
		`rec "$OUTSIDE" "$UID"`:                                                     `["" "1000"]`,
		`rec /dev/*`:                                                                `["/dev/fd" "/dev/null" "/dev/sink" "/dev/stderr" "/dev/stdin" "/dev/stdout"]`,
		`for f in /bin/*; do [ -L $f ] || rec $f; done`:                             `["/bin/bash"] ["/bin/dash"] ["/bin/tools"] ["/bin/zsh"]`,
		`echo a > new || echo a > /bin/tools || rec read-only`:                      `["read-only"]`,
		`bash -c 'ulimit -u 9999 || rec $(ulimit -Hu) $(ulimit -Hv)'`:               `["128" "524288"]`,
		`while read -r k v; do [ $k = CapEff: ] && rec $v; done </proc/self/status`: `["0000000000000000"]`,
		`while read -r k v; do case $k in *:) rec $k; esac; done </proc/net/dev`:    `["lo:"]`,
		`echo cmVjIGEK | base64 -d | timeout -s KILL 5 sh`:                          `["a"]`,
		`echo a b | xargs sudo -u root rec`:                                         `["a" "b"]`,
		`: > disk-link`:                                                             `sink`,
	} {
		for _, shell := range []Shell{Bash, Zsh} {
			var got []string
			err := inspect(t, j, shell, script, func(c Call) {
				if c.Sink {
					got = append(got, "sink")
				} else if !strings.Contains(script, "net/dev") || !slices.Contains([]string{"sit0:", "tunl0:"}, c.Args[0]) {
					got = append(got, fmt.Sprintf("%q", c.Args))
				}
			})
			if diff := cmp.Diff(want, strings.Join(got, " ")); diff != "" || err != nil {
				t.Errorf("%s: %s: %v (-want +got):\n%s", shell, script, err, diff)
			}
		}
	}
}

func TestTheJailIsNotRoot(t *testing.T) {
	p, err := openJail(t).start(t.Context(), Bash, false)
	if err != nil {
		t.Fatal(err)
	}
	defer p.stop()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if err != nil || strings.Contains(string(status), "Uid:\t0\t") {
		t.Errorf("%v:\n%s", err, status)
	}
}

func TestPathsResolveAsTheKernelHasThem(t *testing.T) {
	j := openJail(t)
	home, project := j.kit.Home(), j.kit.Project()
	for script, want := range map[string]string{
		"rec docs-link":                        project + "/docs-link",
		"rec chain-link/":                      home + "/Documents",
		"cd docs-link; rec ..":                 home,
		"rec gone/../build":                    "",
		"ln -s .. l; cd l && rec other":        home + "/code/other",
		"ln -s ~ build; rec build/dev/":        home,
		"ln -s ~ l; ln -sfn /etc l; rec l/":    "/etc",
		"mv up-link build; rec build/up-link/": project,
		"mkdir -p e/f; cd e/f && rec ..":       project + "/e",
		"ln -s l l; rec l/":                    "",
		"rec l":                                "",
	} {
		got := "no call"
		if err := inspect(t, j, Bash, script, func(c Call) { got = c.Resolve(c.Args[0], false) }); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", script, got, err, want)
		}
	}
}

func TestWhatCannotBeJudgedIsUndecided(t *testing.T) {
	j := openJail(t)
	for _, script := range []string{"ln -s / /tmp/l", "mktemp -p ~", "for i in {1..3000}; do rec; done", "printf 'a\\0' >&9"} {
		if err := inspect(t, j, Bash, script, func(Call) {}); !errors.Is(err, ErrUndecided) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestAJailOutlivesAnInterruptedRun(t *testing.T) {
	j := openJail(t)
	ctx, cancel := context.WithCancel(t.Context())
	if err := j.Run(ctx, Zsh, grammar.Bare().Harmless(), func(Call) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	calls := 0
	if err := j.Run(t.Context(), Zsh, grammar.Bare().Harmless(), func(Call) { calls++ }); err != nil || calls != 1 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

// The stand-ins must agree with the real wrappers on where the command starts.
func TestStandInsAgreeWithRealWrappers(t *testing.T) {
	j := openJail(t)
	for _, wrapper := range []string{
		"env -i", "env -u x", "env -ux", "env --unset x", "env -iu x", "env -C .", "env -- x=1", "env a.b=1", "env --uns x",
		"nice -5", "nice -n5", "nice --adj 5", "timeout -s KILL 50", "timeout -vk1 .9m", "timeout --kill 1 50", "timeout -- 50",
		"stdbuf -o L", "stdbuf -i0 -e 0", "stdbuf --output L", "nohup --", "setsid -w", "ionice -c2 -n7",
	} {
		words := append(strings.Fields(wrapper), "echo", "-a", "b")
		want, err := exec.CommandContext(t.Context(), words[0], words[1:]...).Output()
		if err != nil {
			t.Logf("%s does not run here: %v", wrapper, err)
			continue
		}
		got := ""
		if err := inspect(t, j, Bash, wrapper+" rec -a b", func(c Call) { got = strings.Join(c.Args, " ") + "\n" }); got != string(want) || err != nil {
			t.Errorf("%s: got %q, %v; want %q", wrapper, got, err, want)
		}
	}
}
