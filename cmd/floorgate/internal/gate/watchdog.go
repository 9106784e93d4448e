package gate

import (
	"errors"
	"fmt"
	"time"
)

// Deadline is how long a decision may take. An agent lets a call through when its own timeout ends, so the gate must
// refuse before then. The work budgets end far sooner, so only a stalled disk or an input that never ends can reach it.
const Deadline = 5 * time.Second

// Guard returns the result of decide, or a refusal if it panics. If the deadline passes first, Guard never returns:
// another goroutine calls expired with a refusal, and expired must end the process. decide runs on the caller's
// goroutine, which saves every call a second stack and a change of threads.
func Guard(deadline time.Duration, expired func(Decision), decide func() Decision) (d Decision) {
	watchdog := time.AfterFunc(deadline, func() {
		expired(Failure(errors.New("the gate took too long to decide, so its watchdog stopped it")))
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
