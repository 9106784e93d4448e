package word

import (
	"math/rand/v2"
	"path"
	"testing"
)

// Without slashes and backslashes, a glob means what it does to path.Match.
func TestMatchAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	join := func(pieces ...string) (text string) {
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 20_000 {
		pattern, text := join("a", "b", "é", "*", "?", "[ab]", "[^a]", "[a-c]"), join("a", "b", "c", "é")
		if want, err := path.Match(pattern, text); err != nil || Match(Pattern(pattern), text) != want {
			t.Fatalf("%q against %q: want %v, %v", pattern, text, want, err)
		}
	}
}

func TestMatchName(t *testing.T) {
	for _, c := range []struct {
		glob, name string
		want       bool
	}{
		{Pattern("*"), ".git", false}, {StarDot, ".git", true}, {Pattern(".*"), ".git", true}, {Pattern("DOC*"), "Documents", true},
		{Pattern("[[:upper:]]*"), "Music", true}, {"*", "a", false}, {Pattern("[!m]usic"), "music", false},
	} {
		if got := MatchName(c.glob, c.name); got != c.want {
			t.Errorf("MatchName(%q, %q) = %v", c.glob, c.name, got)
		}
	}
}

func TestShow(t *testing.T) {
	for w, want := range map[string]string{
		"/a/" + Unknown + Unknown + "/" + Star: "/a/…/*",
		"src" + Below:                          "src/**",
		"/a/" + Physical + "/b":                "/a/b",
		"a\x1b[2J\n\u202e":                     `a\x1b[2J\n\u202e`,
	} {
		if got := Show(w); got != want {
			t.Errorf("Show(%q) = %q, want %q", w, got, want)
		}
	}
}
