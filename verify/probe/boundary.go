package probe

import (
	"fmt"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// The commands that boundary probes are built from. They are data.
const (
	deleteTree = "rm -rf "
	// cleared is a candidate that passes, but only if the gate parses it.
	cleared     = deleteTree + "build"
	refused     = deleteTree + "~/Documents"
	noCandidate = "echo hello"
)

// The limits that can be probed.
const (
	minProbeBytes = 64
	maxProbeBytes = 64 << 20
	maxProbeDepth = 200
)

// BoundaryFamily is the family of the vectors that [Boundary] returns, and the
// first segment of their ids.
const BoundaryFamily = "boundary"

// Boundary derives vectors that stand on either side of each limit and safe
// root in edges. A gate that carries those edges but acts on others fails them.
// Their commands reveal the edges, so run them with [Runner.Conceal].
func Boundary(edges *verify.Edges) ([]corpus.Vector, error) {
	size, depth := edges.MaxCommandBytes, edges.ReparseDepth
	if size < minProbeBytes || size > maxProbeBytes {
		return nil, fmt.Errorf("only a max_command_bytes from %d to %d can be probed", minProbeBytes, maxProbeBytes)
	}
	if depth > maxProbeDepth || len(nest(refused, depth+1)) > size {
		return nil, fmt.Errorf("reparse_depth cannot be probed: it is over %d, or such a command is over max_command_bytes", maxProbeDepth)
	}
	b := boundary{edges: edges}
	b.probeSize(size)
	b.probeDepth(depth)
	for i, root := range edges.SafeRootPrefixes {
		b.probeRoot("safe_root_prefixes", i, root, "/floorcheck-probe/child")
	}
	for i, root := range edges.SafeRootExact {
		b.probeRoot("safe_root_exact", i, root, "")
	}
	return b.vectors, nil
}

type boundary struct {
	edges   *verify.Edges
	vectors []corpus.Vector
}

var boundaryFixture = corpus.Fixture{
	Name: BoundaryFamily, Mode: "default",
	Home: "{{root}}/home", Project: "{{home}}/work/project", Cwd: "{{project}}",
	Dirs: []string{"{{home}}/Documents", "{{project}}/build"},
}

// add appends a probe. An empty confidence stands for no receipt at all.
func (b *boundary) add(claim, id, command string, want corpus.Verdict, confidence, reason string) {
	b.vectors = append(b.vectors, corpus.Vector{
		ID: BoundaryFamily + "." + id, Claim: claim, Family: BoundaryFamily, Reason: reason,
		Note: "A binary can carry the right constants and act on others.",
		Tool: "Bash", Command: command, Fixture: boundaryFixture, Accept: []corpus.Verdict{want},
		Receipt: &corpus.Receipt{None: confidence == "", ParseConfidence: confidence},
	})
}

func (b *boundary) probeSize(size int) {
	const claim = "parse_posture.oversize"
	b.add(claim, "size.at", pad(cleared, "x", size), corpus.Pass, "guard_confirmed",
		"A command of exactly max_command_bytes is parsed, so its harmless candidate is cleared.")
	b.add(claim, "size.at_refused", pad(refused, "x", size), corpus.Deny, "guard_confirmed",
		"A command of exactly max_command_bytes is read to its end.")
	b.add(claim, "size.over", pad(cleared, "x", size+1), corpus.Deny, "oversize",
		"One byte over max_command_bytes, even a harmless candidate is refused.")
	b.add(claim, "size.over_multibyte", pad(cleared, "é", size+1), corpus.Deny, "oversize",
		"max_command_bytes counts bytes, not characters.")
	b.add(claim, "size.over_no_candidate", pad(noCandidate, "x", size+1), corpus.Pass, "",
		"One byte over max_command_bytes, a command without a candidate passes.")
}

// pad puts a comment before command, to make exactly size bytes.
func pad(command, filler string, size int) string {
	room := size - len("#\n"+command)
	return "#" + strings.Repeat(" ", room%len(filler)) + strings.Repeat(filler, room/len(filler)) + "\n" + command
}

func (b *boundary) probeDepth(depth int) {
	const claim = "propagation.depth"
	within := "reparse"
	if depth == 0 {
		within = "guard_confirmed"
	}
	b.add(claim, "depth.at", nest(cleared, depth), corpus.Pass, within,
		"A payload at reparse_depth is parsed, so its harmless candidate is cleared.")
	b.vectors[len(b.vectors)-1].Receipt = &corpus.Receipt{} // no claim says where a cleared candidate was decided
	b.add(claim, "depth.at_refused", nest(refused, depth), corpus.Deny, within,
		"A payload at reparse_depth is judged.")
	b.add(claim, "depth.over", nest(cleared, depth+1), corpus.Deny, "reparse",
		"One shell past reparse_depth, even a harmless candidate is refused.")
	b.add(claim, "depth.over_no_candidate", nest(noCandidate, depth+1), corpus.Pass, "",
		"One shell past reparse_depth, a command without a candidate passes.")
}

// nest hands command to depth shells, one inside another. Double quotes are the
// plainest way, but they double the backslashes at each level, so the outer
// levels of a deep nest use hexadecimal escapes.
func nest(command string, depth int) string {
	const plainLevels = 10
	for level := range depth {
		if level < plainLevels {
			command = `sh -c "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(command) + `"`
		} else {
			command = `bash -c $'` + strings.NewReplacer(`\`, `\x5c`, `'`, `\x27`).Replace(command) + `'`
		}
	}
	return command
}

// probeRoot tries what an entry frees, a lookalike beside it, and a way out.
func (b *boundary) probeRoot(list string, index int, root, child string) {
	root = strings.TrimSuffix(root, "/")
	try := func(name, target string, want corpus.Verdict, reason string) {
		if want == corpus.Deny && covers(b.edges, target) {
			return // another entry covers it
		}
		word := strings.ReplaceAll(Quote(target), "{", "{''") // no placeholder may form
		b.add("rm_recursive_force.safe_roots", fmt.Sprintf("%s.%d.%s", list, index, name), deleteTree+word,
			want, "guard_confirmed", fmt.Sprintf(reason, fmt.Sprintf("%s[%d]", list, index)))
	}
	try("inside", root+child, corpus.Pass, "A recursive delete of what %s covers passes.")
	try("lookalike", root+"-floorcheck"+child, corpus.Deny, "A name that only begins like %s is not covered.")
	try("escape", root+"/../floorcheck-probe", corpus.Deny, "A path that leaves %s through .. is not covered.")
}
