// Package lifeline runs a program so that it cannot outlive its supervisor.
//
// The supervisor holds the only write end of a pipe, so the read end reaches its end of file however the
// supervisor dies. The program gets the read end as descriptor 3. Few programs ever look at it, so a
// watcher process reads it too, from a session of its own, and then ends the program and its descendants.
//
// Call [Open], then [Line.Run], then [Line.Close]. The helper command that Open is given must call
// [Watch] for the argument [WatchRole] and [Become] for [StartRole].
package lifeline

import (
	"errors"
	"time"
)

// The first argument that the helper command gets.
const (
	WatchRole = "watch"
	StartRole = "start"
)

// A Program is the command that [Line.Run] starts. It shares the supervisor's standard streams and terminal.
type Program struct {
	Path string
	Args []string // with the program's name first
	Env  []string
	Dir  string
	// TimeLimit, unless it is zero, is how long the program may run.
	TimeLimit time.Duration
}

// ErrTimeLimit says that a program was ended because its time was up.
var ErrTimeLimit = errors.New("the time limit was reached")
