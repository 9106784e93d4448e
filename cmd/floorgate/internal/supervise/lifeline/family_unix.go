//go:build unix

package lifeline

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// markVariable holds the supervisor's id and random text, in the environment of the program and the watcher.
const markVariable = "FLOORGATE_LIFELINE"

func isMark(entry string) bool { return strings.HasPrefix(entry, markVariable+"=") }

// A process is one row of the system's table.
type process struct {
	parent  int
	group   group
	started int64 // in the system's own unit; it tells two processes with the same id apart
}

// A family is a program with all that descends from it. A process can leave its group and lose its parent, so it also
// counts if it was seen to descend earlier, if the supervisor has adopted it, or if its environment has the mark.
type family struct {
	leader  group
	watcher int
	mark    []byte
	since   int64 // when the watcher started; no member is older

	mu         sync.Mutex
	supervisor int
	members    map[int]process
}

func newFamily(leader group, supervisor, watcher int, mark string) *family {
	table := processes()
	f := &family{leader: leader, watcher: watcher, mark: []byte(mark), since: table[watcher].started}
	if supervisor > 1 && table[watcher].parent == supervisor {
		f.supervisor = supervisor
	}
	return f
}

// look returns the living members. Reading environments is slow, so the mark is looked for only on request.
func (f *family) look(byMark bool) map[int]process {
	f.mu.Lock()
	defer f.mu.Unlock()
	table, children := processes(), map[int][]int{}
	if table[f.watcher].parent != f.supervisor && f.supervisor != syscall.Getpid() {
		f.supervisor = 0 // it has died, and its id may be given out again
	}
	var found []int
	for pid, p := range table {
		if pid == f.watcher || p.started < f.since {
			continue
		}
		children[p.parent] = append(children[p.parent], pid)
		seen, wasSeen := f.members[pid]
		if wasSeen && seen.started == p.started || p.group == f.leader || f.supervisor != 0 && p.parent == f.supervisor ||
			byMark && slices.ContainsFunc(bytes.Split(environment(pid), []byte{0}), f.isOwnMark) {
			found = append(found, pid)
		}
	}
	f.members = map[int]process{}
	for i := 0; i < len(found); i++ {
		if _, done := f.members[found[i]]; !done {
			f.members[found[i]], found = table[found[i]], append(found, children[found[i]]...)
		}
	}
	return f.members
}

func (f *family) isOwnMark(entry []byte) bool { return bytes.Equal(entry, f.mark) }

// track keeps the members in sight for as long as this process lives.
func (f *family) track() {
	for range time.Tick(trackInterval) {
		f.look(false)
	}
}

// limit ends the family after a time, unless that is zero. stop returns [ErrTimeLimit] if it came to that.
func (f *family) limit(after time.Duration) (stop func() error) {
	if after == 0 {
		return func() error { return nil }
	}
	ended := make(chan error, 1)
	timer := time.AfterFunc(after, func() {
		f.end()
		ended <- ErrTimeLimit
	})
	return func() error {
		if timer.Stop() {
			return nil
		}
		return <-ended
	}
}

// end sends SIGTERM, then SIGHUP, then SIGKILL. An interactive shell ignores the first. The last is repeated, in case
// a member was just starting another.
func (f *family) end() {
	if f.survives(syscall.SIGTERM, terminateGrace) && f.survives(syscall.SIGHUP, hangUpGrace) {
		for try := 0; try < 10 && f.survives(syscall.SIGKILL, 2*pollInterval); {
			try++
		}
	}
}

func (f *family) survives(s syscall.Signal, grace time.Duration) bool {
	members := f.look(true)
	// Parents come first, or a script would see its command end and go on to the next.
	byAge := slices.SortedFunc(maps.Keys(members), func(a, b int) int { return cmp.Or(cmp.Compare(members[a].started, members[b].started), a-b) })
	for _, each := range []syscall.Signal{s, syscall.SIGCONT} {
		f.leader.signal(each)
		for _, pid := range byAge {
			if members[pid].group != f.leader {
				_ = syscall.Kill(pid, each) // it may have gone already
			}
		}
	}
	for deadline := time.Now().Add(grace); f.alive(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return true
		}
	}
	return false
}

func (f *family) alive() bool {
	if f.since == 0 { // the system shows no table
		return f.leader.signal(0)
	}
	return len(f.look(false)) > 0 || len(f.look(true)) > 0
}
