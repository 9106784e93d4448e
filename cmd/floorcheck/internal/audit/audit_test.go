package audit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

const someSettings = `{"version":1,"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"/bin/floorgate hook // x"}]}],
"BeforeTool":[{"hooks":[{"type":"command","command":"a || b","timeout":1e4}]}],"preToolUse":[{"command":"~/x 'y'","timeout":5}]}}`

// FuzzSettings puts any bytes in every kind of file. With no gate on the disk, no agent may pass.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{
		someSettings, "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype='command'\ncommand='x'\n", "bplist00\x00\x00",
		"<plist><dict><key>config_toml_base64</key><string>YT0x</string></dict></plist>", "alias claude='claude --bare'\nexport CODEX_HOME=~/x",
		"1 2026-01-01T00:00:00Z claude\n", `{"plugins":{"a":{"installPath":"/"}}}`,
	} {
		f.Add([]byte(seed))
	}
	page, err := published.Parse(published.Bytes())
	if err != nil {
		f.Fatal(err)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		for name := range strings.SplitSeq(`.claude/settings.json,.claude/plugins/installed_plugins.json,.codex/hooks.json,.codex/config.toml,`+
			`.gemini/settings.json,.gemini/trustedFolders.json,.cursor/hooks.json,.copilot/hooks/a.json,.copilot/settings.json,.zshrc,`+
			`.config/floorgate/policy.toml,.local/state/floorgate/receipts.jsonl,.local/state/floorgate/fail-open.log,`+
			`../Library/Managed Preferences/com.openai.codex.plist,../Library/Managed Preferences/com.anthropic.claudecode.plist`, ",") {
			put(t, filepath.Join(root, "home", name), text)
		}
		home := filepath.Join(root, "home")
		found, err := Audit(t.Context(), Options{Root: root, Home: home, Project: home, Agents: agents.All(), Page: page})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range found.Results[:len(found.Machine.Agents)] {
			if r.Status == verify.Pass || !r.Status.Valid() {
				t.Fatalf("%+v", r)
			}
		}
	})
}

func put(t testing.TB, path string, text []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o755); err != nil {
		t.Fatal(err)
	}
}
