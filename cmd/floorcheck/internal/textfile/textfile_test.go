package textfile

import "testing"

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"ls": "ls", "\uFEFFls": "ls", "\xff\xfel\x00s\x00": "ls", "\xfe\xff\x00l\x00s": "ls",
		"\xff\xfe\x00\x00l\x00\x00\x00": "l", "\x00\x00\xfe\xff\x00\x00\x00l": "l",
		"\x00\x00ls": "\x00\x00ls", "\uFEFF\x00\x00ls": "\x00\x00ls", "caf\xe9": "caf\xe9",
	} {
		if got, err := Decode([]byte(saved)); string(got) != want || err != nil {
			t.Errorf("%q reads as %q (%v), want %q", saved, got, err, want)
		}
	}
	for _, damaged := range []string{"\xff\xfel\x00s", "\xff\xfel\x00\x00\xd8"} {
		if got, err := Decode([]byte(damaged)); err == nil {
			t.Errorf("%q reads as %q", damaged, got)
		}
	}
}
