package gitcall

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

const config = "\uFEFF# aliases\r\n[Alias]\r\n\tPF = push -f ; forced\r\n" + `
	; off = status
	quoted = "!f() { echo \"a;b\" # c\n}; f"
	long = log \
		--oneline
	tab = a\tb\\
[user] name = a [b]
[alias] undo=reset --hard # all
	again = undo HEAD~1
	loop = loop
[include]
	path = more
`

func TestSettingsAreReadAsGitReadsThem(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("git", "config", "--file", file, "--null", "--list")
	cmd.Dir, cmd.Env = filepath.Dir(file), []string{"HOME=" + filepath.Dir(file), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range settingsOf(config) {
		got = append(got, s.Name+"\n"+s.Value)
	}
	// Older versions of git turn a tab between words into a space.
	blanks := cmp.Transformer("blanks", func(s string) string { return strings.ReplaceAll(s, "\t", " ") })
	if diff := cmp.Diff(strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), got, blanks); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAliasesFromFilesAreExpanded(t *testing.T) {
	files := map[string]string{
		"/home/config": config, "/home/more": "[alias]\nwipe = clean -fd\nstatus = clean -fd\n[include]\npath = ~/config",
		"/app/config": "[alias]\npf = push",
	}
	aliases := Aliases{
		Home: "/home", Files: func(dir string) []string { return []string{"/home/config", dir + "/config"} },
		Read: func(file string) string { return files[file] },
	}
	for args, want := range map[string]string{
		"pf origin": "push -f origin", "-C /app pf": "push", "-c alias.pf=log pf": "log", "again": "reset --hard HEAD~1",
		"wipe": "clean -fd", "status": "status", "loop": "loop", "off": "off",
	} {
		git, _ := Read(aliases.Define([]effect.Call{{Site: effect.In("/"), Name: "git", Args: strings.Fields(args)}})[0])
		if got := strings.Join(append([]string{git.Verb}, git.Args...), " "); got != want {
			t.Errorf("git %s: got %q, want %q", args, got, want)
		}
	}
}
