package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// changeDirectory is cd, pushd and popd. One that fails leaves the state as it was.
func (r reader) changeDirectory(builtin string, args []string, s state) outcome {
	options, operands := getopt.Spec{}.Split(args)
	if builtin != "popd" && len(operands) == 1 && operands[0] != "-" && !strings.HasPrefix(operands[0], "..") { // the way back needs them as they are
		s = r.widenStack(r.widen(s))
	}
	if builtin == "popd" && len(args) == 0 {
		if o, ok := r.popKnown(s); ok {
			return o
		}
	}
	plain := len(operands) <= 1 && !slices.ContainsFunc(options, func(o getopt.Option) bool { return o.Name != "-P" && o.Name != "-L" })
	widened := r.isWidened(s)
	r.oneMatch = endsInQuotes(r.statement)
	var stays []string // the directories from which it may fail
	var all arrivals
	r.expand(s, func(x *expansion) {
		from := x.pick(directory)
		way := from + strings.Join(operands, "")
		x.spend(len(way)/scannedPerStep + strings.Count(way, "/")/4)
		meant := slices.Contains(x.get(s, intended), from)
		if builtin == "pushd" && !meant && slices.Contains(x.get(s, dirStack), unknownList[0]) {
			x.s = x.s.with(dirStack, unknownList...) // it stands for the other stacks
		}
		onDisk := meant || !widened || strings.HasPrefix(way[len(from):], "..") // from a widened directory it may fail in any case
		meant = meant && (builtin == "cd" || slices.Contains(x.get(s, intendedStack), x.pick(dirStack)))
		to := x.nextDirectory(builtin, from, args)
		if !plain || !onDisk || !x.canEnter(s, from, to) || !x.canPass(s, from, operands) {
			stays = x.union(stays, []string{from})
		}
		all.add(x, to, meant, builtin != "cd")
		if x.s = s; builtin != "cd" || slices.Contains(operands, "-") {
			x.emit(word.Unknown) // these print the directory
		}
	})
	ok := r.arrive(s, all)
	if len(stays) == 0 {
		return outcome{ok, s.unreachable()}
	}
	if dirs := r.get(s, directory); len(stays) < len(dirs) && word.Known(strings.Join(stays, "")) {
		if s = s.with(directory, stays...); slices.Equal(r.get(s, key{variable, "PWD"}), dirs) {
			s = s.with(key{variable, "PWD"}, stays...)
		}
	}
	return outcome{ok, r.goAstray(s, cmp.Or(r.commandText(), on))}
}

// endsInQuotes reports whether the last word of a command is a variable in double quotes, and no list.
func endsInQuotes(st *syntax.Stmt) bool {
	if st == nil {
		return false
	}
	call, ok := st.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || len(call.Args[len(call.Args)-1].Parts) != 1 {
		return false
	}
	quoted, one := call.Args[len(call.Args)-1].Parts[0].(*syntax.DblQuoted)
	return one && !slices.ContainsFunc(quoted.Parts, func(part syntax.WordPart) bool {
		p, isParameter := part.(*syntax.ParamExp)
		return !isParameter || p.Param == nil || p.Index != nil || p.Param.Value == "@" || p.Param.Value == "*"
	})
}

// nextDirectory returns where a builtin leads, and changes the directory stack.
func (x *expansion) nextDirectory(builtin, from string, args []string) string {
	switch rotates := builtin != "cd" && len(args) > 0 && strings.Trim(args[0], "+-0123456789n") == ""; {
	case rotates && args[0] != "-" || builtin == "pushd" && len(args) == 0:
		x.s = x.s.with(dirStack, listOf(spread))
		return x.choose(builtin, from, word.Unknown)
	case builtin == "popd":
		return x.pop()
	}
	options, operands := getopt.Spec{}.Split(args)
	to := x.destination(from, operands, x.physical(options))
	if builtin == "pushd" {
		x.s = x.s.with(dirStack, listOf(append(x.stack(), from)...))
	}
	return to
}

// popKnown is popd where the command has pushed something in every case. Where it leads then depends on the stack alone,
// so it is not read again for each directory.
func (r reader) popKnown(s state) (_ outcome, known bool) {
	stacks, from := r.get(s, dirStack), r.get(s, directory)
	if len(from) == 1 || slices.ContainsFunc(stacks, func(stack string) bool {
		return stack == "" || stack == listMark || !word.Known(stack[max(0, len(stack)-2):])
	}) {
		return outcome{}, false
	}
	failed := s.unreachable()
	var all arrivals
	r.expand(s, func(x *expansion) {
		meant := slices.Contains(x.get(s, intendedStack), x.pick(dirStack))
		to := x.pop()
		if !x.canEnter(s, from[0], to) {
			failed = s
		}
		all.add(x, to, meant, true)
		x.s = s
		x.emit(word.Unknown)
	})
	return outcome{r.arrive(s, all), r.goAstray(failed, "popd")}, true
}

// arrivals collects where a builtin leads in each case. Joining a state for each would cost several times as much.
type arrivals struct{ dirs, meant, stacks, meantStacks []string }

