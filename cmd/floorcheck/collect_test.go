//go:build unix

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

func (l *laptop) collect(args ...string) string {
	l.t.Helper()
	path := filepath.Join(l.t.TempDir(), "mac.tar.gz")
	invoke(l.t, append([]string{"collect", "--root", l.root, "--output", path}, args...)...).exits(0)
	return path
}

func auditJSON(t *testing.T, args ...string) invocation {
	return invoke(t, append([]string{"audit", "--format", "json"}, args...)...)
}

// packAgrees collects the laptop, and wants the same results from the pack as from the disk.
func (l *laptop) packAgrees(args ...string) (pack string) {
	l.t.Helper()
	pack = l.collect(args...)
	disk, packed := auditJSON(l.t, append([]string{"--root", l.root}, args...)...), auditJSON(l.t, pack)
	got := slices.DeleteFunc(packed.results(), func(r verify.Result) bool { return r.Subject == "the pack" && r.Kind == verify.Origin })
	if diff := cmp.Diff(disk.results(), got); diff != "" || disk.code != packed.code {
		l.t.Errorf("exit codes %d and %d (-disk +pack)\n%s", disk.code, packed.code, diff)
	}
	return pack
}

type member struct {
	tar.Header
	contents []byte
}

func membersOf(t *testing.T, pack string) (members []member) {
	zipped, err := gzip.NewReader(bytes.NewReader(contentsOf(t, pack)))
	if err != nil {
		t.Fatal(err)
	}
	for archive := tar.NewReader(zipped); ; {
		header, err := archive.Next()
		if err != nil {
			return members
		}
		contents, _ := io.ReadAll(archive) // a short file fails the test that reads it
		members = append(members, member{*header, contents})
	}
}

func repack(t *testing.T, members []member) string {
	var file bytes.Buffer
	zipped := gzip.NewWriter(&file)
	archive := tar.NewWriter(zipped)
	for _, m := range members {
		if len(m.contents) > 0 {
			m.Size = int64(len(m.contents))
		}
		if err := archive.WriteHeader(&m.Header); err != nil {
			t.Fatal(err)
		}
		_, _ = archive.Write(m.contents) // a buffer takes all
	}
	_, _ = archive.Close(), zipped.Close() // a header may promise more than follows
	return saveAs(t, "altered.tar.gz", file.Bytes())
}

func TestAPackGivesWhatItsDiskGives(t *testing.T) {
	referenceGate(t)
	for _, harness := range slices.Sorted(maps.Keys(userSettings)) {
		for _, in := range slices.Concat(brokenEverywhere, brokenInstalls[harness], soundEverywhere, soundInstalls[harness], unprovenInstalls[harness]) {
			t.Run(harness+"/"+in.name, func(t *testing.T) {
				t.Parallel()
				l := in.onto(paperLaptop(t), harness)
				l.packAgrees("--home", "/Users/dev", "--project", "/Users/dev/app")
			})
		}
	}
}

