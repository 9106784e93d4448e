package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/rebuild"
)

const tellTaleEdges = `{"rm_recursive_force":["rm"],"intrinsic_unconditional":[],"safe_root_prefixes":["/tmp/"],` +
	`"safe_root_exact":["/tmp"],"max_command_bytes":4096,"reparse_depth":2}`

// tellTale builds, from a module in the folder "source", a gate that does nothing but show that it ran.
func tellTale(f signedFolder) []byte {
	f.put("source/go.mod", []byte("module example.com/gate\n\ngo 1.26.0\n"))
	f.put("source/main.go", []byte("package main\nimport \"os\"\nvar version string\n"+
		"func main() { os.WriteFile(os.Getenv(\"RAN\"), []byte(version+`"+tellTaleEdges+"`), 0o600) }\n"))
	binary, err := rebuild.Recipe{Package: ".", OS: runtime.GOOS, Arch: runtime.GOARCH, Version: "v2.0.0"}.Build(f.t.Context(), f.path("source"))
	f.ok(err)
	return binary
}

// wantAnswer runs a check and holds one of its five results.
func wantAnswer(t *testing.T, kind verify.Kind, status verify.Status, text string, args ...string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	run(t.Context(), slices.Concat([]string{"check", "--format", "json"}, args), nil, &stdout, &stderr)
	var report struct{ Results []verify.Result }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		t.Fatalf("%q: %v\n%s", args, err, &stderr)
	}
	got := report.Results[slices.IndexFunc(report.Results, func(r verify.Result) bool { return r.Kind == kind })]
	if all, _ := json.Marshal(got); got.Status != status || !bytes.Contains(all, []byte(text)) {
		t.Errorf("%q: want %s to be %q and say %q, got %s", args, kind, status, text, all)
	}
}

func TestABinaryOfDoubtfulOriginIsNeverRun(t *testing.T) {
	f, stranger := newSignedFolder(t), newSignedFolder(t)
	binary := tellTale(f)
	check := func(gate string, flags ...string) []string {
		return append([]string{"check", "--gate", gate, "--env", "RAN=" + f.path("ran")}, flags...)
	}
	ran := func() bool { _, err := os.Stat(f.path("ran")); return err == nil }
	gate, changed := f.sign("gate.exe", binary), f.sign("changed.exe", binary)
	f.put("changed.exe", append(bytes.Clone(binary), 0))
	stranger.release(map[string][]byte{"gate.exe": binary, "floor-claims.json": []byte("another page")})
	for want, args := range map[string][]string{
		"not signed by the key":    stranger.trusting(check(gate)...),
		"for other bytes":          f.trusting(check(changed)...),
		"no Sigstore bundle":       f.trusting(check(f.put("bare.exe", binary))...),
		"FAIL: The origin":         f.trusting(check(gate, "--team-id", "ABCDE12345")...),
		"page is from another ver": stranger.trusting(check(stranger.path("gate.exe"))...),
	} {
		// The tell-tale's constants are not the page's, so each of these exits 1 whatever its origin.
		if out := wantVerdict(t, 1, "is never run", args...); !strings.Contains(out, want) || ran() {
			t.Fatalf("want %q and no run, got ran = %v and:\n%s", want, ran(), out)
		}
	}

	// The same gate does run once its origin holds. The first call is enough.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for ctx.Err() == nil && !ran() {
			time.Sleep(5 * time.Millisecond)
		}
		cancel()
	}()
	var out bytes.Buffer
	if run(ctx, f.trusting(check(gate)...), nil, &out, io.Discard); !ran() {
		t.Errorf("a well-signed gate was not run:\n%s", &out)
	}
}

func TestAPageFromAnotherVersionIsCaught(t *testing.T) {
	f, older := newSignedFolder(t), newSignedFolder(t)
	older.key = f.key
	binary, page := tellTale(f), published.Bytes()
	olderPage := append(bytes.Clone(page), '\n') // the same claims and fingerprint, so only the signature can tell
	f.release(map[string][]byte{"v2/floorgate": binary, "v2/floor-claims.json": page})
	older.release(map[string][]byte{"v1/floorgate": []byte("an older gate"), "v1/floor-claims.json": olderPage})
	check := func(gate string, flags ...string) []string {
		return f.trusting(append([]string{"--static", "--gate", gate}, flags...)...)
	}
	gate, stale := f.path("v2/floorgate"), older.path("v1/floor-claims.json")

	wantAnswer(t, verify.Origin, verify.Pass, "the page is this release's", check(gate)...)
	wantAnswer(t, verify.Origin, verify.Pass, "the page is this release's", check(gate, "--page", f.path("v2/floor-claims.json"))...)
	wantAnswer(t, verify.Origin, verify.Fail, "page is from another version", check(gate, "--page", stale)...)
	wantAnswer(t, verify.Origin, verify.Fail, "not in the signed release", check(gate, "--page", stale, "--checksums", older.path("checksums.txt"))...)
	wantAnswer(t, verify.Origin, verify.Pass, "does not cover a claims page", check(f.sign("alone", binary), "--page", stale)...)
	wantAnswer(t, verify.Origin, verify.NotChecked, "No signer was named", "--static", "--gate", gate)
}

func TestDamageDoesNotHideAFailedOrigin(t *testing.T) {
	f := newSignedFolder(t)
	f.sign("gate", []byte("a gate"))
	wantVerdict(t, 1, "The origin check failed", f.trusting("check", "--gate", f.put("gate", []byte("no gate")))...)
}

func TestEdgesInUnsignedPaddingAreNotRead(t *testing.T) {
	f := newSignedFolder(t)
	sample := f.read(developerIDSample(t, "term-size"))
	copy(sample[len(sample)-1000:], tellTaleEdges)
	planted := f.put("planted", sample)
	wantVerdict(t, 0, "PASS", "verify", planted, "--team-id", "HX7739G8FX")
	wantVerdict(t, 2, "carries no edges", "check", "--static", "--gate", planted, "--team-id", "HX7739G8FX")
}

func TestCheckRebuild(t *testing.T) {
	f := newSignedFolder(t)
	binary := tellTale(f)
	check := func(binary []byte) []string {
		return []string{"--static", "--gate", f.put("gate", binary), "--rebuild", f.path("source")}
	}
	older := "go1.11" + runtime.Version()[len("go1.11"):]
	wantAnswer(t, verify.Rebuild, verify.Pass, "v2.0.0", check(binary)...)
	wantAnswer(t, verify.Rebuild, verify.Fail, "other bytes", check(bytes.ReplaceAll(binary, []byte("4096,"), []byte("4097,")))...)
	wantAnswer(t, verify.Rebuild, verify.NotChecked, "toolchain mismatch", check(bytes.ReplaceAll(binary, []byte(runtime.Version()), []byte(older)))...)
	wantVerdict(t, 2, "--rebuild needs a binary", "check", "--edges", f.put("edges.json", []byte(tellTaleEdges)), "--rebuild", f.dir)
}
