package codesign

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"encoding/binary"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/smallstep/pkcs7"
)

var policy = Policy{TeamID: team}

func intel(p *program) { p.cpu = cpuIntel }
func adHoc(p *program) { p.signer = nil }

func TestEmbeddedRootIsApples(t *testing.T) {
	block, rest := pem.Decode(appleRootPEM)
	const want = "b0b1730ecbc7ff4505142c49f1295e6eda6bcaed7e2c68c5be91b5a11001f024"
	if got := fmt.Sprintf("%x", sha256.Sum256(block.Bytes)); got != want || len(bytes.TrimSpace(rest)) > 0 {
		t.Errorf("got a root with SHA-256 %s and %d more bytes, want only %s", got, len(rest), want)
	}
}

func TestEverySliceIsReturnedWithItsSignedBytes(t *testing.T) {
	first, second := signed(intel, func(p *program) { p.stamp, p.team, p.plist = nil, "", nil }), signed()
	got, err := root.trust().verify(universal(first, second), Policy{TeamID: team, Identifiers: []string{"other", "gate"}})
	if err != nil {
		t.Fatal(err)
	}
	want := []Slice{
		{Arch: "x86_64", Identifier: "gate", Signer: "Test Signer", Signed: first[:5000]},
		{Arch: "arm64", Identifier: "gate", Signer: "Test Signer", Signed: second[:5008], Timestamp: stampedAt},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Slice{}, "CDHash")); diff != "" {
		t.Errorf("slices (-want +got):\n%s", diff)
	}
}

func TestSelfMadeChainIsNotApples(t *testing.T) {
	_, err := Verify(signed(func(p *program) { p.stamp = nil }), policy)
	wantError(t, err, "no valid chain to Apple's root")
}

func TestOnlyATimestampOutlivesTheCertificate(t *testing.T) {
	later := root.trust()
	later.now = later.now.AddDate(5, 0, 0)
	if _, err := later.verify(signed(), policy); err != nil {
		t.Errorf("with a timestamp: %v", err)
	}
	_, err := later.verify(signed(func(p *program) { p.stamp = nil }), policy)
	wantError(t, err, "expired")
}

func TestACertificateMayAlsoSignKernelExtensions(t *testing.T) {
	signer := root.grant(developerID, asn1.ObjectIdentifier{1, 2, 840, 113635, 100, 6, 1, 18})
	if _, err := root.trust().verify(signedBy(signer), policy); err != nil {
		t.Error(err)
	}
}

func flipped(file []byte, offset int) []byte {
	file = bytes.Clone(file)
	file[offset] ^= 1
	return file
}

func withWord(file []byte, offset, value int) []byte {
	file = bytes.Clone(file)
	binary.BigEndian.PutUint32(file[offset:], uint32(value))
	return file
}

func before(edit func(directory []byte)) []byte { return signed(func(p *program) { p.before = edit }) }
func after(edit func(map[uint32][]byte)) []byte { return signed(func(p *program) { p.after = edit }) }
func signedBy(h *holder) []byte                 { return signed(func(p *program) { p.signer = h }) }
func stampedBy(f func([]byte) []byte) []byte    { return signed(func(p *program) { p.stamp = f }) }

func field(offset, value int) []byte {
	return before(func(d []byte) { copy(d, withWord(d, offset, value)) })
}

