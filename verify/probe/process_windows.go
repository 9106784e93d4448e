package probe

import (
	"os"
	"syscall"
)

const shellProgram = "sh"

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup ends p, which may be gone already. Windows cannot kill a group, so
// children survive, though they cannot hold up a run.
func killGroup(p *os.Process) { _ = p.Kill() }

func platformEnviron(home string) []string {
	return []string{"USERPROFILE=" + home, "PATHEXT=" + os.Getenv("PATHEXT")}
}
