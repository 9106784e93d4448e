package gate_test

import (
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

func TestARunsGatesOutrankThePolicy(t *testing.T) {
	lenient := policy.Policy{Observe: true, Unconfirmed: gateconfig.Questions()}
	gates := confirm.Gates{Off: []string{gateconfig.HardReset}, KeepHooks: true}
	for command, want := range map[string]ruling.Verdict{
		"git push -f":                           ruling.Ask,
		"git reset --hard":                      ruling.Pass,
		"floorgate confirm 3fa85c0d91be":        ruling.Deny,
		"git commit --no-verify -m x":           ruling.Deny,
		"git commit -m x --no-veri":             ruling.Deny,
		"git commit -anm x":                     ruling.Deny,
		"git commit --verify -n":                ruling.Deny,
		"git -c alias.c='commit -n' c":          ruling.Deny,
		"git -c core.hooksPath=/x commit":       ruling.Deny,
		"git --config-env=core.hooksPath=X am":  ruling.Deny,
		"git merge --no-verify topic":           ruling.Deny,
		"git commit -m --no-verify":             ruling.Pass,
		"git commit -mnew":                      ruling.Pass,
		"git commit -uno -m x":                  ruling.Pass,
		"git commit -n --verify":                ruling.Pass,
		"git merge -n --no-verify-signatures x": ruling.Pass,
		"git push -n":                           ruling.Pass,
	} {
		g, req := under(lenient, command)
		if got := g.Decide(req).Verdict; got != ruling.Pass {
			t.Errorf("%s, outside a run: got %v", command, got)
		}
		g.Layers.Run = func(string) (confirm.Gates, bool) { return gates, true }
		if got := g.Decide(req).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}

func TestTrustLiftsOnlyTheGitConfirmations(t *testing.T) {
	g, req := under(policy.Policy{}, "git push -f; echo x >> .mcp.json")
	g.Layers.Run = func(string) (confirm.Gates, bool) { return confirm.Gates{Trusted: true}, true }
	got := g.Decide(req).Receipts(agents.Claude)
	if len(got) != 2 || got[0].LiftedBy != "trust" || got[0].Verdict != "pass" || got[1].Layer != "policy" || got[1].Verdict != "ask" {
		t.Errorf("got the receipts %+v", got)
	}
}

func TestPowerShellReachesTheLayers(t *testing.T) {
	p := policy.Policy{Refused: map[gateconfig.Registry][]string{gateconfig.NPM: {"bad"}}}
	for command, want := range map[string]ruling.Verdict{
		"if ($?) { & git.exe push -f }":                    ruling.Ask,
		"Remove-Item -Recurse -Force .git":                 ruling.Ask,
		"Remove-Item -Recurse -Force build":                ruling.Pass,
		`Remove-Item .claude\settings.json`:                ruling.Ask,
		`Set-Content -Value x -Path .claude\settings.json`: ruling.Ask,
		"'x' | Out-File -Encoding utf8 ~/.gitconfig":       ruling.Ask,
		"'x' >> .mcp.json":                                 ruling.Ask,
		`Copy-Item -Destination .git\hooks\pre-push hook`:  ruling.Ask,
		"Copy-Item .mcp.json backup.json":                  ruling.Pass,
		"Set-Content notes.txt .mcp.json":                  ruling.Pass,
		"npm install bad":                                  ruling.Deny,
		"floorgate.exe confirm 3fa85c0":                    ruling.Deny,
		"Write-Output 'git push -f'":                       ruling.Pass,
	} {
		g, req := under(p, command)
		req.Tool = harness.PowerShell
		if got := g.Decide(req).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}

func TestFileToolsOnWindows(t *testing.T) {
	for path, want := range map[string]ruling.Verdict{
		`C:\Users\pat\.gitconfig`: ruling.Ask, `D:\app\.claude\settings.json`: ruling.Ask, `D:\app\settings.json`: ruling.Pass,
	} {
		g, _ := under(policy.Policy{}, "")
		g.Home = `C:\Users\pat`
		if got := g.Decide(harness.Request{Tool: harness.FileWrite, Paths: []string{path}, Dir: `D:\app`, CanAsk: true}).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}