// add records one case. It is meant if no failed step leads to it.
func (all *arrivals) add(x *expansion, to string, meant, stacked bool) {
	if all.dirs = x.union(all.dirs, []string{to}); meant {
		all.meant = x.union(all.meant, []string{to})
	}
	if !stacked {
		return
	}
	if all.stacks = x.union(all.stacks, x.get(x.s, dirStack)); meant {
		all.meantStacks = x.union(all.meantStacks, x.get(x.s, dirStack))
	}
}

// arrive records a change of directory.
func (r reader) arrive(s state, all arrivals) state {
	from := r.get(s, directory)
	if all.stacks != nil {
		s = s.with(dirStack, all.stacks...).with(intendedStack, all.meantStacks...)
	}
	s = r.set(r.set(r.set(s, key{variable, "OLDPWD"}, from...), directory, all.dirs...), key{variable, "PWD"}, all.dirs...)
	if r.zsh {
		s = s.with(previous, from...)
	}
	return s.with(intended, all.meant...)
}

// physical reports whether cd resolves links first. The shells differ on which of two options counts, and on
// what sets the default.
func (x *expansion) physical(options []getopt.Option) bool {
	if getopt.Has(options, "-P") && !getopt.Has(options, "-L") {
		return true
	}
	return (getopt.Has(options, "-P") || x.possibly(x.s, key{setting, "physical"})) && x.choose("-P", "", on) == on
}

func (x *expansion) stack() []string {
	if stack := x.pick(dirStack); stack != "" {
		x.spendReading(stack)
		return elements(stack)
	}
	return nil
}

// pop returns the top of the directory stack. Below what the command pushed, the stack is unknown.
func (x *expansion) pop() string {
	stack := x.stack()
	if len(stack) == 0 {
		return x.choose(dirStack.name, x.pick(directory), word.Unknown)
	}
	if top := stack[len(stack)-1]; top != spread {
		x.s = x.s.with(dirStack, listOf(stack[:len(stack)-1]...))
		return top
	}
	return word.Unknown
}

func (x *expansion) destination(from string, operands []string, physical bool) string {
	var to string
	switch {
	case len(operands) == 0:
		to = x.homeOf("")
	case len(operands) > 1 && x.zsh: // the first is replaced by the second in the current path
		to = exactly(from+operands[0], strings.Replace(from, operands[0], operands[1], 1))
	case operands[0] == "-":
		to = x.homeOf("-")
	default:
		to = x.Machine.InBash(operands[0])
		first, _, _ := strings.Cut(to, "/")
		if strings.Trim(first, ".") != "" {
			from = logical(from, x.choose("CDPATH", x.searchPath()...))
		}
		if first != "" && x.possibly(x.s, key{setting, "cdablevars"}) {
			to = x.choose("cdablevars", to, word.Unknown)
		}
	}
	// Where the path leads nowhere as text, bash tries it as the kernel takes it.
	if !physical && !x.zsh && strings.Contains(strings.TrimLeft(to, "./"), "/..") && word.Exact(from+to) && !x.canEnter(x.s, from, logical(from, to)) {
		physical = x.choose("cd by the kernel", "", on) == on
	}
	if physical {
		return word.Join(from, to) + "/" + word.Physical
	}
	return logical(from, to)
}

// searchPath returns the folders in which cd looks for a relative name.
func (x *expansion) searchPath() []string {
	folders := []string{"."}
	for _, name := range []string{"CDPATH", "cdpath"} {
		if search := x.pick(key{variable, name}); search != absent {
			folders = append(folders, strings.Split(strings.Join(elements(search), ":"), ":")...)
		}
	}
	for i, folder := range folders {
		if strings.HasPrefix(folder, "~") { // an assignment expands one after a colon too
			folders[i] = word.Unknown
		}
	}
	return folders
}

// logical joins a path to a directory as cd does: ".." drops the component before it, link or not.
func logical(dir, to string) string {
	joined := word.Join(dir, to)
	if !word.Known(joined) {
		return word.Unknown
	}
	kept := make([]string, 0, 16)
	if i := strings.LastIndex(joined, "/"+word.Physical); i >= 0 { // up to there, the kernel has resolved it
		kept, joined = append(kept, strings.TrimPrefix(joined[:i], "/"), word.Physical), joined[i+len("/"+word.Physical):]
	}
	for part := range strings.SplitSeq(joined, "/") {
		last := len(kept) - 1
		switch {
		case part == "" || part == "." || part == ".." && last < 0:
		case part == ".." && kept[last] != word.Physical && kept[last] != ".." && !word.IsFound(kept[last]):
			kept = kept[:last]
		default:
			kept = append(kept, part)
		}
	}
	return "/" + strings.Join(kept, "/")
}

// within returns s with the directory changed for a program that does so itself.
func (r reader) within(s state, to string) state {
	var dirs []string
	for _, dir := range r.get(s, directory) {
		r.spend(1 + (len(dir)+len(to))/copiedPerStep)
		dirs = append(dirs, word.Join(dir, r.Machine.InBash(to))+"/"+word.Physical)
	}
	return s.with(directory, dirs...)
}
