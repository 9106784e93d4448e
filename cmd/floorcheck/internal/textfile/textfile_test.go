package textfile

import "testing"

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"ls": "ls", "\uFEFFls": "ls", "\xff\xfel\x00s\x00": "ls", "\xfe\xff\x00l\x00s": "ls",
		"\x00\x00ls": "\x00\x00ls", "\uFEFF\x00\x00ls": "\x00\x00ls", "caf\xe9": "caf\xe9",
	} {
		if got, err := Decode([]byte(saved)); string(got) != want || err != nil {
			t.Errorf("%q reads as %q (%v), want %q", saved, got, err, want)
		}
	}
}
