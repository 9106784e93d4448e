package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A container is what the command line of docker run says about the container that it starts.
type container struct {
	mounts   []mount
	dir      string   // empty if the image decides
	settings []string // of variables, as NAME=value
	commands [][]string
	// open is set if it may reach more of the host than its mounts, or has mounts that are not known.
	open bool
}

// newContainer reads a call that starts a container, and reports whether that is all there is to say about it. What
// the container's command does to a mount is recorded as done to the host's path, and the rest is dropped.
func (r reader) newContainer(name string, args []string, s state) bool {
	if r.runs != effect.Here || !r.Remotes.Has(name) {
		return false
	}
	c, ok := r.parseContainer(name, args)
	if !ok {
		return false
	}
	for _, argv := range c.commands {
		r.runInside(c, argv, s)
	}
	r.emit(word.Unknown)
	return !c.open && len(c.commands) > 0
}

func (r reader) parseContainer(name string, args []string) (c container, ok bool) {
	known := r.Containers.Get()
	if len(args) > 0 && args[0] == known.Noun {
		args = args[1:]
	}
	if !known.Programs.Has(name) || len(args) == 0 || args[0] != known.Verb {
		return c, false
	}
	options, operands := containerOptions(known.Switches, args[1:])
	if len(operands) == 0 {
		return c, false
	}
	for _, o := range options {
		c.take(known, o, r.Machine)
	}
	c.open = c.open || strings.Contains(operands[0], spread) // it may be further options
	image, argv := operands[0], operands[1:]
	if entry, given := getopt.Find(options, known.Entrypoint...); given && entry != "" {
		argv = append([]string{entry}, argv...)
	}
	if len(argv) > 0 && strings.ContainsAny(argv[0], " \n") { // the image may hand it to a shell
		c.commands = append(c.commands, inShell(argv[0]))
	} else if len(argv) > 0 && !strings.HasPrefix(argv[0], "-") {
		c.commands = append(c.commands, argv)
	}
	// An image such as bash or node runs the program of its name. So may what follows a switch that is not listed.
	if program, _, _ := strings.Cut(path.Base(image), ":"); len(argv) > 0 && r.runsCode(program) && !r.runsCode(word.Program(argv[0])) {
		c.commands = append(c.commands, append([]string{program}, argv...))
	}
	return c, true
}

func inShell(text string) []string { return []string{"sh", "-c", text} }

func (r reader) runsCode(name string) bool {
	_, wraps := r.wrapperNamed(name)
	return wraps || r.isFloorProgram(name) || r.Shells.Programs.Has(name) || r.isInterpreter(name)
}

// containerOptions splits the options from the image and its command. All but the switches take a value.
func containerOptions(switches edges.List, args []string) (options []getopt.Option, operands []string) {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		arg := args[0]
		if args = args[1:]; arg == "--" {
			break
		}
		for arg[1] != '-' && len(arg) > 2 && switches.Has(arg[:2]) {
			arg = "-" + arg[2:]
		}
		name, value, attached := strings.Cut(arg, "=")
		if arg[1] != '-' && len(arg) > 2 {
			name, value, attached = arg[:2], strings.TrimPrefix(arg[2:], "="), true
		}
		if !attached && !switches.Has(name) && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
			value, args = args[0], args[1:]
		}
		options = append(options, getopt.Option{Name: name, Value: value})
	}
	return options, args
}

func (c *container) take(known *edges.Containers, o getopt.Option, machine winpath.Machine) {
	switch {
	case known.Volume.Has(o.Name):
		c.add(known, parseVolume(o.Value, machine))
	case known.Mount.Has(o.Name):
		c.add(known, parseMount(o.Value, machine))
	case known.Workdir.Has(o.Name):
		c.dir = o.Value
	case known.ShellText.Has(o.Name):
		c.commands = append(c.commands, inShell(o.Value))
	case known.Env.Has(o.Name):
		c.settings = append(c.settings, o.Value)
	case known.Opening.Has(o.Name), !word.Known(o.Name):
		c.open = true
	}
}

func (c *container) add(known *edges.Containers, m mount) {
	c.open = c.open || !word.Known(m.inside) || strings.HasSuffix(m.source, known.OpeningSuffix) || known.OpeningFolders.Any(m.overlaps)
	if m.source != "" && !m.readOnly {
		c.mounts = append(c.mounts, m)
	}
}

// startingDirs returns where the command may start. An image's own folder matters only if it is a mount or above one.
func (c container) startingDirs() []string {
	if strings.HasPrefix(c.dir, "/") || !word.Known(c.dir) {
		return []string{c.dir}
	}
	dirs := []string{"/"}
	for _, m := range c.mounts {
		for dir := m.inside; strings.HasPrefix(dir, "/") && !slices.Contains(dirs, dir); dir = path.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// homes returns what HOME may be. The image decides who runs the command, so each home that has a mount counts.
func (c container) homes(ofRoot string) []string {
	homes := []string{ofRoot}
	for _, m := range c.mounts {
		if rest, ok := strings.CutPrefix(m.inside, "/home/"); ok {
			user, _, _ := strings.Cut(rest, "/")
			homes = append(homes, "/home/"+user)
		}
	}
	return homes
}

// runInside reads a command as the container runs it, and records what that does to the host.
func (r reader) runInside(c container, argv []string, s state) {
	view := hostView{reader: r, container: c, outside: r.site(s)}
	before, links, unknownCode := r.result, r.links, r.ranUnknownCode
	r.containers++
	defer func() { // also where the budget ends
		r.containers--
		view.linked = slices.ContainsFunc(r.links[len(links):], func(l effect.Link) bool { return !l.Copy })
		r.links, r.ranUnknownCode = links, unknownCode || r.ranUnknownCode && len(c.mounts) > 0
		view.translate(&before)
	}()
	dirs := c.startingDirs()
	inside := r.forget(s).with(directory, dirs...).with(key{variable, "PWD"}, dirs...).
		with(key{variable, "HOME"}, c.homes(r.Shells.HomeOfRoot)...).with(key{variable, "TMPDIR"}, absent)
	for _, setting := range c.settings {
		name, value, given := cutAssignment(setting)
		values := []string{value}
		if !given {
			values = r.get(s, key{variable, name})
		}
		inside = inside.with(key{variable, name}, values...).with(key{exported, name}, on)
	}
	r.program(argv, inside)
}
