package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
	"github.com/floorcheck/floorcheck/corpus"
)

// decideAbove judges a command in the standard fixture, under a policy that refuses one package.
func decideAbove(tool, command string) gate.Decision {
	g, req := prepare(realEdges(), corpus.Vector{Tool: tool, Command: command, Fixture: standard()})
	return layered(g, policy.Policy{Refused: map[gateconfig.Registry][]string{gateconfig.NPM: {"left-pad"}}}).Decide(req)
}

func TestNoLayerPassesWhatItDidNotRead(t *testing.T) {
	t.Parallel()
	page := room(300_000).numbered("<li><a href=/p%d>item%d.html</a>, to go with git or to install</li>\n")
	for name, text := range map[string]string{
		"oversize":      "cat >page.html <<'E'\n" + page + "E\n%s",
		"too intricate": strings.Repeat("a;", 60_000) + "\n%s",
		"nested":        room(2000).nest("{ ", "a", ";}") + "\n%s",
		"too deep":      strings.Repeat("eval ", 10) + "%q",
		"many faults":   strings.Repeat("fi\n", 100) + "%s",
	} {
		if d := decideAbove("Bash", fmt.Sprintf(text, "git push origin main >push.log")); d.Verdict != ruling.Pass {
			t.Errorf("%s: got %v for a plain push\n%s", name, d.Verdict, d.Message())
		}
		for _, c := range []struct {
			command, names string
			want           ruling.Verdict
		}{
			{"git push --force origin main", "git push origin main is forced", ruling.Ask},
			{"npm install left-pad", "left-pad", ruling.Deny},
			{"echo x >>~/.zshrc", "/.zshrc", ruling.Ask},
		} {
			if d := decideAbove("Bash", fmt.Sprintf(text, c.command)); d.Verdict != c.want || !strings.Contains(d.Message(), c.names) {
				t.Errorf("%s, %s: got %v, want %v that names %q\n%s", name, c.command, d.Verdict, c.want, c.names, d.Message())
			}
		}
	}
}

func TestCandidatesOfTheLayersAreFoundInUnreadText(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("#", realEdges().MaxCommandBytes) + "\n"
	for command, want := range map[string]string{
		`sudo -u x /usr/bin/git -C a push origin "$(git branch | head -1)" -f`: "force_push",
		"git push \\\n  --force # -n":                                          "force_push",
		`sh -c 'g"i"t reset --hard'`:                                           "hard_reset",
		"floorgate uninstall":                                                  "floorgate uninstall",
		"floorgate confirm 3fa85c0d91be":                                       "self_approval",
		"cp hook .git/hooks/pre-push":                                          ".git/hooks/pre-push",
		`cd ~/.config/fish && cat a 2>&1 >config.fish`:                         "config.fish",
		`sed -i s/a/b/ "${HOME}/.bashrc"`:                                      ".bashrc",
		"uv run npx left-pad":                                                  "left-pad",
		"apply_patch <<E\n*** Add File: .mcp.json\nE":                          ".mcp.json",
		"git push --dry-run -f; cat ~/.zshrc >copy.txt; npm install":           "",
	} {
		if d := decideAbove("Bash", padding+command); !strings.Contains(d.Message(), want) || want == "" && d.Verdict != ruling.Pass {
			t.Errorf("%s: got %v, want a message with %q\n%s", command, d.Verdict, want, d.Message())
		}
	}
	if d := decideAbove("PowerShell", padding+`& 'C:\Program Files\Git\git.exe' push -f`); d.Verdict != ruling.Ask {
		t.Errorf("PowerShell: got %v, want ask", d.Verdict)
	}
}

func TestSpentWorkHidesNoQuestion(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"tee " + room(100_000).numbered("d%d/e%d ") + "; tee ~/.zshrc":           "/.zshrc",
		room(6000).numbered("uv run a%d-%d;") + "uv run git push -f origin last": "origin last",
	} {
		if d := decideAbove("Bash", command); !strings.Contains(d.Message(), want) {
			t.Errorf("%.40s: the message lacks %q\n%s", command, want, d.Message())
		}
	}
}

func TestAQuestionNamesAllThatAYesApproves(t *testing.T) {
	t.Parallel()
	pushes := func(n int) (text string) {
		for i := range n {
			text += fmt.Sprintf("git push -f origin b%d\n", i)
		}
		return text
	}
	if d := decideAbove("Bash", pushes(99)); d.Verdict != ruling.Ask || strings.Count(d.Message(), "is forced") != 99 {
		t.Errorf("got %v, want a question that names 99 pushes\n%s", d.Verdict, d.Message())
	}
	if d := decideAbove("Bash", pushes(101)); d.Verdict != ruling.Deny || !strings.Contains(d.Message(), "too many questions") {
		t.Errorf("got %v, want a refusal, since not every push is named\n%s", d.Verdict, d.Message())
	}
}