func TestNoSecretEntersAPackOrItsReport(t *testing.T) {
	l := paperLaptop(t)
	var secrets []string
	secret := func() string {
		secrets = append(secrets, []string{"sk-ant-%dQz4f9a8c7e", "Zq%dhuntertwo", "ghp_Zq%dabcdefGHIJ"}[len(secrets)%3])
		secrets[len(secrets)-1] = fmt.Sprintf(secrets[len(secrets)-1], 100+len(secrets))
		return secrets[len(secrets)-1]
	}
	// Each @ stands for a secret of its own.
	fill := func(text string) string {
		for strings.Contains(text, "@") {
			text = strings.Replace(text, "@", secret(), 1)
		}
		return text
	}
	const servers = `"mcpServers":{"db":{"command":"npx","args":["--token","@"],"url":"https://x.test/@","env":{"KEY":"@"},"headers":{"Authorization":"Bearer @"}}}`
	for harness := range userSettings {
		l.wire(harness, fill("{ TOKEN=@ "+gateHook+"; }"))
	}
	l.edit(userSettings["claude"], "{", fill(`{"@":1,"env":{"ANTHROPIC_API_KEY":"@","URL":"postgres://u:@/db","PIN":48151623},"apiKeyHelper":"echo @",`))
	l.edit(userSettings["claude"], `"PreToolUse":[`, fill(`"Stop":[{"hooks":[{"type":"command","command":"curl -u @"}]}],"PreToolUse":[{"hooks":[
		{"type":"command","command":"/missing/log --key @ @"},{"type":"command","command":"~/notify.sh @"},{"type":"command","command":"python3 ~/notify.py"},
		{"type":"command","command":"~/.ssh/id_ed25519"},{"type":"http","url":"https://x.test/@","headers":{"X":"@"}}]},`))
	l.edit(userSettings["gemini"], "{", fill("{ // @\n/* @ */"+servers+","))
	l.edit(userSettings["copilot"], `"timeoutSec"`, fill(`"env":{"KEY":"@"},"timeoutSec"`))
	l.edit("~/.codex/config.toml", "[hooks", fill("# @\nexperimental_bearer_token = '@'\n[mcp_servers.db]\nargs = ['@']\nenv = { KEY = '@' }\n[hooks"))
	l.program("~/notify.sh", fill("#!/bin/sh\n# @\nHOOK=https://x.test/@\ncurl -H \"Authorization: @\" \"$HOOK\"\n"))
	for name, text := range map[string]string{
		"~/notify.py": "KEY = '@'\n", "~/.ssh/id_ed25519": "-----BEGIN OPENSSH PRIVATE KEY-----\n@\n",
		"~/.claude.json":              `{"primaryApiKey":"@","oauthAccount":{"emailAddress":"@"},` + servers + `,"projects":{"/Users/dev/app":{"history":["@"],` + servers + `}}}`,
		"~/.claude/.credentials.json": `{"token":"@"}`, "~/.claude/projects/app/1.jsonl": `{"text":"@"}`, "~/.codex/auth.json": `{"key":"@"}`,
		"~/.gemini/oauth_creds.json": `{"key":"@"}`, "~/.cursor/mcp.json": "{" + servers + "}", "./.mcp.json": "{" + servers + "}", "./.env": "KEY=@",
		"~/.copilot/config.json":          "// @\n" + `{"copilot_tokens":{"github.com:dev":"@"},"trustedFolders":["/Users/dev/app"]}`,
		"./.claude/settings.local.json":   `{"permissions":{"allow":["Bash(curl -u @)"]},"key":@ "@" '@' "open @`,
		"./.codex/config.toml":            "key = @",
		"~/.zshrc":                        "export CLAUDE_CODE_OAUTH_TOKEN=@\nexport GEMINI_API_KEY='@' XDG_CACHE=@\nalias c='KEY=@ claude --bare' # @\nf() { echo @; }\n",
		"~/.config/floorgate/policy.toml": "# @\nmode = 'enforce' # @\n", "~/.config/floorgate/policy.key": "@",
		"~/.local/state/floorgate/receipts.jsonl":                     strings.Replace(aReceipt, "mkfs", "@", 1) + "@\n" + strings.Replace(aReceipt, "layer", "@", 1),
		"~/.local/state/floorgate/fail-open.log":                      "1 2026-01-02T03:04:05Z codex\n@\n",
		"/etc/passwd":                                                 "dev:@:1000:1000:@:/Users/dev:/bin/zsh\n",
		"/Library/Managed Preferences/com.anthropic.claudecode.plist": preferences("<key>env</key><dict><key>KEY</key><string>@</string></dict>"),
	} {
		l.write(name, fill(text))
	}
	inner := base64.StdEncoding.EncodeToString([]byte(fill("token = '@'")))
	l.write("/Library/Managed Preferences/com.openai.codex.plist", preferences("<key>config_toml_base64</key><string>"+inner+"</string>"))
	secrets = append(secrets, inner, "48151623")

	pack := l.packAgrees()
	seen := map[string]string{}
	for _, m := range membersOf(t, pack) {
		seen[m.Name] = m.Name + string(m.contents)
	}
	for _, format := range []string{"json", "html", "text"} {
		seen[format] = invoke(t, "audit", pack, "--format", format).stdout
	}
	for place, text := range seen {
		for _, secret := range secrets {
			if strings.Contains(text, secret[max(len(secret)-12, 0):]) {
				t.Errorf("%s holds %s:\n%.2000s", place, secret, text)
			}
		}
	}
	original := fmt.Sprintf("sha256:%x", sha256.Sum256(contentsOf(t, l.path(userSettings["claude"]))))
	if !strings.Contains(seen["manifest.json"], original) || !strings.Contains(seen["files/Users/dev/.claude/settings.json"], `"ANTHROPIC_API_KEY":"hidden"`) {
		t.Errorf("the digest or the shape of the settings is lost:\n%s", seen["files/Users/dev/.claude/settings.json"])
	}
}

