package utf16text

import "testing"

func TestDecodeFollowsTheMark(t *testing.T) {
	for data, want := range map[string]string{
		"\xff\xfea\x00\x3d\xd8\x00\xde": "\uFEFFa\U0001F600",
		"\xfe\xff\x00a\xd8\x3d\xde\x00": "\uFEFFa\U0001F600",
		"\xff\xfea\x00b":                "\uFEFFa",
		"\xff\xfe\x3d\xd8":              "\uFEFF\uFFFD",
	} {
		if got := Decode([]byte(data), Order([]byte(data))); got != want {
			t.Errorf("%q: got %+q, want %+q", data, got, want)
		}
	}
	for _, data := range []string{"", "\xff", "a\x00", "\uFEFFa"} {
		if order := Order([]byte(data)); order != nil {
			t.Errorf("%q has no mark of UTF-16, and got %v", data, order)
		}
	}
}