func TestRejects(t *testing.T) {
	good, fat := signed(), universal(signed(intel), signed())
	stranger := issue(nil, authority("Apple Root CA"), nil)
	const signature = 5008
	for _, c := range []struct {
		name string
		file []byte
		want string
	}{
		{"empty", nil, "not a Mach-O"},
		{"script", []byte("#!/bin/sh\n" + strings.Repeat("\n", 40)), "not a Mach-O"},
		{"no signature", withWord(good, 184, 0), "not signed"},
		{"changed code", flipped(good, 4500), "page at offset 4096"},
		{"changed ad hoc code", flipped(signed(adHoc), 300), "changed after signing"},
		{"changed second slice", universal(signed(intel), flipped(good, 300)), "arm64: the code was changed"},
		{"changed slice behind an ad hoc one", universal(signed(intel, adHoc), flipped(good, 300)), "changed after signing"},
		{"ad hoc", signed(adHoc), ErrAdHoc.Error()},
		{"ad hoc second slice", universal(signed(intel), signed(adHoc)), "arm64: " + ErrAdHoc.Error()},
		{"flagged ad hoc", field(12, flagAdHoc), ErrAdHoc.Error()},
		{"emptied CMS", after(func(b map[uint32][]byte) { b[slotCMS] = blob(magicCMS, nil) }), ErrAdHoc.Error()},
		{"appended data", append(bytes.Clone(good), 0), "follows the signature"},
		{"data after the slices", append(bytes.Clone(fat), 0), "follows the last slice"},
		{"data between the slices", flipped(fat, 200), "between them"},
		{"hidden slice", withWord(fat, 4, 1), "between them"},
		{"overlapping slices", withWord(withWord(fat, 36, 256), 40, len(good)), "overlap"},
		{"mislabelled slice", withWord(fat, 8, cpuARM), "another architecture"},
		{"slice past the end", withWord(fat, 40, 0xffffffff), "truncated"},
		{"repeated slot", withWord(good, signature+20, slotDirectory), "repeated"},
		{"blob past the end", withWord(good, signature+16, 0xfffffffc), "out of bounds"},
		{"short code limit", field(32, 4096), "does not cover"},
		{"too few pages", field(28, 1), "does not cover"},
		{"too many pages", field(28, 0xffffffff), "out of bounds"},
		{"too many special slots", field(24, 0xffffffff), "out of bounds"},
		{"identifier past the end", field(20, 0xffffffff), "out of bounds"},
		{"changed entitlements", after(func(b map[uint32][]byte) { b[5][9]++ }), "entitlements blob does not match"},
		{"added entitlements", after(func(b map[uint32][]byte) { b[7] = b[5] }), "entitlements blob does not match"},
		{"blob in an empty slot", after(func(b map[uint32][]byte) { b[4] = b[5] }), "slot 0x4 does not match"},
		{"removed requirements", after(func(b map[uint32][]byte) { delete(b, 2) }), "requirements blob was signed and is missing"},
		{"another Info.plist", before(func(d []byte) { d[be(d, 16)-1]++ }), "Info.plist does not match"},
		{"renamed after signing", after(func(b map[uint32][]byte) { b[slotDirectory][88]++ }), "signs other content"},
		{"another team in the directory", signed(func(p *program) { p.team = "ZZZZZ99999" }), "names team"},
		{"another root", signedBy(stranger.grant(developerID)), "no valid chain"},
		{"another root and an unknown extension", signedBy(stranger.grant(developerID, asn1.ObjectIdentifier{1, 2, 3, 4})), "no valid chain"},
		{"only for kernel extensions", signedBy(root.grant(role{usage: developerID.usage, issuerMark: developerID.issuerMark}, kernelExtensionMark)), "not a Developer ID"},
		{"unmarked leaf", signedBy(root.grant(role{usage: developerID.usage, issuerMark: developerID.issuerMark})), "not a Developer ID"},
		{"unmarked issuer", signedBy(root.grant(role{usage: developerID.usage, leafMark: developerID.leafMark})), "not a Developer ID"},
		{"not for code", signedBy(root.grant(role{"", x509.ExtKeyUsageServerAuth, developerID.leafMark, developerID.issuerMark})), "key usage"},
		{"stamp from another root", stampedBy(stranger.grant(timeService).stamp(stampedAt)), "timestamp is invalid: the certificate"},
		{"stamp from the developer", stampedBy(developer.stamp(stampedAt)), "timestamp is invalid: the certificate"},
		{"stamp from an unmarked service", stampedBy(root.grant(role{usage: timeService.usage}).stamp(stampedAt)), "Apple's time service"},
		{"stamp outside the certificates' life", stampedBy(clock.stamp(stampedAt.Add(-20000 * time.Hour))), "not yet valid"},
		{"stamp of another signature", stampedBy(func([]byte) []byte { return clock.stamp(stampedAt)(nil) }), "another signature"},
		{"stamp that is other data", stampedBy(func(s []byte) []byte {
			return must(clock.sign(s, pkcs7.OIDData, pkcs7.OIDDigestAlgorithmSHA256).Finish())
		}), "not a timestamp token"},
		{"deep CMS", after(func(b map[uint32][]byte) { b[slotCMS] = blob(magicCMS, bytes.Repeat([]byte{0x30, 0x80}, 1000)) }), "BER"},
		{"overlapping CMS", after(func(b map[uint32][]byte) {
			b[slotCMS] = blob(magicCMS, append([]byte{0x30, 0x80}, bytes.Repeat([]byte{0x30, 2, 0x30, 0x7c}, 500)...))
		}), "BER"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := root.trust().verify(c.file, policy)
			wantError(t, err, c.want)
			if errors.Is(err, ErrUnsupported) {
				t.Errorf("a fault is reported as unsupported: %v", err)
			}
		})
	}
}

