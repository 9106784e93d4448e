package gate

import (
	"errors"
	"fmt"
	"time"
)

// Deadline is how long a decision may take. Work is bounded by counts far below it, so only a stalled
// disk or an input that never ends can reach it. An agent lets a call through when its own timeout ends.
const Deadline = 5 * time.Second

// Guard returns the result of decide, or a refusal if it panics. If the deadline passes first, Guard never
// returns, and another goroutine gives a refusal to expired, which must end the process. Deciding on the
// caller's goroutine spares every call a second stack and a change of threads.
func Guard(deadline time.Duration, expired func(Decision), decide func() Decision) (d Decision) {
	watchdog := time.AfterFunc(deadline, func() {
		expired(Failure(errors.New("the gate's watchdog ran out before a decision was reached")))
	})
	defer func() {
		if p := recover(); p != nil {
			d = Failure(fmt.Errorf("the gate failed with an internal error (%q)", fmt.Sprint(p)))
		}
		if !watchdog.Stop() {
			select {} // a second reply could contradict the first
		}
	}()
	return decide()
}
