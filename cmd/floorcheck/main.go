// Floorcheck tells an auditor whether a gate, the pre-tool hook of a coding
// agent, is what its published claims page says.
//
// Run "floorcheck help" for the commands.
//
// # Exit codes
//
// Floorcheck exits 0 when all that it checked holds, 1 when a claim fails, and 2
// when it could not check. The report's format never changes the code.
//
// # Limitations
//
// Matching constants show what was shipped, and passing vectors show how the
// gate answers those vectors. Neither proves that a dishonest maintainer hid
// nothing. A hook under test runs with the caller's privileges.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/floorcheck/floorcheck/verify"
)

// cleanupTime is how long an interrupted command has to end its children and
// remove its fixtures. Only one that is stuck in a read uses it up.
const cleanupTime = 10 * time.Second

func main() {
	// With a handler, a closed standard output is an error rather than sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		time.Sleep(cleanupTime)
		os.Exit(verify.ExitUnchecked)
	})
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
