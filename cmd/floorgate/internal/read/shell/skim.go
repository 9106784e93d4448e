package shell

import (
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A precision says how many possibilities a reading keeps apart. Past them, the rest is unknown.
type precision struct{ values, combinations, loopRounds int }

// skim reads a command again, with few possibilities, after their number has used up the budget. That is enough to
// clear a recursive delete, since one whose target is unknown is a question. It is not enough for the other shapes, so
// the refusal stays if the text looks like one of those. All that the first reading found stays too.
func (a *analyzer) skim(command string) {
	last := len(a.result.LostTrack) - 1
	if !a.unfinished || a.repeats < a.Limits.Combinations || a.Scanner.Bash(command) != edges.RecursiveDelete || a.Scanner.Intrinsic(command) != "" {
		return
	}
	setting := a.Setting
	setting.Spent = a.Budgets.StepsForData + 1 // the first reading has read data as commands, as far as any does
	coarse := newAnalyzer(setting)
	coarse.limit, coarse.distrustsJobs = coarse.limit+setting.Spent, true
	few := a.Limits.Skimmed
	coarse.precision, coarse.skimming = precision{few, few, few}, true
	if coarse.read(command); coarse.unfinished {
		return
	}
	coarse.readFailingMktemp(command)
	a.result.LostTrack[last].Cause = effect.Skimmed
	coarse.result.Work += a.result.Work - setting.Spent
	a.result.Add(&coarse.result)
	a.data, a.payloads = slices.Concat(a.data, coarse.data), slices.Concat(a.payloads, coarse.payloads)
}

// A summary stands for all the later calls of a function that is called often.
type summary struct {
	calls   int
	changes []key
}

// skimCall reads the first few calls of a function as they are. It reads one more with nothing known, which covers all
// the others. Those only make unknown what it changed.
func (r reader) skimCall(f *function, args []string, s state) outcome {
	if f.summary.calls++; f.summary.calls <= r.Limits.LoopRounds {
		return r.invoke(f, args, s)
	}
	if f.summary.calls == r.Limits.LoopRounds+1 {
		start := r.forget(state{top: s.top}).with(directory, word.Unknown).with(key{variable, "PWD"}, word.Unknown).with(stdin, word.Unknown)
		end := r.after(r.conditionally().invoke(f, []string{spread}, start))
		keys, _ := r.changed(start, end)
		f.summary.changes = slices.DeleteFunc(keys, func(k key) bool { return k != directory && k.kind != variable || k == positional })
	}
	r.emit(word.Unknown)
	for _, k := range f.summary.changes {
		s = r.set(s, k, r.union(r.get(s, k), unknownValue)...)
	}
	return either(s)
}
