// The hook ends long before the number of processors could change, so nothing needs to watch it.
//
//go:debug updatemaxprocs=0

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

import (
	"os"
	"time"
)

// version is set by the linker.
var version = "dev"

func main() {
	os.Exit(run(os.Args[1:], system{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, getwd: os.Getwd, now: time.Now, exit: os.Exit,
	}))
}
