package lifeline

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of each descendant whose own parent ends, and reports whether it could.
func adoptOrphans() bool { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }

// processes returns the living processes by id. It returns none if /proc belongs to another namespace of ids.
func processes() map[int]process {
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return nil
	}
	table := map[int]process{}
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			stat, _ := os.ReadFile("/proc/" + e.Name() + "/stat") // it may have gone already
			if p, ok := parseStat(stat); ok {
				table[pid] = p
			}
		}
	}
	return table
}

// parseStat reads the fields after the program's name, which may hold any character. See proc_pid_stat(5).
func parseStat(stat []byte) (p process, alive bool) {
	const state, parent, leader, threads, started = 0, 1, 2, 17, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started {
		return p, false
	}
	number := func(i int) int64 { n, _ := strconv.ParseInt(fields[i], 10, 64); return n }
	return process{int(number(parent)), group(number(leader)), number(started)}, fields[state] != "Z" || number(threads) > 1
}

// environment returns a process's variables, with a NUL byte between them, if this user may read them.
func environment(pid int) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return data
}
