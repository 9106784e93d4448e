package testscript

import (
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/floorcheck/floorcheck/verify"
)

// A tester stands in for testing.T, so that one script can run outside go test.
type tester struct {
	status     verify.Status // empty unless the script failed or skipped
	skipReason string
	log        strings.Builder
}

// Run gives f a goroutine, which FailNow and Skip end as they do under go test.
func (t *tester) Run(_ string, f func(testscript.T)) {
	var done sync.WaitGroup
	done.Go(func() { f(t) })
	done.Wait()
}

func (t *tester) Skip(args ...any) {
	t.status, t.skipReason = verify.NotChecked, fmt.Sprint(args...)
	runtime.Goexit()
}

func (t *tester) FailNow() {
	t.status = verify.Fail
	runtime.Goexit()
}

func (t *tester) Fatal(args ...any) {
	t.Log(args...)
	t.FailNow()
}

func (t *tester) Log(args ...any) { fmt.Fprintln(&t.log, args...) }
func (t *tester) Parallel()       {}
func (t *tester) Verbose() bool   { return false }