func TestAPrivateKeyPinnedByMistakeStaysOut(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook+" --policy-key /etc/policy.key")
	l.write("~/.config/floorgate/policy.toml", "mode = \"enforce\"\n")
	l.write("/etc/policy.key", "-----BEGIN PRIVATE KEY-----\nc2VjcmV0c2VjcmV0\n-----END PRIVATE KEY-----\n")
	for _, m := range membersOf(t, l.packAgrees()) {
		if bytes.Contains(m.contents, []byte("c2VjcmV0")) {
			t.Errorf("%s holds the key", m.Name)
		}
	}
}

func TestAManifestSaysWhatWasReadAbsentAndUnreadable(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.write("/etc/hostname", "mac-7\n")
	l.link("~/.zshrc", ".zshrc") // not even root can read this
	path := filepath.Join(t.TempDir(), "mac.tar.gz")
	got := invoke(t, "collect", "--root", l.root, "-o", path)
	got.exits(0, fmt.Sprintf("%x  %s\n", sha256.Sum256(contentsOf(t, path)), path))
	var manifest struct {
		Version int `json:"pack_version"`
		Machine struct{ Host string }
		Files   []struct {
			Path, Mode, Digest string
			Owner              *struct{ UID int }
		}
		Absent []string
	}
	l.must(json.Unmarshal(membersOf(t, path)[0].contents, &manifest))
	described := ""
	for _, f := range manifest.Files {
		if f.Path == laptopGate && f.Owner != nil {
			described = fmt.Sprint(f.Mode, " ", f.Owner.UID, " ", f.Digest)
		}
	}
	if want := fmt.Sprintf("0755 %d sha256:%x", os.Geteuid(), sha256.Sum256(l.gate)); described != want || manifest.Version != 1 || manifest.Machine.Host != "mac-7" {
		t.Errorf("the gate is %q, want %q, in version %d of %s", described, want, manifest.Version, manifest.Machine.Host)
	}
	if !slices.Contains(manifest.Absent, "/Users/dev/.codex/hooks.json") || slices.Contains(manifest.Absent, "/Users/dev/.zshrc") {
		t.Errorf("absent: %q", manifest.Absent)
	}
	auditJSON(t, path).exits(2, "settings.unreadable", "/Users/dev/.zshrc")
}

// A path that a pack lists as unreadable, or does not list, must keep it from a pass, whichever path that is.
func TestUnreadableIsNeverAbsent(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.write("~/.claude.json", `{"projects":{"/Users/dev/app":{}}}`)
	members := membersOf(t, l.collect())
	auditJSON(t, repack(t, members)).exits(0)
	for _, path := range []string{
		"/Users/dev/.zshrc", "/Users/dev/app/.claude", "/Users/dev/app/.git", "/Users/dev/.codex", "/Users/dev/.claude/plugins", "/Users/dev/.config",
		"/Users/dev/.local", "/Library", "/etc", "/home", "/root",
	} {
		for _, listed := range []bool{true, false} {
			var manifest map[string]any
			l.must(json.Unmarshal(members[0].contents, &manifest))
			absent := manifest["absent"].([]any)
			if !slices.Contains(absent, any(path)) {
				t.Fatalf("%s was not looked for", path)
			}
			if manifest["absent"] = slices.DeleteFunc(absent, func(p any) bool { return p == path }); listed {
				manifest["unreadable"] = []any{map[string]string{"path": path, "reason": "operation not permitted"}}
			}
			changed := slices.Clone(members)
			changed[0].contents, _ = json.Marshal(manifest)
			auditJSON(t, repack(t, changed)).exits(2, map[bool]string{true: "operation not permitted", false: "it was not collected"}[listed])
		}
	}
}

