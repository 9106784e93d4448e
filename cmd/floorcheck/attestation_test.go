//go:build unix

package main

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/attest"
)

// attest writes a file that holds a bundle for each statement, one a line.
func (f signedFolder) attest(name string, statements ...string) string {
	type object = map[string]any
	const payloadType = "application/vnd.in-toto+json"
	var lines bytes.Buffer
	for _, statement := range statements {
		sum := sha256.Sum256(fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(payloadType), payloadType, len(statement), statement))
		sig, err := ecdsa.SignASN1(rand.Reader, f.key, sum[:])
		f.ok(err)
		f.ok(json.NewEncoder(&lines).Encode(object{
			"mediaType":            "application/vnd.dev.sigstore.bundle.v0.3+json",
			"verificationMaterial": object{"publicKey": object{"hint": "key"}},
			"dsseEnvelope":         object{"payload": []byte(statement), "payloadType": payloadType, "signatures": []object{{"sig": sig}}},
		}))
	}
	return f.put(name, lines.Bytes())
}

func statementAbout(content []byte, kind, predicate string) string {
	return fmt.Sprintf(`{"_type":"https://in-toto.io/Statement/v1","subject":[{"name":"gate","digest":{"sha256":"%x"}}],"predicateType":%q,"predicate":%s}`,
		sha256.Sum256(content), kind, predicate)
}

