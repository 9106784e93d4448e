package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestSigstoreConformance runs the bundle vectors of sigstore/sigstore-conformance.
func TestSigstoreConformance(t *testing.T) {
	const (
		data   = "../../../shared/data/sigstore"
		beacon = "https://github.com/sigstore-conformance/extremely-dangerous-public-oidc-beacon/.github/workflows/extremely-dangerous-oidc-beacon.yml@refs/heads/main"
	)
	// These two break the auditor's own trust material, so there is nothing to judge the bundle by.
	unusable := map[string]string{"managed-key-wrong-key_fail": "key", "trust-root-tlog-missing-validity-start_fail": "trusted root"}
	bundles, _ := filepath.Glob(data + "/bundle-verify/*/bundle.sigstore.json")
	if len(bundles) == 0 {
		t.Skip("the Sigstore conformance vectors are absent from", data)
	}
	if len(bundles) != 70 {
		t.Errorf("found %d vectors, want 70", len(bundles))
	}
	for _, bundle := range bundles {
		dir := filepath.Dir(bundle)
		name := filepath.Base(dir)
		path := func(file, otherwise string) string {
			if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
				return otherwise
			}
			return filepath.Join(dir, file)
		}
		text := func(file, otherwise string) string {
			content, _ := os.ReadFile(filepath.Join(dir, file))
			return cmp.Or(strings.TrimSpace(string(content)), otherwise)
		}
		args := []string{"verify", path("artifact", data+"/bundle-verify/a.txt"), "--bundle", bundle,
			"--trusted-root", path("trusted_root.json", data+"/trusted_root.public-good.json")}
		if key := path("key.pub", ""); key != "" {
			args = append(args, "--key", key)
		} else {
			args = append(args, "--certificate-identity", text("identity", beacon), "--certificate-oidc-issuer", text("issuer", actionsIssuer))
		}
		t.Run(name, func(t *testing.T) {
			switch {
			case unusable[name] != "":
				wantVerdict(t, 2, "floorcheck: the "+unusable[name]+" is not", args...)
			case name == "bundle-unknown-version_fail":
				wantVerdict(t, 2, "cannot be judged", args...)
			case strings.HasSuffix(name, "_fail"):
				wantVerdict(t, 1, "the Sigstore bundle does not verify", args...)
			default:
				wantVerdict(t, 0, "signed by", args...)
			}
		})
	}
}

func developerIDSample(t *testing.T, name string) string {
	path := "../../.cache/samples/" + name
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the real sample %s is absent: run .ci/samples", name)
	}
	return path
}

func TestVerifyRealDeveloperID(t *testing.T) {
	for name, team := range map[string]string{"term-size": "HX7739G8FX", "sentry-cli": "97JCY7859U"} {
		t.Run(name, func(t *testing.T) {
			f, path := newSignedFolder(t), developerIDSample(t, name)
			out := wantVerdict(t, 0, "signed by Developer ID Application", "verify", path, "--team-id", team)
			if !strings.Contains(out, "apple.notarization") || !strings.Contains(out, "apple.revocation") {
				t.Errorf("the report does not say what it leaves out:\n%s", out)
			}
			wantVerdict(t, 1, "not ABCDE12345", "verify", path, "--team-id", "ABCDE12345")
			wantVerdict(t, 1, "signing identifier", "verify", path, "--team-id", team, "--identifier", "floorgate")
			wantVerdict(t, 2, "no Sigstore bundle", f.trusting("verify", path, "--team-id", team)...)
			changed := f.read(path)
			changed[len(changed)/7] ^= 1
			wantVerdict(t, 1, "changed after signing", "verify", f.put(name, changed), "--team-id", team)
		})
	}
}

func TestVerifyPinsAnIdentifier(t *testing.T) {
	wantVerdict(t, 0, "PASS", "verify", developerIDSample(t, "term-size"), "--team-id", "HX7739G8FX", "--identifier", "term-size")
}

func TestVerifyRefusesASelfMadeChain(t *testing.T) {
	wantVerdict(t, 1, "no valid chain to Apple's root", "verify", "../../verify/codesign/testdata/self-made", "--team-id", "ABCDE12345")
}
