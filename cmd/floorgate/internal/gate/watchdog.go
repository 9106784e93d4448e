package gate

import (
	"errors"
	"fmt"
	"time"
)

// Deadline is how long a decision may take. Work is bounded by counts far below it, so only a stalled
// disk or an input that never ends can reach it. An agent lets a call through when its own timeout ends.
const Deadline = 5 * time.Second

// Guard returns the result of decide, or a refusal if it panics or if expired fires first.
func Guard(expired <-chan time.Time, decide func() Decision) Decision {
	done := make(chan Decision, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				done <- Failure(fmt.Errorf("the gate failed with an internal error (%q)", fmt.Sprint(p)))
			}
		}()
		growStack(0)
		done <- decide()
	}()
	select {
	case d := <-done:
		return d
	case <-expired:
		return Failure(errors.New("the gate's watchdog ran out before a decision was reached"))
	}
}

// growStack makes the stack as large as a decision needs, in one step and while it is empty. Doubling it
// five times under a deep call would cost more than the decision.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0 // the frame is reserved on entry, and its pages stay untouched
	}
	var frame [40 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
