// Floorgate is a pre-tool hook for coding agents. It refuses catastrophic shell commands.
//
// Run "floorgate help" for its commands.
//
// # Exit codes
//
// The hook exits 0 to pass or to ask, and 2 to refuse. It also exits 2 when it is called wrongly, since
// agents let a call through on most other codes. The other commands exit 0 on success, 1 on a failure
// and 2 on wrong usage.
package main

// The linker lays packages out as the files, in order of their names, import them. Each of these has a small
// init, which from the first file lands on pages that are loaded anyway.
import (
	_ "os/signal"

	_ "golang.org/x/term"

	_ "github.com/floorcheck/floorcheck/cmd/floorgate/internal/stack"
)