func TestAPackIsUntrustedInput(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", "/opt/bin/floorgate hook")
	l.link("/opt/bin", "../usr/local/bin")
	sound := l.collect()
	edit := func(i int, old, with string) func([]member) []member {
		return func(m []member) []member {
			if !bytes.Contains(m[i].contents, []byte(old)) {
				t.Fatalf("no %q in %s", old, m[i].Name)
			}
			m[i].contents = bytes.Replace(m[i].contents, []byte(old), []byte(with), 1)
			return m
		}
	}
	add := func(h tar.Header) func([]member) []member {
		return func(m []member) []member { return append(m, member{Header: h}) }
	}
	for _, c := range []struct {
		want  string
		alter func([]member) []member
	}{
		{"does not match its manifest", edit(1, "Bash", "Read")},
		{"which its manifest lists", func(m []member) []member { return m[:len(m)-1] }},
		{"where its manifest lists", func(m []member) []member { return slices.Delete(m, 1, 2) }},
		{"does not list", add(tar.Header{Name: "files/etc/more"})},
		{"no plain path", add(tar.Header{Name: "files/../../outside"})},
		{"no plain path", add(tar.Header{Name: "/etc/outside"})},
		{"is a link or", add(tar.Header{Name: "files/link", Typeflag: tar.TypeSymlink, Linkname: "/etc"})},
		{"is a link or", add(tar.Header{Name: "files/link", Typeflag: tar.TypeLink, Linkname: "manifest.json"})},
		{"limit of 256 MiB", add(tar.Header{Name: "files/big", Size: 1 << 40})},
		{"limit of 32 MiB", func([]member) []member { return []member{{Header: tar.Header{Name: "manifest.json", Size: 33 << 20}}} }},
		{"link that leaves the pack", edit(0, "../usr/local/bin", "../../usr/local/bin")},
		{"no plain path", edit(0, `"/opt"`, `"/opt/../../opt"`)},
		{"a name that leaves it", edit(0, `"dev"`, `".."`)},
		{"twice", edit(0, `"absent": [`, `"absent": ["/opt",`)},
		{"has version 2", edit(0, `"pack_version": 1`, `"pack_version": 2, "more": 1`)},
		{"unknown field", edit(0, `"absent"`, `"gone"`)},
		{"does not begin with manifest.json", func(m []member) []member { return m[1:] }},
	} {
		auditJSON(t, repack(t, c.alter(membersOf(t, sound)))).exits(2, "pack.refused", c.want)
	}
	whole := contentsOf(t, sound)
	auditJSON(t, saveAs(t, "cut.tar.gz", whole[:len(whole)-5])).exits(2, "it is damaged")
	auditJSON(t, saveAs(t, "text.tar.gz", []byte("hello"))).exits(2, "it is not a pack")
	auditJSON(t, sound, saveAs(t, "copy.tar.gz", whole)).exits(2, "are the same pack")
	auditJSON(t, sound, l.root).exits(2, "is a folder")
	auditJSON(t, sound, "--home", "/Users/dev").exits(2, "as it was collected")
	auditJSON(t, sound, saveAs(t, "text.tar.gz", nil)).exits(2, "the gate's verdict reaches the agent", "pack.refused")
	invoke(t, "audit", sound, "--output", sound).exits(2, "it is a pack")
}

func TestARunIsRecordedAsTheCollectorsWord(t *testing.T) {
	l, marker := newLaptop(t), filepath.Join(t.TempDir(), "ran")
	l.program("/opt/guard", "#!/bin/sh\n: >'"+marker+"'\n"+guardScript)
	l.wire("claude", "/opt/guard --key sk-4f9a8c7e21")
	l.wire("codex", gateHook)
	l.write("~/.claude.json", `{"projects":{"/Users/dev/app":{}}}`)
	unrun := l.collect()
	auditJSON(t, unrun).exits(2, "collect again with --run")
	auditJSON(t, unrun, "--run").exits(2, "collect again with --run")
	if _, err := os.Stat(marker); err == nil {
		t.Fatal("the hook ran without 'collect --run'")
	}
	pack := l.collect("--run")
	l.must(os.Remove(marker))
	for _, r := range auditJSON(t, pack).exits(0).results() {
		marked := slices.ContainsFunc(r.Findings, func(f verify.Finding) bool { return f.ID == report.CollectorsWord })
		if r.Status == verify.Pass && r.Kind != verify.Constants && (!marked || !strings.Contains(r.Summary, "on the collector's word")) {
			t.Errorf("this does not say whose word it is: %+v", r)
		}
	}
	if _, err := os.Stat(marker); err == nil || bytes.Contains(membersOf(t, pack)[0].contents, []byte("4f9a8c7e21")) {
		t.Error("the audit of the pack ran the hook, or the run put its argument into the manifest")
	}
	other := strings.Replace(string(contentsOf(t, "../../published/floor-claims.json")), "forced or not", "of any kind", 1)
	auditJSON(t, pack, "--harness", "codex", "--page", saveAs(t, "other.json", []byte(other))).exits(2, "bytes.unknown")

	l.program("/opt/guard", "#!/bin/sh\n")
	auditJSON(t, l.collect("--run"), "--harness", "claude").exits(1, "canary.home", "on the collector's word")
}

