package manifest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
)

// Consent is what the user said about a manifest.
type Consent struct {
	Asked, Confirmed string   // their own words
	Accepted         []string // the paths of the hard stops that they agreed to
	AcceptedDigest   string   // or the digest of the whole list
}

// Record returns what goes into the ledger, if the user has accepted every hard stop and the hook can check it all again.
func (m Manifest) Record(c Consent, now time.Time) (ledger.Record, error) {
	r := ledger.Record{Time: now, Asked: c.Asked, Confirmed: c.Confirmed, Command: m.command, Folder: m.dir, Manifest: m.Text(), Targets: m.gitTargets}
	switch {
	case m.Incomplete || len(m.Stops) >= enumerate.MaxStops:
		return r, errors.New("there are more hard stops than an entry can list: delete in smaller steps, or ask the user to do it")
	case c.AcceptedDigest != "" && c.AcceptedDigest != m.digest():
		return r, errors.New("the hard stops are no longer those that --accept-all names: show the user the new list")
	}
	for _, stop := range m.Stops {
		if c.AcceptedDigest == "" && !m.namesStop(c.Accepted, stop) {
			return r, fmt.Errorf("the hard stop at %s has not been accepted", m.relative(stop.Path))
		}
		r.Accepted = append(r.Accepted, ledger.Accepted{Path: stop.Path, To: stop.To})
	}
	var err error
	r.Measures, err = m.measures(now)
	return r, err
}

// measures takes the second look that the hook will take.
func (m Manifest) measures(now time.Time) (ledger.Measures, error) {
	disk, measures := enumerate.Disk{}, ledger.Measures{}
	marks := []string{"!!"}
	if !slices.ContainsFunc(m.plan.Git, func(l tripwire.GitLoss) bool { return l.Revision == "" }) {
		marks = append(marks, "??") // a reset leaves untracked files alone
	}
	for _, top := range m.plan.WorkTrees(disk) {
		others, _ := repository(top).others(marks...) // without them, all of the work tree is watched
		for _, p := range others {
			measures.Unwatched = append(measures.Unwatched, strings.TrimSuffix(p, "/"))
		}
	}
	look, err := tripwire.SecondLook(disk, m.dir, m.plan, ledger.Entry{Targets: m.gitTargets, Measures: &measures}, now)
	measures.Tally, measures.WorkDigest = look.Tally, look.WorkDigest
	return measures, err
}

func (m Manifest) namesStop(paths []string, stop enumerate.Stop) bool {
	spellings := append(m.spellings(stop.Path), m.relative(stop.Path))
	return slices.ContainsFunc(paths, func(p string) bool {
		return slices.Contains(spellings, p) || slices.Contains(spellings, filepath.Clean(p))
	})
}

// digest identifies this exact list of hard stops, so --accept-all does not cover one that appears later.
func (m Manifest) digest() string {
	h := sha256.New()
	for _, stop := range m.Stops {
		fmt.Fprintf(h, "%q %q\n", stop.Path, stop.To)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:6])
}

// Rerun tells the agent how to run the command with the token of the entry that was written for it.
func (m Manifest) Rerun(id string) string {
	text := fmt.Sprintf("Manifest: %s\nRerun within %.0f minutes, in the same folder, exactly:\n", m.summary(), tripwire.Lifetime.Minutes())
	lines := strings.Split(tripwire.WithToken(m.command, id), "\n")
	for i, line := range lines {
		lines[i] = quote.Printable(line)
	}
	return text + strings.Join(lines, "\n") + "\n"
}
