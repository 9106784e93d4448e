package supervise

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

const (
	sampleVariants = "version = 1\n[variants.deep]\nobject_store = \"full\"\nconfirmation_gates = [\"force_push\"]\nshell_trust_eligible = true\n"
	sampleTrust    = "[shell]\nexplicitly_trusted = true\n[shell.variants]\ngreen = true\n"
	samplePlan     = "---\nversion: 1\nstatus: active\n---\n\n# Café\n\nstatus: done\n"
)

func TestVariantsAddButNeverWeaken(t *testing.T) {
	got, err := parseVariants(sampleVariants + "[variants.green]\nobject_store = 'full'\nshell_trust_eligible = false\n")
	want := builtInVariants()
	want["deep"] = variant{fullStore: true, trustEligible: true, gates: []string{"force_push"}}
	want["green"] = variant{fullStore: true, gates: gateconfig.RunGates()}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(variant{})); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	for _, c := range []struct {
		text, says string
		floor      floor
	}{
		{"variants.rewrite.object_store = 'shared'", "weaken", mirrorIsolation},
		{"variants.green.workspace = 'in_place'", "weaken", mirrorIsolation},
		{"variants.rewrite.shell_trust_eligible = true", "weaken", confirmationGates},
		{"variants.fixit.confirmation_gates = ['hard_reset']", "weaken", confirmationGates},
		{"variants.new.confirmation_gates = []", "at least one", confirmationGates},
		{"variants.new.confirmation_gates = ['push']", `unknown confirmation gate "push"`, ""},
		{"variants.new.object_store = 'Full'", `must be "full" or "shared"`, ""},
		{"\nvariants.new.needs_plan = false", "line 2: unknown key variants.new.needs_plan", ""},
		{"variants.new.shell_trust_eligible = 'yes'", "line 1: a value of type string", ""},
		{"version =\u00a01", `in "version =\u00a01"`, ""},
		{"[variants.'../up']", "variant name", ""},
		{"[variants.Rewrite]", "variant name", ""},
		{"version = 2", "version 2", ""},
		{"a = " + strings.Repeat("[", maxTextBytes-4), "line 1", ""},
	} {
		_, err := parseVariants(c.text)
		if b, _ := errors.AsType[floorViolation](err); err == nil || !strings.Contains(err.Error(), c.says) || b.floor != c.floor {
			t.Errorf("%.60q: got %v for floor %q", c.text, err, b.floor)
		}
	}
}

func TestPlanStatus(t *testing.T) {
	for text, want := range map[string]string{
		samplePlan: "is active",
		"\n--- \nStatus : \"Active\" # for now\n---\nGo.": "is active",
		"---\nstatus: done\n---\nstatus: active":          "is done",
		"":                                                "does not begin",
		"# Notes\n---\nstatus: active\n---\nGo.":          "does not begin",
		"---\nstatus: active\nGo.":                        "does not begin",
		"---\nstatus: active\n---\n \n":                   "some text",
		"---\nstep:\n  status: active\n---\nGo.":          "needs",
		"---\nstatus: inactive\n---\nGo.":                 "line 2",
		"---\nstatus: done\nstatus: active\n---\nGo.":     "line 3",
		"---\nversion: 2\nstatus: active\n---\nGo.":       "version",
	} {
		p, err := parsePlan(text)
		got := map[bool]string{true: "is active", false: "is done"}[p.Active]
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := strings.ReplaceAll(samplePlan, "\n", "\r\n")
	var little, big []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + crlf)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	path := filepath.Join(t.TempDir(), "plan.md")
	for text, problem := range map[string]string{
		samplePlan: "", crlf: "", "\uFEFF" + crlf: "", string(little): "", string(big): "", strings.ReplaceAll(samplePlan, "\n", "\r"): "",
		samplePlan + "caf\xe9": "save it as UTF-8", samplePlan + "\x00": "save it as UTF-8", samplePlan + strings.Repeat("x", maxTextBytes): "64 KiB",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		p := readPlan(path)
		if problem != "" && !strings.Contains(fmt.Sprint(p.Problem), problem) || problem == "" && (!p.Active || p.body != "# Café\n\nstatus: done") {
			t.Errorf("%.60q: got %q, %v", text, p.body, p.Problem)
		}
	}
}

func TestCommitSubjects(t *testing.T) {
	for want, subjects := range map[bool][]string{
		true: {"fix: a", "feat(api)!: b: c", "Docs: d", "refactor!: e", "ci(a/b, c): f", "Merge branch 'side'", `Revert "fix: a"`, "fixup! fix: a"},
		false: {"", "fix", "fix:a", "fix: ", " fix: a", "wip: a", "fix(): a", "fix(a: b", "fix(a)(b): c", "fix!(a): b", "fix (a): b", "Merge two parsers",
			"build, chore: a"},
	} {
		for _, subject := range subjects {
			if conventional(subject) != want {
				t.Errorf("%q: want %v", subject, want)
			}
		}
	}
	const message = "\n#12 broke it\nfix: a\r\n"
	if given, edited := subjectOf(message, false), subjectOf(message, true); given != "#12 broke it" || edited != "fix: a" {
		t.Errorf("got %q and %q", given, edited)
	}
}

