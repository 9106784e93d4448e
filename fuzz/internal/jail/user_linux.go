package jail

import (
	"os"
	"syscall"
)

const nobody = 65534

// unprivileged leaves root behind, which is exempt from the limit on processes.
// A group of its own keeps Ctrl-C from ending a jail before its owner knows.
func unprivileged() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if os.Getuid() == 0 || os.Geteuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return attributes
}
