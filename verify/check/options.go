package check

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// BuiltIn is what reports call the page, vectors and contracts that this module carries.
const BuiltIn = "built in"

// Options say what a hook is held to, and how it is run. The zero value will do.
type Options struct {
	// Page is the claims page. Nil means the built-in one.
	Page *published.Page
	// PageFile is what Page was parsed from, so that reports can name it.
	PageFile File
	// Harness is the agent to play. Empty means [probe.Claude].
	Harness probe.Harness
	// Jobs is how many hooks run at once. Zero means [probe.DefaultJobs].
	Jobs int
	// Timeout bounds one call. Zero means [probe.DefaultTimeout].
	Timeout time.Duration
	// Env holds NAME=VALUE entries for the hook, whose environment is otherwise nearly empty.
	Env []string
	// Scratch is the folder in which fixtures are made. See [probe.NewScratch].
	Scratch string
	// Sample, unless it is zero, is the most vectors of each claim that are run. The result is then marked as a sample.
	Sample int
	// Progress, if set, is told how far a task has come. Calls never overlap.
	Progress func(task string, done, total int)
	// Program is how a finding's Reproduce line starts floorcheck. Empty means "floorcheck".
	Program string
}

const maxJobs = 256

var environmentEntry = regexp.MustCompile(`^[A-Za-z_]\w*=`)

// prepare fills in the defaults, and refuses what makes no sense.
func (o *Options) prepare() (err error) {
	switch {
	case o.Jobs < 0 || o.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case o.Sample < 0:
		return errors.New("--sample must be positive, such as 4")
	case o.Timeout < 0:
		return errors.New("--timeout must be positive, such as 10s")
	case slices.ContainsFunc(o.Env, func(e string) bool { return !environmentEntry.MatchString(e) }):
		return errors.New("--env takes NAME=VALUE")
	case slices.ContainsFunc(o.Env, func(e string) bool { return strings.HasPrefix(e, "HOME=") }):
		return errors.New("--env cannot set HOME: each fixture has a home of its own")
	case o.Page == nil && o.PageFile.Name != "":
		return errors.New("a PageFile needs its parsed Page")
	}
	o.Jobs, o.Timeout = cmp.Or(o.Jobs, probe.DefaultJobs()), cmp.Or(o.Timeout, probe.DefaultTimeout)
	if o.Harness, err = probe.ParseHarness(string(cmp.Or(o.Harness, probe.Claude))); err != nil || o.Page != nil {
		return err
	}
	o.PageFile = File{BuiltIn, published.Bytes()}
	o.Page, err = published.Parse(o.PageFile.Bytes)
	return err
}

// ownPage reports whether the caller brought a page in place of the built-in one.
func (o Options) ownPage() bool { return o.PageFile.Name != BuiltIn }

func (o Options) pageInputs() []verify.Input {
	if o.PageFile.Name == "" {
		return nil
	}
	return []verify.Input{o.PageFile.input("page")}
}

// counter returns a function that counts one step of a task. Any goroutine may call it.
func (o Options) counter(task string, total int) func() {
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if done++; o.Progress != nil {
			o.Progress(task, done, total)
		}
	}
}
