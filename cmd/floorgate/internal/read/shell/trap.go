package shell

import (
	"slices"
	"strings"
)

type trap struct {
	text   string
	depth  int
	set    state // when it was set
	writes int   // how many variables the process had changed by then
	signal bool  // it may run at any time, and not only at the end
}

type write struct {
	key
	values []string
}

// set changes a variable or the directory, and records the change for the handlers of traps.
func (r reader) set(s state, k key, values ...string) state {
	if len(r.process.traps) > 0 {
		r.process.writes = append(r.process.writes, write{k, values})
	}
	return s.with(k, values...)
}

// setTrap is the trap builtin. The handler is read when the process ends.
func (r reader) setTrap(args []string, s state) outcome {
	operands := args
	if len(args) > 0 && args[0] == "--" { // any other word is the handler, even one that starts with a dash
		operands = args[1:]
	}
	if len(operands) < 2 {
		return either(s)
	}
	text, signals := operands[0], strings.Fields(strings.ToUpper(strings.Join(operands[1:], " ")))
	r.process.traps = append(r.process.traps, trap{
		text: text, depth: r.depth, set: s, writes: len(r.process.writes),
		signal: slices.ContainsFunc(signals, func(signal string) bool { return signal != "0" && signal != "EXIT" }),
	})
	if slices.ContainsFunc(signals, runsBetweenCommands) {
		if strings.Contains(text, "set") { // it may turn errexit off whenever that is about to apply
			s = s.with(unsureExit, on)
		}
		s = r.repeat(s, func(s state) state { return r.after(r.conditionally().payload(text, s)) })
	}
	return succeeded(s)
}

// returning reads the handlers that a function has set, which zsh runs as it returns.
func (r reader) returning(traps []trap, o outcome) outcome {
	for _, t := range traps {
		o = r.merge(o, r.conditionally().payload(t.text, r.after(o)))
	}
	return o
}

func runsBetweenCommands(signal string) bool {
	return signal == "DEBUG" || signal == "ERR" || signal == "ZERR" || signal == "RETURN"
}

// whenTrapped returns the state in which a handler runs. The state at the end of the process includes branches
// that never set the trap. So a variable that has not changed since the trap was set takes its value from that moment.
func (r reader) whenTrapped(t trap, end state) state {
	writes := r.process.writes[t.writes:]
	for _, k := range append(r.keys(t.set, variable), directory) {
		if k == positional {
			continue
		}
		r.spend(len(writes) / bindingsPerStep)
		if t.signal || !slices.ContainsFunc(writes, func(w write) bool { return w.key == k }) {
			end = end.with(k, r.get(t.set, k)...)
		}
	}
	for _, w := range writes {
		if t.signal {
			end = r.add(end, w.key, w.values...)
		}
	}
	return end
}
