// Package stack gives the main goroutine its whole stack at once.
//
// Go starts with a small stack and doubles it as needed. Each doubling copies every frame and reads the
// binary's tables for it, which costs a fresh process more than judging a command does. This package imports
// nothing, so that it is initialised early, while there is next to nothing to copy.
package stack

// size is more than an ordinary command needs. Pages that are never reached cost nothing.
const size = 96 << 10

func init() { reserve(false) }

// reserve has a large frame, for which the runtime makes room on entry.
//
//go:noinline
func reserve(use bool) byte {
	if !use {
		return 0
	}
	var frame [size]byte
	return last(frame[:])
}

//go:noinline
func last(b []byte) byte { return b[len(b)-1] }
