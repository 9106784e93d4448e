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
		done <- decide()
	}()
	select {
	case d := <-done:
		return d
	case <-expired:
		return Failure(errors.New("the gate's watchdog ran out before a decision was reached"))
	}
}
