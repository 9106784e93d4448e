package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// List describes each entry in one line, oldest first. fresh returns nil for an entry that has not expired.
func (d Dir) List(now time.Time, fresh func(written, now time.Time) error) ([]string, error) {
	ids, err := d.ids()
	type row struct {
		written time.Time
		text    string
	}
	var rows []row
	for _, id := range ids {
		e, err := d.Read(id)
		state, what := "expired", e.summary()
		switch {
		case err != nil:
			state, what = "unusable", err.Error()
		case fresh(e.Written, now) == nil:
			state = "fresh"
		case e.Written.After(now):
			state = "ahead"
		}
		rows = append(rows, row{e.Written, fmt.Sprintf("%s  %-8s  %s  %s", e.Written.UTC().Format(time.RFC3339), state, word.Show(id), word.Show(what))})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.written.Compare(b.written) })
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.text
	}
	return lines, err
}

func (e Entry) summary() string {
	text := cmp.Or(e.Command, "(no line has the label Command)")
	if e.Folder != "" {
		text += "  (in " + e.Folder + ")"
	}
	return text
}

// ids returns the ids of the entries, sorted. A ledger that does not exist yet has none.
func (d Dir) ids() ([]string, error) {
	if d == "" {
		return nil, errNoLedger
	}
	files, err := os.ReadDir(string(d))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []string
	for _, f := range files {
		if id, ok := strings.CutSuffix(f.Name(), ".md"); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}
