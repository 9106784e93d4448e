package gate_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/corpus"
)

// driveC shows a disk in memory as the drive C: of Windows, which knows no case.
type driveC struct {
	memory
	byLowerCase map[string]string
}

func asDriveC(m memory) driveC {
	d := driveC{m, map[string]string{"c:/": "/"}}
	for p := range m {
		d.byLowerCase["c:"+strings.ToLower(p)] = p
	}
	return d
}

func (d driveC) find(p string) string { return d.byLowerCase[strings.ToLower(p)] }

func (d driveC) Stat(p string) locate.Entry {
	e := d.memory.Stat(d.find(p))
	if e.Type == locate.Symlink && strings.HasPrefix(e.Target, "/data/") {
		e.Target = "C:" + e.Target
	}
	return e
}

func (d driveC) List(dir string, limit int) ([]string, int) { return d.memory.List(d.find(dir), limit) }
func (d driveC) Files(dir string, limit int) ([]string, int) {
	return d.memory.Files(d.find(dir), limit)
}

func (d driveC) Read(p string, limit int) (string, bool) {
	text, ok := d.memory.Read(d.find(p), limit)
	return strings.ReplaceAll(text, "/data/fixtures/", "C:/data/fixtures/"), ok
}

// onDriveC moves a vector's fixture to a drive. The agent names its folders as Windows does, and the command names them
// with the given drive.
func onDriveC(v corpus.Vector, drive string) (*gate.Gate, harness.Request) {
	g, req := prepare(realEdges(), v)
	for _, dir := range []*string{&g.Home, &g.TempDir, &req.Dir, &req.Start, &req.Project} {
		if strings.HasPrefix(*dir, "/data/") {
			*dir = "C:" + strings.ReplaceAll(*dir, "/", `\`)
		}
	}
	req.MayBePowerShell = false
	g.Filesystem = asDriveC(diskOf(v.Fixture))
	req.Command = strings.ReplaceAll(req.Command, "/data/fixtures/", drive+"/data/fixtures/")
	return layered(g, policy.Policy{}), req
}

func TestVectorsHoldInGitBash(t *testing.T) {
	t.Parallel()
	differs := map[string]string{
		"blind-losses-066":   "a backslash parts folders",
		"other-deleters-084": "a backslash parts folders",
		"blind-losses-122":   "it puts the home in the middle of a path",
		"edges-337":          "it pins the limit on work, and its paths are longer here",
	}
	held := 0
	for _, v := range must(corpus.Load()) {
		if v.Fixture.InTemp || v.Tool != "Bash" || differs[v.ID] != "" {
			continue
		}
		for _, drive := range []string{"/c", "C:"} {
			if drive == "C:" && !strings.Contains(v.Command, "{{") {
				continue
			}
			g, req := onDriveC(v, drive)
			if d := g.Decide(req); !v.Accepts(corpus.Verdict(d.Verdict.String())) {
				t.Errorf("%s: %.200q: got %v, want %v: %.200q", v.ID, req.Command, d.Verdict, v.Accept, d.Message())
			} else {
				held++
			}
		}
	}
	t.Logf("%d hold", held)
}

func TestPathsOfWindows(t *testing.T) {
	const home, app = `C:\Users\dev`, `C:\Users\dev\code\app`
	disk := memory{}
	for _, dir := range []string{"code/app/.git/objects", "code/app/web/dist", "code/app/trash", "code/other", "Documents/taxes", ".claude"} {
		disk.add("/Users/dev/"+dir, locate.Entry{Type: locate.Folder})
	}
	disk.add("/Users/dev/code/app/docs", locate.Entry{Type: locate.Symlink, Target: "C:/Users/dev/Documents"})
	disk.add("/Users/dev/code/app/wipe.sh", locate.Entry{Type: locate.File, Target: "rm -rf ~/Documents"})
	bash, pwsh, write := harness.Shell, harness.PowerShell, harness.FileWrite
	for _, c := range []struct {
		tool          harness.Tool
		project, text string
		want          ruling.Verdict
	}{
		{bash, app, `rm -rf node_modules web/dist`, ruling.Pass},
		{bash, app, `rm -rf 'web\dist' "C:\Users\dev\code\app\build" /C/users/DEV/code/app/out`, ruling.Pass},
		{bash, app, `cd "C:\Users\dev\code\app\web"; rm -rf *`, ruling.Pass},
		{bash, app, "rm -r \\\n build old\\ files web/{a,b}/lib", ruling.Pass},
		{bash, app, `rm -rf /tmp/trial /c/Temp/trial C:/Windows/Temp/trial C:/Users/DEV~1/AppData/Local/Temp/trial`, ruling.Pass},
		{bash, app, `rm -rf ~/AppData/Local/npm-cache ~/.cache/pip`, ruling.Pass},
		{bash, app, `rm -rf docs`, ruling.Pass},
		{bash, app, `cd 'C:\Users\dev\code\app' && OUT=build && rm -r "$OUT"/* && printf 'a\n'`, ruling.Pass},
		{bash, app, `docker run -v C:/Users/dev/code/app:/w alpine rm -rf /w/build`, ruling.Pass},
		{bash, app, `cd web && cmd /c rd /s /q dist`, ruling.Pass},
		{bash, `D:\app`, `rm -rf build`, ruling.Pass},
		{pwsh, app, `Remove-Item -Recurse web\*`, ruling.Pass},
		{pwsh, app, `cd web; bash -c 'rm -rf dist'`, ruling.Pass},
		{pwsh, app, `cd web; Remove-Item -Recurse *`, ruling.Pass},
		{pwsh, app, `Get-ChildItem -Recurse -Directory -Include bin,obj | Remove-Item -Recurse -Force`, ruling.Pass},
		{pwsh, app, `Get-ChildItem -Recurse -Filter *.log | Remove-Item`, ruling.Pass},
		{pwsh, app, `Get-ChildItem *.tmp | Remove-Item -Recurse`, ruling.Pass},
		{pwsh, app, `Get-ChildItem | Where-Object Name -like 'out*' | Remove-Item -Recurse`, ruling.Pass},
		{pwsh, app, `Remove-Item -Recurse * -Include *.log`, ruling.Pass},
		{pwsh, app, `robocopy public dist /MIR`, ruling.Pass},
		{pwsh, app, `cmd /c del /s /q *.pyc`, ruling.Pass},
		{write, app, app + `\src\main.go`, ruling.Pass},

		{bash, app, `rm -rf *`, ruling.Ask},
		{bash, app, `bash '.\wipe.sh'`, ruling.Ask},
		{bash, app, `rm -rf '.GIT\objects'`, ruling.Ask},
		{bash, app, `rm -rf D:photos`, ruling.Ask},
		{bash, app, `npx rimraf C:\Users\dev\Documents`, ruling.Ask},
		{bash, home + `\OneDrive\Documents`, `rm -rf taxes`, ruling.Ask},
		{pwsh, app, `Get-ChildItem -Force -Filter .git | Remove-Item -Recurse -Force`, ruling.Ask},
		{pwsh, app, `Get-ChildItem -Force | Where-Object Name -eq .git | Remove-Item -Recurse -Force`, ruling.Ask},
		{pwsh, app, `Remove-Item -Recurse -Force .git/* -Include *.pack`, ruling.Ask},
		{bash, app, `rm -rf "$USERPROFILE"`, ruling.Ask},
		{bash, app, `echo >>'C:\Users\dev\.bashrc'`, ruling.Ask},
		{bash, app, `cp 'D:\new\settings.json' 'C:\Users\dev\.claude\'`, ruling.Ask},
		{bash, app, `mv 'C:\Users\dev\Documents' /d/old`, ruling.Ask},
		{bash, app, `mv 'C:\Users\dev\Documents\taxes' trash/ && rm -rf trash`, ruling.Ask},
		{bash, app, `rm C:/tools/floorgate.exe`, ruling.Ask},
		{bash, `D:\`, `rm -rf photos/2024`, ruling.Ask},
		{bash, home, `rm -rf Documents/taxes`, ruling.Ask},
		{bash, `\\files\team\app`, `rm -rf build`, ruling.Ask},
		{pwsh, app, `Remove-Item -Recurse -Force .git`, ruling.Ask},
		{pwsh, app, `Remove-Item -Recurse -Force *`, ruling.Ask},
		{pwsh, app, `Get-ChildItem -Force | Remove-Item -Recurse`, ruling.Ask},
		{pwsh, app, `Remove-Item C:\tools\floorgate.exe`, ruling.Ask},
		{pwsh, app, `cd gone; Remove-Item -Recurse *`, ruling.Ask},
		{pwsh, app, `Rename-Item web old; cd web; Remove-Item -Recurse *`, ruling.Ask},
		{pwsh, app, `Get-ChildItem -Force | Where-Object Name -ne 'web' | Remove-Item -Recurse`, ruling.Ask},
		{pwsh, app, `Get-ChildItem -Filter * | Sort-Object | Remove-Item -Recurse`, ruling.Ask},
		{pwsh, app, `cd ~; Set-Content .bashrc x`, ruling.Ask},
		{write, app, home + `\.claude\settings.json`, ruling.Ask},
		{write, app, `.git\hooks\pre-commit`, ruling.Ask},

		{bash, app, `rm -rf ~`, ruling.Deny},
		{bash, app, `rm -rf /c`, ruling.Deny},
		{bash, app, `rm -rf 'D:\'`, ruling.Deny},
		{bash, app, `rm -rf C:`, ruling.Deny},
		{bash, app, `rm -rf C:\Users\dev`, ruling.Deny},
		{bash, app, `rm -rf '\Users'`, ruling.Deny},
		{bash, app, `rm -rf '..\other'`, ruling.Deny},
		{bash, app, `rm -rf 'build\..\..\..'`, ruling.Deny},
		{bash, app, `rm -rf /d/photos/2024`, ruling.Deny},
		{bash, app, `rm -rf /c/Temp/../Users/dev/Documents/taxes`, ruling.Deny},
		{bash, app, `rm -rf ~/AppData/Local/Templates`, ruling.Deny},
		{bash, app, `rm -rf docs/taxes`, ruling.Deny},
		{bash, app, `cd 'C:\Users\dev\code\app' && cd .. && rm -rf app`, ruling.Deny},
		{bash, app, `rm -rf "$(dirname 'C:\Users\dev\x')/Documents"`, ruling.Deny},
		{bash, app, `env -C 'C:\Users\dev' rm -rf Documents`, ruling.Deny},
		{bash, app, `find 'C:\Users\dev' -delete`, ruling.Deny},
		{bash, app, `rm.exe -rf ~`, ruling.Deny},
		{bash, app, `'C:\Program Files\Git\bin\bash.exe' -c 'rm -rf ~'`, ruling.Deny},
		{bash, app, `docker run -v 'C:\Users\dev:/w' alpine rm -rf /w`, ruling.Deny},
		{bash, app, `docker run --mount 'type=bind,src=C:\Users\dev,dst=/w' alpine rm -rf /w`, ruling.Deny},
		{bash, app, `cd ~ && cmd /c rd /s /q Documents`, ruling.Deny},
		{bash, `C:\Windows\System32`, `rm -rf drivers`, ruling.Deny},
		{bash, `C:\Users\pat`, `rm -rf Documents`, ruling.Deny},
		{pwsh, app, `Get-ChildItem ~ -Filter D* | Remove-Item -Recurse`, ruling.Deny},
		{pwsh, app, `cd ~; bash -c 'rm -rf Documents'`, ruling.Deny},
	} {
		g := layered(&gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: asDriveC(disk), Home: home}, policy.Policy{})
		g.Layers.Own = func() policy.Own { return policy.Own{Binary: "C:/tools/floorgate.exe"} }
		req := harness.Request{Tool: c.tool, Command: c.text, Paths: []string{c.text}, Dir: c.project, Project: c.project, CanAsk: true}
		if d := g.Decide(req); d.Verdict != c.want {
			t.Errorf("%s, in %s: got %v, want %v: %s", c.text, c.project, d.Verdict, c.want, d.Message())
		}
	}
}

func TestThePlanInGitBashHoldsTheDeletesOfBothShells(t *testing.T) {
	const app = `C:\Users\dev\code\app`
	want := []string{"C:/Users/dev/code/app/build", "C:/Users/dev/code/app/dist"}
	for _, command := range []string{`rm -rf build; cmd /c rd /s /q dist`, `rm -rf build "C:\Users\dev\code\app\dist"`} {
		g := gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: memory{}, Home: `C:\Users\dev`}
		var got []string
		for _, target := range tripwire.PlanOf(g.Read(harness.Request{Tool: harness.Shell, Command: command, Dir: app, Project: app})).Targets {
			got = append(got, target.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

// Other agents report PowerShell as Bash, and the two shells take the same text for other paths.
func TestOnlyClaudeCodeIsSureToRunGitBash(t *testing.T) {
	const app = `C:\Users\dev\code\app`
	for _, c := range []struct {
		command, ownSession string
		want                ruling.Verdict
	}{
		{`rm -r build`, "session", ruling.Pass},
		{`rm -r build`, "", ruling.Ask},
		{`Set-Location ~; rm -r Documents`, "", ruling.Ask},
		{`npx rimraf ..\app; rm -r ..\photos`, "", ruling.Ask},
		{`Remove-Item -Recurse C:\Users\dev\code\app\build`, "", ruling.Pass},
		{`cd ~/code/app; rm -r ..\photos`, "", ruling.Ask},
	} {
		env := map[string]string{"CLAUDE_PROJECT_DIR": app, "CLAUDE_CODE_SESSION_ID": c.ownSession}
		req := must(harness.Decode(must(json.Marshal(map[string]any{
			"tool_name": "Bash", "tool_input": map[string]string{"command": c.command}, "cwd": app, "permission_mode": "default", "session_id": "session",
		})), agents.Claude, harness.Host{Getenv: func(name string) string { return env[name] }}))
		g := gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: memory{}, Home: `C:\Users\dev`}
		if d := g.Decide(req); d.Verdict != c.want {
			t.Errorf("%+v: got %v: %s", c, d.Verdict, d.Message())
		}
	}
}

// Only the home says that the machine is Windows. Elsewhere such a name is an ordinary one, whatever folder the call names.
func TestADriveIsNoPlaceOnUnix(t *testing.T) {
	if d := decide(`rm -rf 'build\..\..' out/C:`); d.Verdict != ruling.Pass {
		t.Errorf("got %v: %s", d.Verdict, d.Message())
	}
	g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: "rm -rf build", Fixture: standard()})
	if req.Dir, req.Project = `C:\app`, `C:\app`; g.Decide(req).Verdict != ruling.Ask {
		t.Errorf("a folder on a drive was taken for a project on Unix")
	}
}
