package confirm

import (
	"strings"
	"testing"
	"time"
)

func TestThePromptShowsTheWholeCallEscapedAndTakesOnlyAYes(t *testing.T) {
	long := strings.Repeat("x", 5000)
	request := Request{Tool: "shell command", Call: "a\x1b[2K\rb\u202e" + long + "\nIn the folder:", Dir: "/p\nq", Questions: []string{"why\a"}}
	want := "An agent asks for this shell command:\n" + `   1 | a\x1b[2K\rb\u202e` + long + "\n   2 | In the folder:\n" +
		"In the folder:\n  /p\\nq\nThe gate asks because:\n  why\\a\nAllow it once? [y/N] "
	for answer, yes := range map[string]bool{"y\n": true, " YES\r\n": true, "\n": false, "": false, "yesterday\n": false} {
		store := StoreIn(t.TempDir())
		if err := store.Offer(request, time.Now()); err != nil {
			t.Fatal(err)
		}
		var screen strings.Builder
		err := store.Prompt(request.ID(), strings.NewReader(answer), &screen, time.Now)
		if screen.String() != want || (err == nil) != yes || store.Granted(request, time.Now()) != yes {
			t.Errorf("%q: got %v after %q; want it confirmed: %t, after %q", answer, err, &screen, yes, want)
		}
	}
}
