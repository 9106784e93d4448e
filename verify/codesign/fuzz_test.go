package codesign

import (
	"bytes"
	"encoding/asn1"
	"flag"
	"os"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "sign testdata/self-made again")

// selfMade returns a stored program and the trust under which it verifies.
// Fuzzing runs in several processes, and each has other fixture keys.
func selfMade(t testing.TB) ([]byte, image, intactCode, trust) {
	const name = "testdata/self-made"
	if *update {
		if err := os.WriteFile(name, signed(func(p *program) { p.body = []byte("code") }), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file := must(os.ReadFile(name))
	m := must(readImages(file))[0]
	s := must(checkIntegrity(m))
	trusted := (&holder{chain: must(parseCMS(s.cms)).Certificates}).trust()
	trusted.now = time.Time{}.Add(time.Hour) // only the timestamp can make the chain valid
	must(trusted.verify(file, policy))
	return file, m, s, trusted
}

// FuzzVerify holds that whatever is accepted has exactly the code that was signed.
func FuzzVerify(f *testing.F) {
	file, m, _, trusted := selfMade(f)
	f.Add(file)
	f.Add(universal(file, file))
	f.Fuzz(func(t *testing.T, mutant []byte) {
		got, err := trusted.verify(mutant, policy)
		if (err == nil) == (len(got) == 0) {
			t.Fatalf("got %d slices and error %v", len(got), err)
		}
		for _, s := range got {
			if !bytes.Equal(s.Signed, m.code) || s.Identifier != "gate" {
				t.Errorf("accepted other code, as %q", s.Identifier)
			}
		}
	})
}

// FuzzIntegrity holds that any signature which fits some code stops fitting when that code changes.
func FuzzIntegrity(f *testing.F) {
	_, m, _, _ := selfMade(f)
	f.Add(m.signature[:be(m.signature, 4)], uint(0))
	f.Fuzz(func(t *testing.T, signature []byte, offset uint) {
		mutant := image{code: m.code, infoPlist: m.infoPlist, signature: signature}
		if _, err := checkIntegrity(mutant); err == nil {
			mutant.code = flipped(m.code, int(offset%uint(len(m.code))))
			if _, err := checkIntegrity(mutant); err == nil {
				t.Error("one signature fits two programs")
			}
		}
	})
}

// FuzzCMS holds that no edit of a signature changes its signer or its time.
func FuzzCMS(f *testing.F) {
	_, _, s, trusted := selfMade(f)
	leaf, stamped, _ := trusted.verifyCMS(s.cms, s.directory.raw)
	f.Add(s.cms)
	f.Fuzz(func(t *testing.T, cms []byte) {
		got, at, err := trusted.verifyCMS(cms, s.directory.raw)
		if err == nil && (!bytes.Equal(got.RawTBSCertificate, leaf.RawTBSCertificate) || !at.Equal(stamped)) {
			t.Errorf("accepted as signed by %v at %v", got.Subject, at)
		}
	})
}

// FuzzBER holds that an element ends where encoding/asn1 says, whenever both accept it.
func FuzzBER(f *testing.F) {
	f.Add([]byte{0x30, 3, 2, 1, 7, 0xff})
	f.Add([]byte{0x30, 0x80, 4, 0x81, 1, 7, 0, 0})
	f.Fuzz(func(t *testing.T, b []byte) {
		got, ok := skipElement(b, maxDepth)
		if want, err := asn1.Unmarshal(b, new(asn1.RawValue)); ok && err == nil && !bytes.Equal(got, want) {
			t.Errorf("%d bytes are left, want %d", len(got), len(want))
		}
	})
}
