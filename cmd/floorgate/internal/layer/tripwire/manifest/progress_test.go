package manifest

import (
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
)

func TestProgressIsShownEveryFewSeconds(t *testing.T) {
	var out strings.Builder
	now := time.Now()
	update, _ := Progress{Out: &out, Now: func() time.Time { return now }}.start()
	for n := 1; n <= 4; n++ {
		now = now.Add(time.Second)
		update(enumerate.Tally{Files: n})
	}
	if want := "floorgate: 2 entries so far\nfloorgate: 4 entries so far\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