func TestUnsupportedFormsAreNamed(t *testing.T) {
	thin := signed()
	for want, file := range map[string][]byte{
		"64-bit offsets":             append(words(binary.BigEndian, magicFat64, 1, cpuARM, 0, 0, 40, 0, len(thin), 0, 0), thin...),
		"32-bit":                     padded(words(binary.LittleEndian, 0xfeedface, 7), 28),
		"critical extension 1.2.3.4": signedBy(root.grant(developerID, asn1.ObjectIdentifier{1, 2, 3, 4})),
		"more than one":              after(func(b map[uint32][]byte) { b[slotAlternate] = b[slotDirectory] }),
		"hash type 1":                field(36, 20<<24|1<<16|12),
		"pages of 2^0":               field(36, 32<<24|2<<16),
		"scattered":                  field(44, 1),
		"version 0x30000":            field(8, 0x30000),
		"app bundle":                 before(func(d []byte) { d[be(d, 16)-3*32]++ }),
		"not SHA-2":                  signed(func(p *program) { p.digest = pkcs7.OIDDigestAlgorithmSHA1 }),
	} {
		_, err := root.trust().verify(file, policy)
		if wantError(t, err, want); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%s: %v is not ErrUnsupported", want, err)
		}
	}
}

func TestPolicyDecides(t *testing.T) {
	for want, p := range map[string]Policy{
		"not ZZZZZ99999":        {TeamID: "ZZZZZ99999"},
		`identifier is "gate"`:  {TeamID: team, Identifiers: []string{"gat"}},
		`"" is not a Team ID`:   {},
		"ten capital letters":   {TeamID: "abcde12345"},
		"a signing identifier ": {TeamID: team, Identifiers: []string{""}},
	} {
		_, err := root.trust().verify(signed(), p)
		wantError(t, err, want)
	}
}

func TestEverySignedByteAndEveryLengthCounts(t *testing.T) {
	file, trusted := signed(func(p *program) { p.body, p.stamp = []byte("code"), nil }), root.trust()
	cms := bytes.Index(file, words(binary.BigEndian, magicCMS))
	superLength := bytes.Index(file, words(binary.BigEndian, magicSuperBlob)) + 4
	for i := range file {
		if _, err := trusted.verify(file[:i], policy); err == nil {
			t.Errorf("accepted the first %d bytes", i)
		}
		// The length of the whole signature may grow into its padding.
		if i < cms && (i < superLength || i >= superLength+4) {
			if _, err := trusted.verify(flipped(file, i), policy); err == nil {
				t.Errorf("accepted a flipped bit at offset %d", i)
			}
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one that says %q", err, want)
	}
}

func BenchmarkVerify40MB(b *testing.B) {
	file, trusted := signed(func(p *program) { p.body = bytes.Repeat([]byte("0123456789"), 4_000_000) }), root.trust()
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		must(trusted.verify(file, policy))
	}
}
