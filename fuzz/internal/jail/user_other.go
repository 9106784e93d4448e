//go:build !linux

package jail

import "syscall"

// unprivileged is never reached, since NewKit refuses every other system.
func unprivileged() *syscall.SysProcAttr { return nil }
