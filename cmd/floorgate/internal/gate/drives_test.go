package gate_test

import (
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// The vectors run in a folder of the machine that checks them, so none of them has a project on a drive.
func TestAProjectOnAWindowsDrive(t *testing.T) {
	const home, app = `C:\Users\dev`, `C:\Users\dev\code\app`
	for _, c := range []struct {
		project, dir string
		command      string
		want         ruling.Verdict
	}{
		{app, app, `Remove-Item -Recurse -Force node_modules, dist`, ruling.Pass},
		{app, app, `Remove-Item -Recurse .\src\*\obj`, ruling.Pass},
		{app, app, `Remove-Item -Recurse "$PWD\build"`, ruling.Pass},
		{app, app, `Remove-Item -Recurse c:/users/DEV/code/App/build`, ruling.Pass},
		{app, app, `Get-ChildItem -Recurse -Directory -Include bin,obj | Remove-Item -Recurse -Force`, ruling.Pass},
		{app, app, `cd web; Remove-Item -Recurse .next`, ruling.Pass},
		{app, app, `robocopy public dist /MIR`, ruling.Pass},
		{app, app, `[IO.Directory]::Delete("$PWD\build", $true)`, ruling.Pass},
		{app, app, `Remove-Item -Recurse $env:TEMP\trial`, ruling.Pass},
		{app, app, `Remove-Item -Recurse C:\Users\DEV~1\AppData\Local\Temp\trial`, ruling.Pass},
		{app, app + `\web`, `Remove-Item -Recurse ..\build`, ruling.Pass},
		{"", app, `Remove-Item -Recurse build`, ruling.Pass},
		{`D:\app`, `D:\app`, `cmd /c rd /s /q build`, ruling.Pass},
		{`\\files\team\app`, `\\files\team\app`, `Remove-Item -Recurse build`, ruling.Pass},
		{home + `\app`, home + `\app`, `Remove-Item -Recurse build`, ruling.Pass},
		{home + `\Documents\app`, home + `\Documents\app`, `Remove-Item -Recurse build`, ruling.Pass},

		{app, app, `Remove-Item -Recurse ..\photos`, ruling.Ask},
		{app, app, `Remove-Item -Recurse ..\app2\build`, ruling.Ask},
		{app, app, `Remove-Item -Recurse ..\a*\build`, ruling.Ask},
		{app, `D:\photos`, `Remove-Item -Recurse 2024`, ruling.Ask},
		{`D:\`, `D:\`, `Remove-Item -Recurse photos`, ruling.Ask},
		{home, home, `Remove-Item -Recurse Documents\taxes`, ruling.Ask},
		{home + `\Documents`, home + `\Documents`, `Remove-Item -Recurse taxes`, ruling.Ask},

		{app, app, `Remove-Item -Recurse ..\app`, ruling.Deny},
		{app, app, `[IO.Directory]::Delete($PWD, $true)`, ruling.Deny},
		{home + `\Documents`, home + `\Documents`, `Remove-Item -Recurse *`, ruling.Deny},
	} {
		g := gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: memory{}, Home: home}
		if d := g.Decide(harness.Request{Tool: harness.PowerShell, Command: c.command, Dir: c.dir, Project: c.project, CanAsk: true}); d.Verdict != c.want {
			t.Errorf("%s, in %s of the project %s: got %v, want %v: %v", c.command, c.dir, c.project, d.Verdict, c.want, d.Rulings)
		}
	}
}
