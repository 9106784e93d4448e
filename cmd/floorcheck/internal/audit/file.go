package audit

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// checkFile reports whether the program can be started, and who can replace it.
func (s *survey) checkFile(h *hook, p *program) {
	at, err := s.locate(p.path)
	name := s.show(p.path)
	whole := s.unquoted(h, p)
	switch {
	case p.form == relative:
		h.note(fault, "program.relative", "The program's path is relative, so it is not found once the agent works in another folder.", "Give an absolute path.")
	case whole != "":
		p.named = p.named || namesGate(whole)
		h.note(fault, "program.unquoted", fmt.Sprintf("The path %s has a space and no quotes, so the shell splits it and the program never starts.", s.show(whole)),
			"Put the path in quotes.")
	case p.form == searched:
		s.checkSearched(h, p)
	case absent(err):
		h.note(fault, "program.missing", fmt.Sprintf("The program %s does not exist, so no command is checked.%s", name, wrapperRemark(p)),
			"Install it there again, or correct the path. In a collected copy, check that the program was collected.")
	case err != nil || at.info.Mode().IsRegular() && p.contents == nil:
		h.note(doubt, "program.unreadable", fmt.Sprintf("The program %s cannot be read: %v.", name, p.err), "Audit as a user who can read it.")
	case !at.info.Mode().IsRegular() || p.interpreter == "" && !s.executable(at.info):
		h.note(fault, "program.executable", fmt.Sprintf("The program %s is not an executable file, so no command is checked.", name), "Run chmod +x on it, or correct the path.")
	case p.interpreter == "" && crlfShebang.Match(p.contents[:min(len(p.contents), 512)]):
		h.note(fault, "program.interpreter", fmt.Sprintf("The first line of %s ends in a carriage return, so its interpreter is not found.", name), "Save it with Unix line ends.")
	case path.IsAbs(p.interpreter) && !isShell(p.interpreter) && !s.isFile(p.interpreter):
		h.note(fault, "program.interpreter", fmt.Sprintf("The interpreter %s does not exist, so no command is checked.", s.show(p.interpreter)), "Install it, or correct the path.")
	case p.gate != nil && (p.interpreter != "" || !s.runsOn(p.gate)):
		h.note(fault, "program.platform", fmt.Sprintf("The program %s (%s) cannot be started this way on this system.", name, strings.Join(p.gate.Slices, ", ")),
			"Install the build for this system, and start it directly.")
	}
	if err == nil && p.path != "" {
		s.checkExposure(h, at)
	}
}

var crlfShebang = regexp.MustCompile(`^#![^\n]*\r\n`)

func wrapperRemark(p *program) string {
	if p.wrapped {
		return " A wrapper script stands before it, and can hide that."
	}
	return ""
}

// unquoted returns the file that the command's first words name when they are taken together.
func (s *survey) unquoted(h *hook, p *program) string {
	if s.isFile(p.path) || h.args != nil {
		return ""
	}
	for n := 2; n <= min(len(p.argv), 16); n++ {
		if whole, _ := s.resolve(h, strings.Join(p.argv[:n], " ")); s.isFile(whole) {
			return whole
		}
	}
	return ""
}

func (s *survey) checkSearched(h *hook, p *program) {
	const fix = "Give an absolute path."
	switch {
	case p.path != "":
		h.note(warning, "program.searched", fmt.Sprintf("The program is looked up on the agent's PATH, which may lead elsewhere than to %s.", s.show(p.path)), fix)
	case p.named || s.Getenv != nil && !strings.ContainsAny(p.argv[0], "$%"):
		h.note(fault, "program.missing", "The program has no path and is in none of the usual folders, so no command is checked.", fix)
	default:
		h.note(gap, "program.searched", "The program is looked up on the agent's PATH, and is in none of the usual folders of this disk.", fix)
	}
}

func (s *survey) checkExposure(h *hook, at place) {
	if e := s.exposure(at); e != nil {
		w := warning
		if e.certain {
			w = fault
		}
		h.note(w, "program.writable", fmt.Sprintf("%s %s, so somebody else can replace the program.", s.show(e.path), e.how),
			"Let only its user, or root, own and write it: chmod go-w.")
	}
}

// runsOn is true if the machine's system is not known.
func (m *machine) runsOn(gate *verify.Gate) bool {
	return m.system == "" || hasSliceFor(gate, m.system, m.whole())
}

// hasSliceFor also compares the processor if the system is this one. A Mac with Apple silicon runs both kinds.
func hasSliceFor(gate *verify.Gate, system string, thisMachine bool) bool {
	want := cmp.Or(map[string]string{"darwin": "Mach-O ", "windows": "PE "}[system], "ELF ")
	if thisMachine {
		want += map[string]string{"linux/amd64": "x86_64", "linux/arm64": "aarch64", "darwin/amd64": "amd64"}[system+"/"+runtime.GOARCH]
	}
	return slices.ContainsFunc(gate.Slices, func(name string) bool { return strings.HasPrefix(name, want) })
}