func TestAPacksSignerIsNotItsGates(t *testing.T) {
	l, vendor, collector := paperLaptop(t), newSignedFolder(t), newSignedFolder(t)
	l.wire("claude", gateHook)
	l.write(laptopGate+".sigstore.json", string(contentsOf(t, vendor.sign("floorgate", l.gate)+".sigstore.json")))
	unsigned := l.collect()
	pack := collector.sign("mac.tar.gz", contentsOf(t, unsigned))
	forPack := func(f signedFolder) []string {
		flags := f.trusting()
		for i := range flags {
			flags[i] = strings.Replace(flags[i], "--", "--pack-", 1)
		}
		return flags
	}
	origins := func(code int, pack string, flags ...[]string) (statuses string) {
		for _, r := range auditJSON(t, append(slices.Concat(flags...), pack)...).exits(code).results() {
			if r.Kind == verify.Origin {
				statuses += fmt.Sprintf("%s: %s; ", r.Subject, r.Status)
			}
		}
		return statuses
	}
	for _, c := range [][2]string{
		{origins(0, pack, forPack(collector), vendor.trusting()), laptopGate + ": pass; the pack: pass; "},
		{origins(0, pack, forPack(collector)), laptopGate + ": not checked; the pack: pass; "},
		{origins(1, pack, collector.trusting()), laptopGate + ": fail; the pack: not checked; "},
		{origins(1, pack, forPack(vendor)), "the pack: fail; "},
		{origins(2, unsigned, forPack(collector)), "the pack: not checked; "},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	l.audit(forPack(collector)...).exits(2, "need a pack")
}

func TestAPackThatLostANeededWordNeverPasses(t *testing.T) {
	l := paperLaptop(t)
	// No path holds this number, so it is hidden, and the audit of the pack cannot follow the command.
	l.wire("claude", "{ "+gateHook+" || exit 100; }")
	auditJSON(t, "--root", l.root).failsFor("command.verdict")
	path := filepath.Join(t.TempDir(), "mac.tar.gz")
	invoke(t, "collect", "--root", l.root, "-o", path).exits(0, "cannot settle the installation of claude")
	auditJSON(t, path).failsFor("pack.redacted")
}

func TestLinksCannotMakeASmallPackEndless(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.write("./.claude/settings.json", strings.Repeat(" ", 4<<20))
	l.link("~/app/again", ".")
	l.link("~/app/more", ".")
	l.write("~/.claude.json", `{"projects":{"/Users/dev/app/again/more":{}}}`)
	members := membersOf(t, l.collect())
	var projects []string
	for i := range 1 << 12 {
		projects = append(projects, `"/Users/dev/app`+strings.NewReplacer("0", "/again", "1", "/more").Replace(fmt.Sprintf("%b", i))+`":{}`)
	}
	state := &members[slices.IndexFunc(members, func(m member) bool { return m.Name == "files/Users/dev/.claude.json" })]
	old := fmt.Sprintf(`"stored": "sha256:%x"`, sha256.Sum256(state.contents))
	state.contents = []byte(`{"projects":{` + strings.Join(projects, ",") + "}}")
	members[0].contents = bytes.Replace(members[0].contents, []byte(old), fmt.Appendf(nil, `"stored": "sha256:%x"`, sha256.Sum256(state.contents)), 1)
	auditJSON(t, repack(t, members)).exits(2, "pack.refused", "more reading than any machine")
}

func TestAPacksBinaryIsRunOnlyOnRequest(t *testing.T) {
	l := paperLaptop(t)
	l.program("/opt/toy", string(contentsOf(t, toyGate(t))))
	l.wire("claude", "/opt/toy hook")
	pack, before := l.collect("--page", toyPage), wholePageRuns.Load()
	auditJSON(t, pack, "--page", toyPage).exits(2, "bytes.unknown")
	if wholePageRuns.Load() != before {
		t.Error("it was run without --run")
	}
	got := auditJSON(t, pack, "--page", toyPage, "--run").behaviour()
	if !slices.ContainsFunc(got[0].Findings, func(f verify.Finding) bool { return f.Group == verify.GroupBoundary && f.Status == verify.Pass }) {
		t.Errorf("no boundary probe passed: %.2000v", got)
	}
}

func TestAScriptGateTravelsOnlyWithItsPage(t *testing.T) {
	quickPython(t)
	l := paperLaptop(t)
	l.write("~/guard.py", string(contentsOf(t, "../../docs/example/guard.py")))
	l.wire("claude", "python3 /Users/dev/guard.py")
	page, _ := draftOf(t, "--gate", l.path("~/guard.py"))
	auditJSON(t, l.collect("--page", page), "--page", page).exits(2, "These match the page")
	auditJSON(t, l.collect(), "--page", page).exits(2, "collect with the same --page")
}
