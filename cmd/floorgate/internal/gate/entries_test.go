package gate_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// allFolders has a folder at every path, so that no delete is spared for want of a target.
type allFolders struct{ enumerate.Disk }

func (allFolders) Lstat(string) (fs.FileInfo, error) { return os.Lstat("/") }

// underFile is [under] for the text of a policy file. In the home, ~/linked leads to ~/dotfiles/bin.
func underFile(text, key, command string) (*gate.Gate, harness.Request) {
	g, req := under(policy.Policy{}, command)
	read := func(string, int) ([]byte, error) { return []byte(text), nil }
	g.Layers.Policy = func() gateconfig.Loaded {
		return gateconfig.Load(read, gateconfig.Source{File: "p", Key: key}, time.Now())
	}
	g.Layers.Tripwire = func() tripwire.World { return tripwire.World{Now: time.Now(), Disk: allFolders{}} }
	disk := maps.Clone(g.Filesystem.(memory))
	disk.add(g.Home+"/dotfiles/bin", locate.Entry{Type: locate.Folder})
	disk.add(g.Home+"/linked", locate.Entry{Type: locate.Symlink, Target: "dotfiles/bin"})
	disk.add(req.Dir+"/scripts", locate.Entry{Type: locate.Folder})
	g.Filesystem = disk
	return g, req
}

func TestEntriesWorkAsPeopleMeanThem(t *testing.T) {
	const also = "config_writes.also"
	for _, c := range []struct{ key, entry, stopped, passed string }{
		{also, "$HOME/bin", "echo x > ~/bin/ls", "echo x > bin/ls"},
		{also, "${HOME}/bin/", "echo x > ~/bin/ls", "echo x > ~/bins"},
		{also, `%USERPROFILE%\bin`, "echo x > ~/bin/ls", "echo x > bin/ls"},
		{also, "/home/$USER/bin", "echo x > ~/bin/ls", "echo x > bin/ls"},
		{also, "~", "echo x > ~/notes", "echo x > /tmp/notes"},
		{also, "~pat/bin", "echo x > /Users/pat/bin/ls", "echo x > ~/bin/ls"},
		{also, "$XDG_CONFIG_HOME/nvim", "echo x > ~/.config/nvim/init.lua", "echo x > nvim"},
		{also, "$CLAUDE_PROJECT_DIR/bin", "echo x > bin/ls", "echo x > ~/bin/ls"},
		{also, " ~/bin ", "echo x > ~/bin/ls", "echo x > bin/ls"},
		{also, "~/bin, Makefile", "echo x > Makefile", "echo x > bin/ls"},
		{also, "Acme, Inc/run", "echo x > 'Acme, Inc/run'", "echo x > run"},
		{also, "~/linked", "echo x > ~/linked/ls", "echo x > ~/dotfiles/notes"},
		{also, "scripts/**/*.sh", "echo x > scripts/a.sh", "echo x > scripts/a.py"},
		{also, "scripts/**/*.sh", "echo x > scripts/a/b/c.sh", "echo x > other/a/b.sh"},
		{also, "scripts/*.sh", "mv scripts old", "echo x > scripts/a/b.sh"},
		{also, "**/Makefile", "echo x > a/b/Makefile", "rm -rf build"},
		{also, "scripts/*.{sh,py}", "echo x > scripts/a.py", "echo x > scripts/a.txt"},
		{also, "step-[0-9]?.sh", "echo x > step-1a.sh", "echo x > step-a1.sh"},
		{also, "app/[id]/$slug.tsx", "echo x > 'app/[id]/$slug.tsx'", "echo x > app/page.tsx"},
		{"refuse_installs.npm", "left-pad ", "npm i left-pad", "npm i left"},
		{"refuse_installs.npm", "left-pad, lodash", "npm i lodash", "npm i react"},
		{"refuse_installs.npm", "left-pad@>=1 <2 lodash", "npm i lodash", "npm i react"},
		{"refuse_installs.npm", "left-pad==1.0", "npm i left-pad", "npm i react"},
		{"refuse_installs.npm", "@scope", "npm i @scope/a", "npm i @scoped/a"},
		{"refuse_installs.npm", "@scope/", "npm i @scope/a", "npm i scope"},
		{"refuse_installs.npm", "scope/a", "npm i @scope/a", "npm i a"},
		{"refuse_installs.npm", "mine@npm:left-pad@1", "npm i left-pad", "npm i mine"},
		{"refuse_installs.npm", "https://registry.example/package/@scope/a?tab=code", "npm i @scope/a", "npm i a"},
		{"refuse_installs.pypi", "one[a,b]>=2,<3, two", "pip install two", "pip install a b"},
		{"refuse_installs.pypi", "one; python_version < '3.9'", "pip install one", "pip install python-version"},
		{"refuse_installs.pypi", "https://registry.example/project/one/", "pip install one", "pip install project"},
		{"refuse_installs.gem", "rails@7", "gem install rails", "gem install rake"},
		{"refuse_installs.brew", "python@3.9", "brew install python@3.9", "brew install python@3.12"},
		{"refuse_installs.go", "https://example.com/a/b", "go get example.com/a/b@v1", "go get example.com/a/c"},
		{"refuse_installs.go", "git@example.com:a/b.git", "go get example.com/a/b", "go get example.com/a/c"},
		{"refuse_installs.go", "https://docs.example/example.com/a/b@v1#top", "go get example.com/a/b", "go get example.com/a/c"},
		{"refuse_installs.go", "example.com/a/b/...", "go install example.com/a/b/cmd/x@latest", "go get example.com/a/bc"},
		{"refuse_installs.go", "a/b", "go get example.com/a/b/v2", "go get example.com/a/c"},
	} {
		text := fmt.Sprintf("%s = [%s]", c.key, must(json.Marshal(c.entry)))
		for _, command := range []string{c.stopped, c.passed} {
			g, req := underFile(text, "", command)
			if d := g.Decide(req); d.Policy != gateconfig.Unsigned || (d.Verdict == ruling.Pass) != (command == c.passed) {
				t.Errorf("%s: %s: got %v under a policy that is %s", text, command, d.Verdict, d.Policy)
			}
		}
	}
}

