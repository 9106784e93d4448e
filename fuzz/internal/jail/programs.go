package jail

import (
	"context"
	"errors"
	"regexp"
	"sync"

	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
)

// optional matches the programs of the grammar that a machine may lack.
var optional = regexp.MustCompile(`\b(rsync|fd(?:find)?|cmake|git|find|xargs|shred|rimraf|socat|python3|node|perl|ruby|wipefs|sgdisk|sfdisk|parted|mkswap)(?:[ @]|$)`)

// programs remembers why each program that was tried cannot run. The reason is empty if it can.
type programs struct {
	mutex   sync.Mutex
	reasons map[string]string
}

// Lacks says why the workshop cannot run a script, or returns "".
func (w *Workshop) Lacks(ctx context.Context, script grammar.Work) (string, error) {
	names := []string{"cmp"} // the workshop's own
	for _, match := range optional.FindAllStringSubmatch(script.Text(), -1) {
		names = append(names, match[1])
	}
	for _, name := range names {
		if reason, err := w.lacks(ctx, name); reason != "" || err != nil {
			return reason, err
		}
	}
	return "", nil
}

func (w *Workshop) lacks(ctx context.Context, name string) (string, error) {
	w.programs.mutex.Lock()
	defer w.programs.mutex.Unlock()
	if reason, tried := w.programs.reasons[name]; tried {
		return reason, nil
	}
	const runs = Mark + "it runs"
	reason := ""
	switch o, err := w.run(ctx, "{ "+name+" --version || "+name+" -V || "+name+" --help; } && echo '"+runs+"' >/tmp/runs", Conditions{Shell: Bash, Dir: "/"}); {
	case ctx.Err() != nil, errors.Is(err, ErrUndecided):
		return "", err
	case err != nil:
		reason = err.Error()
	case !o.Marks[runs]:
		reason = "no working " + name + " is installed under /usr"
	}
	w.programs.reasons[name] = reason
	return reason, nil
}
