//go:build unix

package probe

import (
	"os"
	"syscall"
)

const shellProgram = "/bin/sh"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// killGroup ends p and the group that it leads. Either may be gone already.
func killGroup(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	_ = p.Kill() // it may have moved to another group
}

func platformEnviron(string) []string { return nil }
