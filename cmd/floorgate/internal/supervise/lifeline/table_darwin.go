package lifeline

import "golang.org/x/sys/unix"

// adoptOrphans does nothing: on macOS every orphan goes to launchd.
func adoptOrphans() bool { return false }

// processes returns the living processes by id.
func processes() map[int]process {
	const zombie = 5
	table := map[int]process{}
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // without a table, the group alone is ended
	for _, row := range rows {
		if row.Proc.P_stat != zombie {
			table[int(row.Proc.P_pid)] = process{int(row.Eproc.Ppid), group(row.Eproc.Pgid), row.Proc.P_starttime.Nano()}
		}
	}
	return table
}

// environment returns a process's arguments and variables, with a NUL byte between them, if this user may read them.
func environment(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}
