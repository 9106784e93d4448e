package confirm

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

const (
	// Lifetime is how long a confirmation can be used.
	Lifetime = 15 * time.Minute
	// MaxCallBytes is the longest call that an operator is asked to read.
	MaxCallBytes = 64 << 10

	requestLifetime = 24 * time.Hour
	maxFileBytes    = 2 << 20
	maxPruned       = 1000 // the most files that one call of the hook checks for expiry
	idLength        = 12
	version         = 1
)

// A Request is a refused call, with the questions that a confirmation of it answers.
type Request struct {
	Tool      string   `json:"tool"`
	Call      string   `json:"call"` // a command, or the paths of a file tool
	Dir       string   `json:"dir"`
	Questions []string `json:"questions"`
}

func (r Request) digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", r.Tool, r.Call, r.Dir, r.Questions))
	return hex.EncodeToString(sum[:])
}

// ID returns the name under which the operator finds the request. A confirmation is checked against the
// whole digest, so it does not cover another request with the same id.
func (r Request) ID() string { return r.digest()[:idLength] }

// A Store is the folder of requests and confirmations. It holds commands, so it is private to the user.
type Store struct{ Dir string }

// StoreIn returns the store in a state folder. Without a state folder, the store holds nothing.
func StoreIn(stateDir string) Store {
	if stateDir == "" {
		return Store{}
	}
	return Store{Dir: filepath.Join(stateDir, "confirmations")}
}

// A record is a stored request, or a confirmation with the time at which it was given.
type record struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Request Request   `json:"request"`
}

func (s Store) path(id, kind string) string { return filepath.Join(s.Dir, id+"."+kind) }

func (s Store) write(r Request, kind string, now time.Time) error {
	data, err := json.Marshal(record{version, now.UTC(), r})
	switch {
	case s.Dir == "":
		return errors.New("there is no state folder")
	case err != nil:
		return err
	case len(r.Call) > MaxCallBytes || len(data) > maxFileBytes:
		return fmt.Errorf("the call is longer than %d KiB", MaxCallBytes>>10)
	}
	return smallfile.Replace(s.path(r.ID(), kind), data)
}

// read returns a record that is younger than its lifetime and not dated ahead.
func (s Store) read(id, kind string, lifetime time.Duration, now time.Time) (record, error) {
	if s.Dir == "" {
		return record{}, fs.ErrNotExist
	}
	data, err := smallfile.Read(s.path(id, kind), maxFileBytes)
	if err != nil {
		return record{}, err
	}
	var r record
	if json.Unmarshal(data, &r) != nil || r.Version != version || r.Request.ID() != id {
		return record{}, fmt.Errorf("%s is damaged", s.path(id, kind))
	}
	if age := now.Sub(r.Time); age < 0 || age >= lifetime {
		return record{}, fs.ErrNotExist
	}
	return r, nil
}

// Offer keeps a request for the operator to find.
func (s Store) Offer(r Request, now time.Time) error {
	if err := s.write(r, "request", now); err != nil {
		return err
	}
	s.prune(now)
	return nil
}

// Find returns the request that waits under an id.
func (s Store) Find(id string, now time.Time) (Request, error) {
	if len(id) != idLength || strings.Trim(id, "0123456789abcdef") != "" {
		return Request{}, fmt.Errorf("%.40q is not an id: an id is the %d hex digits in the gate's refusal", id, idLength)
	}
	r, err := s.read(id, "request", requestLifetime, now)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("no request %s is waiting in %s: let the agent try the call again", id, s.Dir)
	}
	return r.Request, err
}

// waiting returns the requests that can still be confirmed, oldest first.
func (s Store) waiting(now time.Time) ([]record, error) {
	files, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []record
	for _, f := range files {
		if id, ok := strings.CutSuffix(f.Name(), ".request"); ok {
			if r, err := s.read(id, "request", requestLifetime, now); err == nil {
				records = append(records, r)
			}
		}
	}
	slices.SortStableFunc(records, func(a, b record) int { return a.Time.Compare(b.Time) })
	return records, err
}

// Grant confirms a request, in place of any earlier confirmation of it.
func (s Store) Grant(r Request, now time.Time) error {
	if err := s.write(r, "granted", now); err != nil {
		return err
	}
	_ = os.Remove(s.path(r.ID(), "request")) // if this fails, prune removes it later
	return nil
}

// spentMarker returns the file whose existence means that the request's confirmation was used. ok is false if
// the request has no confirmation.
func (s Store) spentMarker(r Request, now time.Time) (marker string, ok bool) {
	g, err := s.read(r.ID(), "granted", Lifetime, now)
	return s.path(r.ID(), fmt.Sprint(g.Time.UnixNano(), ".spent")), err == nil && g.Request.digest() == r.digest()
}

// Granted reports whether a request has a confirmation that has not been used.
func (s Store) Granted(r Request, now time.Time) bool {
	marker, ok := s.spentMarker(r, now)
	_, err := os.Lstat(marker)
	return ok && errors.Is(err, fs.ErrNotExist)
}

// prune removes expired files. A later call of the hook finds any that it misses.
func (s Store) prune(now time.Time) {
	dir, err := os.Open(s.Dir)
	if err != nil {
		return
	}
	defer dir.Close() //nolint:errcheck // only read
	files, _ := dir.Readdir(maxPruned)
	for _, f := range files {
		if now.Sub(f.ModTime()) > requestLifetime {
			_ = os.Remove(filepath.Join(s.Dir, f.Name()))
		}
	}
}