func TestRecognise(t *testing.T) {
	for line, want := range map[string]agents.Name{
		"claude -p": agents.Claude, "/opt/bin/Codex": agents.Codex, "cursor-agent": agents.Cursor, "timeout 2h copilot": agents.Copilot,
		"npx -y @google/gemini-cli@latest": agents.Gemini, "env DIR=/a/codex nice claude": agents.Claude,
		"echo claude": "", "env A=b make": "", "claudette": "",
	} {
		if got, _, ok := recognise(strings.Fields(line)); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %v", line, got, ok)
		}
	}
	for args, off := range map[string]bool{"--disable hooks": true, "--disable=hooks": true, "-c features.hooks=false": true, "--disable search": false, "exec hooks": false} {
		if err := checkSwitches(agents.Codex, strings.Fields(args), func(string) string { return "" }); (err != nil) != off {
			t.Errorf("codex %s: got %v", args, err)
		}
	}
}

func FuzzVariants(f *testing.F) {
	f.Add(sampleVariants)
	f.Add("[variants.rewrite]\nobject_store = 'shared'\n")
	f.Add("variants = {fixit = {shell_trust_eligible = false, confirmation_gates = ['hard_reset']}}")
	f.Fuzz(func(t *testing.T, text string) {
		v, err := parseVariants(text)
		if err != nil {
			return
		}
		if !v["rewrite"].fullStore || v["rewrite"].inPlace || v["green"].inPlace || v["rewrite"].trustEligible || v[Fixit].trustEligible {
			t.Fatalf("%q weakens a built-in variant: %+v", text, v)
		}
		for name, profile := range v {
			_, builtIn := builtInVariants()[name]
			distinct := len(slices.Compact(slices.Sorted(slices.Values(profile.gates))))
			if strings.ContainsAny(name, "/. ") || distinct == 0 || builtIn && distinct != 4 {
				t.Fatalf("%q gives %q: %+v", text, name, profile)
			}
		}
	})
}

func FuzzTrust(f *testing.F) {
	f.Add([]byte(sampleTrust))
	f.Add([]byte("shell = {explicitly_trusted = true, variants = {green = 'true'}}"))
	f.Add([]byte("\xff\xfe#\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _ := decodeText(data)
		got, err := parseTrust(text)
		if got.missingKey("green", variant{trustEligible: true}) == nil && (err != nil || strings.Count(text, "true") < 2) {
			t.Fatalf("%q grants trust, with the error %v", text, err)
		}
		if got.missingKey("green", variant{}) == nil {
			t.Fatalf("%q grants trust to a profile that is not eligible", text)
		}
	})
}

func FuzzPlan(f *testing.F) {
	f.Add([]byte(samplePlan))
	f.Add([]byte("\uFEFF---\r\nSTATUS: 'done'\r\n---\r\nx"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _ := decodeText(data)
		p, err := parsePlan(text)
		if err != nil {
			return
		}
		done, err := parsePlan(p.asDone)
		if err != nil || done.Active || done.body != p.body || p.body == "" || strings.Count(p.asDone, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q, marked done, is %q: %v", text, p.asDone, err)
		}
	})
}

func FuzzCommitSubject(f *testing.F) {
	grammar := regexp.MustCompile(`^(` + strings.ReplaceAll(commitTypes, ", ", "|") + `)(\([^()]+\))?!?: .`)
	f.Add("\nfeat(api)!: b\n\nbody", false)
	f.Add("# comment\nwip", true)
	f.Fuzz(func(t *testing.T, message string, edited bool) {
		subject := subjectOf(message, edited)
		own := slices.Contains([]string{"Merge", "Revert", "Reapply", "fixup!", "squash!", "amend!"}, strings.Split(subject, " ")[0])
		if conventional(subject) && !own && !grammar.MatchString(strings.ToLower(subject)) {
			t.Fatalf("%q is accepted", subject)
		}
	})
}

func FuzzSSHForm(f *testing.F) {
	f.Add("https://me:secret@forge.invalid:8443/a/b.git")
	f.Add("HTTPS://[::1]/b")
	f.Fuzz(func(t *testing.T, url string) {
		if ssh, ok := sshForm(url); ok {
			if _, again := sshForm(ssh); again || !overHTTP(url) || !strings.HasPrefix(ssh, "git@") || strings.Count(strings.Split(ssh, ":")[0], "@") != 1 {
				t.Fatalf("%q becomes %q", url, ssh)
			}
		}
	})
}
