package main

import (
	"strings"
	"testing"
	"time"
)

func TestFlagsAroundACommandAndHelpOnHelp(t *testing.T) {
	home := t.TempDir()
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"explain ls", 0, "Policy: missing\nVerdict: pass"},
		{"explain ls --floor-only", 0, "none\nVerdict: pass"},
		{"explain ls -la", exitUsage, "goes in quotes"},
		{"enumerate ls -la", exitUsage, "goes in quotes"},
		{"explain ls --help", 0, "Example:"},
		{"help help", 0, "Commands:"},
	} {
		var out strings.Builder
		code := run(strings.Fields(c.args), system{
			stdout: &out, stderr: &out, now: time.Now, getwd: func() (string, error) { return home, nil },
			getenv: func(name string) string { return map[string]string{"HOME": home}[name] },
		})
		if code != c.code || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: got %d, %q; want %d with %q", c.args, code, &out, c.code, c.want)
		}
	}
}
