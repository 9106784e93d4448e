package audit

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
)

// checkFile reports whether the program can be started, and who can replace it.
func (s *agentAudit) checkFile(h *hook, p *program) {
	at, err := s.Locate(p.path)
	name := s.Show(p.path)
	whole := s.unquoted(h, p)
	switch {
	case p.form == relative:
		h.Note(agents.Failed, "program.relative", "The program's path is relative, so it is not found once the agent works in another folder.", "Give an absolute path.")
	case whole != "":
		p.named = p.named || namesGate(whole)
		h.Note(agents.Failed, "program.unquoted", fmt.Sprintf("The path %s has a space and no quotes, so the shell splits it and the program never starts.", s.Show(whole)),
			"Put the path in quotes.")
	case p.form == searched:
		s.checkSearched(h, p)
	case disk.Absent(err):
		h.Note(agents.Failed, "program.missing", fmt.Sprintf("The program %s does not exist, so no command is checked.%s", name, wrapperRemark(p)),
			"Install it there again, or correct the path.")
	case err != nil || at.Info.Mode().IsRegular() && p.contents == nil:
		h.Note(agents.Inconclusive, "program.unreadable", fmt.Sprintf("The program %s cannot be read: %v.", name, p.err), "Audit as a user who can read it.")
	case !at.Info.Mode().IsRegular() || p.interpreter == "" && !s.Executable(at.Info):
		h.Note(agents.Failed, "program.executable", fmt.Sprintf("The program %s is not an executable file, so no command is checked.", name), "Run chmod +x on it, or correct the path.")
	case p.interpreter == "" && crlfShebang.Match(p.contents[:min(len(p.contents), 512)]):
		h.Note(agents.Failed, "program.interpreter", fmt.Sprintf("The first line of %s ends in a carriage return, so its interpreter is not found.", name), "Save it with Unix line ends.")
	case path.IsAbs(p.interpreter) && !isShell(p.interpreter) && !s.IsFile(p.interpreter):
		h.Note(agents.Failed, "program.interpreter", fmt.Sprintf("The interpreter %s does not exist, so no command is checked.", s.Show(p.interpreter)), "Install it, or correct the path.")
	case p.isBinaryGate() && (p.interpreter != "" || !s.runsOn(p.gate)):
		h.Note(agents.Failed, "program.platform", fmt.Sprintf("The program %s (%s) cannot be started this way on this system.", name, strings.Join(p.gate.Slices, ", ")),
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
func (s *agentAudit) unquoted(h *hook, p *program) string {
	if s.IsFile(p.path) || h.Args != nil {
		return ""
	}
	for n := 2; n <= min(len(p.argv), 16); n++ {
		// The words may be secrets, so a pack lists them only if they are a file's name.
		if whole := s.pathOf(h, strings.Join(p.argv[:n], " ")); s.Aside().IsFile(whole) && s.IsFile(whole) {
			return whole
		}
	}
	return ""
}

func (s *agentAudit) checkSearched(h *hook, p *program) {
	const fix = "Give an absolute path."
	switch {
	case p.path != "":
		h.Note(agents.Warning, "program.searched", fmt.Sprintf("The program is looked up on the agent's PATH, which may lead elsewhere than to %s.", s.Show(p.path)), fix)
	case p.named || s.Getenv != nil && !strings.ContainsAny(p.argv[0], "$%"):
		h.Note(agents.Failed, "program.missing", "The program has no path and is in none of the usual folders, so no command is checked.", fix)
	default:
		h.Note(agents.Unchecked, "program.searched", "The program is looked up on the agent's PATH, and is in none of the usual folders of this disk.", fix)
	}
}

func (s *agentAudit) checkExposure(h *hook, at disk.Place) {
	if e := s.Exposure(at); e != nil {
		w := agents.Warning
		if e.Certain {
			w = agents.Failed
		}
		h.Note(w, "program.writable", fmt.Sprintf("%s %s, so somebody else can replace the program.", s.Show(e.Path), e.How),
			"Let only its user, or root, own and write it: chmod go-w.")
	}
}

// runsOn is true if the machine's system is not known.
func (s *agentAudit) runsOn(gate *verify.Gate) bool {
	return s.System == "" || hasSliceFor(gate, s.System, s.Processor)
}

// hasSliceFor also compares the processor if it is known. A Mac with Apple silicon runs both kinds.
func hasSliceFor(gate *verify.Gate, system, processor string) bool {
	want := cmp.Or(map[string]string{"darwin": "Mach-O ", "windows": "PE "}[system], "ELF ")
	want += map[string]string{"linux/amd64": "x86_64", "linux/arm64": "aarch64", "darwin/amd64": "amd64"}[system+"/"+processor]
	return slices.ContainsFunc(gate.Slices, func(name string) bool { return strings.HasPrefix(name, want) })
}
