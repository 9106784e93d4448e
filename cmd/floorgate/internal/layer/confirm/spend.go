package confirm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// Spend uses up a request's confirmation for one tool call. An agent may run the gate several times for that call, even
// at once, and each of those runs succeeds. So the first run takes the confirmation for its session, and each event of
// that session takes it for one call.
func (s Store) Spend(r Request, by harness.Origin, now time.Time) bool {
	marker, ok := s.spentMarker(r, now)
	return ok && take(marker, by.Session) && take(marker+"-"+fingerprint(by.Event), by.Call)
}

// take reports whether a marker belongs to this owner. Of many who try at once, the one who creates the file has it.
// An empty owner is like no other.
func take(marker, owner string) bool {
	name := fingerprint(owner)
	if err := smallfile.Create(marker, []byte(name)); !errors.Is(err, fs.ErrExist) || owner == "" {
		return err == nil
	}
	for range 100 {
		if stored, err := smallfile.Read(marker, len(name)); err != nil || len(stored) == len(name) {
			return string(stored) == name
		}
		time.Sleep(5 * time.Millisecond) // its creator has yet to write to it
	}
	return false
}

func fingerprint(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }
