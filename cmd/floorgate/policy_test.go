package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestPolicyCommands(t *testing.T) {
	home, now := t.TempDir(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	file, key := filepath.Join(home, "team.toml"), filepath.Join(home, "keys", "k")
	expect := func(code int, text string, args ...string) {
		t.Helper()
		var out bytes.Buffer
		got := run(append([]string{"policy"}, args...), system{
			stdout: &out, stderr: &out, now: func() time.Time { return now },
			getenv: func(name string) string { return map[string]string{"HOME": home}[name] },
		})
		if got != code || !strings.Contains(out.String(), text) {
			t.Errorf("%q: got %d, %q; want %d with %q", args, got, out.String(), code, text)
		}
	}
	save := func(text string) {
		t.Helper()
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect(0, "# state: missing", "show")
	expect(2, "unknown action", "shwo")
	expect(0, "Example:", "sign", "--help")
	expect(0, "Public key", "keygen", "--key", key)
	expect(1, "never overwritten", "keygen", "--key", key)
	expect(1, "write it first", "sign", "--policy", file, "--key", key)
	save("mdoe = 1")
	expect(1, `line 1: unknown key "mdoe"`, "sign", "--policy", file, "--key", key)
	save("mode = 'observe'")
	expect(1, "floorgate policy keygen", "sign", "--policy", file)
	expect(2, "--days", "sign", "--policy", file, "--key", key, "--days", "0")
	expect(1, "no Ed25519 key", "sign", "--policy", file, "--key", key+".pub")
	expect(0, "2030-01-03T00:00:00Z", "sign", "--policy", file, "--key", key, "--days", "2")
	expect(0, `mode = "observe"`, "show", "--policy", file, "--policy-key", key+".pub")
	now = now.AddDate(0, 0, 2)
	expect(1, "is stale: the signature expired", "show", "--policy", file, "--policy-key", key+".pub")
}