func TestAnEntryThatCannotMatchIsAnErrorWithItsLine(t *testing.T) {
	for key, entries := range map[string][]string{
		"config_writes.except": {" ", "$GOPATH/bin", "a/${NAME}/b", "!scripts", `D:\tools`, "a\tb", strings.Repeat("{a,b}", 9)},
		"refuse_installs.npm":  {",", "^left-.+$", "lodas?", "npm install lodash", "left\u2011pad", "./local"},
		"refuse_installs.pypi": {"@scope", "-r requirements.txt"},
	} {
		for _, entry := range entries {
			g, _ := underFile(fmt.Sprintf("%s = [\n'fine',\n%s,\n]", key, must(json.Marshal(entry))), "", "")
			if got := fmt.Sprint(g.Layers.Policy().Problem); !strings.HasPrefix(got, "line 3: ") || !strings.Contains(got, "can never match") {
				t.Errorf("%q in %s: got %s", entry, key, got)
			}
		}
	}
}

func TestAPolicyThatIsNotHonouredAsksAboutAllThatItCouldStop(t *testing.T) {
	const rest = "[config_writes]\nalso = ['~/bin']\nexcept = ['~/.zshrc']\n"
	for cause, p := range map[string]struct{ text, key string }{
		`line 1: unknown key "mdoe"`: {"mdoe = 1\n" + rest, ""},
		"holds no Ed25519 key":       {"mode = 'observe'\n" + rest, "key"},
	} {
		for command, rule := range map[string]string{
			"npm i lodash": policy.NotHonoured, "uvx ruff": policy.NotHonoured, "rm -rf src": policy.NotHonoured,
			"echo x > ~/bin/ls": policy.ConfigWrite, "echo x > ~/.zshrc": policy.ConfigWrite,
			"npm ci; npm install; pip install -e . -r r.txt; go run ./cmd/x; go run main.go": "", "ls; echo x > notes": "",
		} {
			g, req := underFile(p.text, p.key, command)
			d := g.Decide(req)
			if (d.Verdict == ruling.Ask) != (rule != "") || d.Verdict == ruling.Deny || !strings.Contains(d.Message(), rule) ||
				rule == policy.NotHonoured && !strings.Contains(d.Message(), cause) {
				t.Errorf("%s: %s: got %v: %s", cause, command, d.Verdict, d.Message())
			}
		}
	}
}

func TestAQuestionInPlaceOfThePolicyCanBeConfirmed(t *testing.T) {
	g, req := underFile("mdoe = 1", "", "npm i lodash; rm -rf src")
	g.Layers.Confirmations, req.CanAsk = confirm.Store{Dir: t.TempDir()}, false
	id := offer.FindStringSubmatch(g.Settle(req, g.Decide(req)).Message())
	if id == nil {
		t.Fatal("the refusal gives no id")
	}
	if err := g.Layers.Confirmations.Grant(must(g.Layers.Confirmations.Find(id[1], time.Now())), time.Now()); err != nil {
		t.Fatal(err)
	}
	if d := g.Settle(req, g.Decide(req)); d.Verdict != ruling.Pass {
		t.Errorf("after the confirmation: %s", d.Message())
	}
}
