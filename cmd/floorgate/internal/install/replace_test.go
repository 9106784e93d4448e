//go:build unix

package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// Another program saves the file once, by a rename or in place, at some moment of an install.
func TestAConcurrentEditIsNeverLost(t *testing.T) {
	const edit = `{"model": "edited"}`
	var races sync.WaitGroup
	for i := range 200 {
		s := newScratch(t, agents.Claude)
		s.write(s.file(), "{}")
		s.write(s.file()+".new", edit)
		races.Go(func() {
			var writer sync.WaitGroup
			writer.Go(func() {
				if time.Sleep(time.Duration(i) * 40 * time.Microsecond); i%2 == 0 {
					_ = os.Rename(s.file()+".new", s.file())
				} else {
					_ = os.WriteFile(s.file(), []byte(edit), 0o600)
				}
			})
			_, err := Apply(func() (Change, error) { return Wire(s.harness, s.Target, s.hook) })
			if writer.Wait(); err != nil || !strings.Contains(s.read(s.file()), "edited") {
				t.Errorf("race %d: %v, and the file holds %s", i, err, s.read(s.file()))
			}
		})
		if i%4 == 3 {
			races.Wait()
		}
	}
}

func TestWhatAKilledInstallLeftIsRemoved(t *testing.T) {
	s := newScratch(t, agents.Claude)
	dir := filepath.Dir(s.wire().File)
	s.write(dir+"/.floorgate-1234567", "half")
	s.write(dir+"/.floorgate-notes", "the user's")
	s.wire()
	if left, _ := filepath.Glob(dir + "/.floorgate-*"); fmt.Sprint(left) != "["+dir+"/.floorgate-notes]" {
		t.Errorf("the folder holds %v", left)
	}
}