// statementOfCheck is what a whole check with this outcome writes. ".ci/steps attest" signs a real one, which takes a minute.
func statementOfCheck(t *testing.T, gate, page []byte, behaviour verify.Status) string {
	result := func(kind verify.Kind, status verify.Status) verify.Result {
		return verify.Conclude(kind, "gate", "", []verify.Finding{{ID: "one", Claim: string(kind) + ".one", Status: status}})
	}
	text, err := attest.Write(attest.Run{
		Conditions: attest.Conditions{Command: "check", Version: "v0.9.0", Platform: "darwin/arm64"},
		Checker:    verify.NewInput("", "", nil).Digest,
		Inputs:     []verify.Input{verify.NewInput("gate", "gate", gate), verify.NewInput("page", "page", page), verify.NewInput("corpus", "", nil)},
		Results:    []verify.Result{result(verify.Constants, verify.Pass), result(verify.Behaviour, behaviour)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestVerifyJudgesWhatAnAttestationStates(t *testing.T) {
	f, stranger := newSignedFolder(t), newSignedFolder(t)
	content := []byte("a gate")
	gate := f.put("gate", content)
	const slsa, sbom = "https://slsa.dev/provenance/v1", "https://spdx.dev/Document"
	var (
		passed     = statementAbout(content, attest.TestResult, `{"result":"PASSED"}`)
		failed     = statementAbout(content, attest.TestResult, `{"result":"FAILED"}`)
		other      = statementAbout(nil, attest.TestResult, `{"result":"FAILED"}`)
		bill       = statementAbout(content, sbom, `{}`)
		provenance = statementAbout(content, slsa, `{"buildDefinition":{"resolvedDependencies":[
			{"uri":"git+https://github.com/acme/gate@refs/tags/v1","digest":{"gitCommit":"abc"}}]}}`)
	)
	for _, c := range []struct {
		code        int
		says, flags string
		statements  []string
	}{
		{0, "PASS", "", []string{passed}},
		{1, "its tests FAILED", "", []string{failed}},
		{1, "its tests FAILED", "", []string{provenance, passed, failed}},
		{1, "for other bytes", "", []string{other}},
		{2, "none of PASSED", "", []string{passed, statementAbout(content, attest.TestResult, `{"result":"failed"}`)}},
		{2, "cannot be judged", "", []string{bill}},
		{0, "is not checked", "--predicate-type " + sbom, []string{bill}},
		{2, "no attestation of the type", "--predicate-type " + slsa, []string{passed}},
		{0, "Require a source with --repo", "", []string{other, bill, provenance}},
		{0, "from https://github.com/acme/gate refs/tags/v1", "--repo Acme/gate --source-ref refs/tags/v1 --source-digest ABC", []string{passed, provenance}},
		{0, "PASS", "--owner acme", []string{provenance}},
		{1, "names the repository", "--owner acm", []string{provenance}},
		{1, "names the repository", "--repo acme/gat", []string{passed, provenance}},
		{1, "names the ref refs/tags/v1,", "--repo acme/gate --source-ref refs/tags/v2", []string{provenance}},
		{1, "names the commit", "--source-digest abd", []string{provenance}},
		{2, "nothing says what the file was built from", "--repo acme/gate", []string{passed}},
		{2, "takes a whole ref", "--source-ref v1", []string{provenance}},
		{2, "takes OWNER/NAME", "--repo gate", []string{provenance}},
		{2, "more than 100 bundles", "", slices.Repeat([]string{passed}, 101)},
	} {
		wantVerdict(t, c.code, c.says, f.trusting(append(strings.Fields(c.flags), "verify", gate, "--bundle", f.attest("all.jsonl", c.statements...))...)...)
	}

	ours, theirs := f.read(f.attest("ours", passed)), f.read(stranger.attest("theirs", failed))
	wantVerdict(t, 0, "PASS", f.trusting("verify", gate, "--bundle", f.put("mixed", slices.Concat(theirs, []byte("\r\n"), ours)))...)
	wantVerdict(t, 1, "the text after bundle 1", f.trusting("verify", gate, "--bundle", f.put("cut", slices.Concat(ours, ours[:99])))...)
}

func TestACertificateNamesTheSource(t *testing.T) {
	const data = "../../../shared/data/sigstore/"
	if _, err := os.Stat(data); err != nil {
		t.Skip("the Sigstore conformance vectors are absent from", data)
	}
	verify := func(flags ...string) []string {
		return append([]string{"verify", data + "bundle-verify/a.txt", "--trusted-root", data + "trusted_root.public-good.json",
			"--bundle", data + "bundle-verify/happy-path-v0.3/bundle.sigstore.json"}, flags...)
	}
	const repo = "sigstore-conformance/extremely-dangerous-public-oidc-beacon"
	wantVerdict(t, 0, "from https://github.com/"+repo+" refs/heads/main", verify("--repo", repo, "--source-ref", "refs/heads/main")...)
	wantVerdict(t, 0, "PASS", verify("--owner", "sigstore-conformance")...)
	wantVerdict(t, 1, "expected SAN", verify("--owner", "sigstore")...)
	wantVerdict(t, 1, "the certificate names the ref", verify("--repo", repo, "--source-ref", "refs/tags/v1")...)
	wantVerdict(t, 1, "the certificate names the repository", verify("--repo", "acme/gate", "--certificate-identity-regexp", "beacon")...)
}

func TestAnAttestationSettlesAGateThatIsNotRun(t *testing.T) {
	l, f, stranger := newLaptop(t), newSignedFolder(t), newSignedFolder(t)
	gate, page := contentsOf(t, toyGate(t)), contentsOf(t, toyPage)
	l.program("/opt/toy", string(gate))
	l.wire("claude", "/opt/toy hook")
	check := []string{"check", "--static", "--gate", l.path("/opt/toy"), "--page", toyPage}
	whole := statementOfCheck(t, gate, page, verify.Pass)
	static := invoke(t, append(check, "--format", "intoto")...).exits(0).stdout
	good := f.attest("good", statementOfCheck(t, nil, page, verify.Fail), static, whole)
	secondHand := invoke(t, f.trusting(append(check, "--attestation", good, "--format", "intoto")...)...).exits(0).stdout

	cases := []struct {
		code         int
		says, bundle string
	}{
		{0, "passed the whole check against this page, on darwin/arm64", good},
		{1, "for other bytes", f.attest("binary", statementOfCheck(t, nil, page, verify.Pass))},
		{1, "about another page", f.attest("page", statementOfCheck(t, gate, append(page, '\n'), verify.Pass))},
		{1, "FAILED: behaviour, claim/behaviour.one", f.attest("failed", whole, statementOfCheck(t, gate, page, verify.Fail))},
		{2, "it is static", f.attest("static", static)},
		{2, "it is static", f.attest("second-hand", secondHand)},
		{2, "floorcheck did not write it", f.attest("foreign", statementAbout(gate, attest.TestResult, `{"result":"PASSED"}`))},
		{1, "not signed by the key", stranger.attest("stranger", whole)},
		{2, "is a plain signature", f.sign("plain", gate) + ".sigstore.json"},
	}
	hold := func() {
		for _, c := range cases {
			l.audit(f.trusting("--page", toyPage, "--attestation", c.bundle)...).exits(c.code, c.says)
			invoke(t, f.trusting(append(check, "--attestation", c.bundle)...)...).exits(c.code, c.says)
		}
	}
	hold()
	// A static statement is no signature either, and a signature does not make up for a refused statement.
	l.audit(f.trusting("--page", toyPage, "--bundle", f.path("static"))...).exits(2, "it is static")
	l.write("/opt/toy.sigstore.json", string(f.read(f.path("plain.sigstore.json"))))
	hold()

	invoke(t, append(check, "--attestation", good)...).exits(2, "names no signer")
	invoke(t, f.trusting("check", "--attestation", good)...).exits(2, "needs --static")
}

func TestAStatementNeedsAGate(t *testing.T) {
	invoke(t, "corpus", "--hook", "true", "--format", "intoto").exits(2, "about one gate's file")
	invoke(t, "audit", "--output", t.TempDir()+"/a.intoto.json").exits(2, "about one gate's file")
	path := t.TempDir() + "/gate.intoto.json"
	invoke(t, "check", "--edges", toyEdges, "--page", toyPage, "--env", "TOKEN=secret", "--output", path).exits(0, "PASS")
	if text := string(contentsOf(t, path)); !strings.Contains(text, `"WARNED"`) || !strings.Contains(text, `"TOKEN"`) || strings.Contains(text, "secret") {
		t.Errorf("want a warning, and the variable's name alone:\n%s", text)
	}
}

func TestAKeyHasOneDigestInAReport(t *testing.T) {
	f := newSignedFolder(t)
	out := wantVerdict(t, 0, "signed by the key "+f.path("key.pub"), f.trusting("verify", f.sign("gate", nil))...)
	if digests := regexp.MustCompile(`sha256:\w+`).FindAllString(out, -1); len(digests) != 3 {
		t.Errorf("want the digests of the file, the key and the bundle:\n%s", out)
	}
}

func TestNoTextStartsAWorkflowCommand(t *testing.T) {
	const planted = "x\n \t::error::one\r::error::two ##[error]three"
	vectors := saveAs(t, "report.json", []byte(`{"schema_version":1,"tool":{"name":"floorcheck"},"status":"fail",
		"inputs":[{"role":"::error::role","name":"n"}],"results":[{"kind":"behaviour","status":"fail","summary":"","findings":[
		{"id":"a","group":"::error::group","status":"fail","failure":"::error::kind","detail":`+jsonString(planted)+`}]}]}`))
	outputs := []invocation{invoke(t, "check", "--gate", planted).exits(2), invoke(t, planted).exits(2), invoke(t, "check", "--"+planted).exits(2)}
	for _, format := range []string{"text", "json", "junit", "markdown", "html"} {
		outputs = append(outputs, invoke(t, "merge", vectors, "--format", format).exits(1))
	}
	for _, o := range outputs {
		if text := o.stdout + o.stderr; regexp.MustCompile(`(^|[\r\n])\s*::|##\[`).MatchString(text) || !strings.Contains(text, "three") {
			t.Errorf("%q:\n%s", o.args, text)
		}
	}
}
