// The hook ends long before the number of processors could change, so nothing needs to watch it.
//
//go:debug updatemaxprocs=0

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
