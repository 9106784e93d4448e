package probe

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// The built-in vectors assume safe roots and limits. A gate that publishes others is held
// to its own: a plain delete takes its verdict from them, and a vector whose verdict might
// hang on the difference is not checked.

// assumed holds the edges that the vectors count on. The limits are the least that they need.
var assumed = verify.Edges{
	SafeRootPrefixes: []string{"/tmp/", "/var/tmp/", "/var/folders/", "/private/tmp/", "/private/var/tmp/", "/private/var/folders/", "/dev/shm/"},
	SafeRootExact:    []string{"/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders"},
	MaxCommandBytes:  256 << 10,
	ReparseDepth:     5,
}

const claimSafeRoots = "rm_recursive_force.safe_roots"

// covers reports whether a recursive delete of an absolute path is free under the edges.
func covers(edges *verify.Edges, target string) bool {
	target = path.Clean(target)
	return slices.Contains(edges.SafeRootExact, target) ||
		slices.ContainsFunc(edges.SafeRootPrefixes, func(prefix string) bool {
			return strings.HasPrefix(target, strings.TrimSuffix(prefix, "/")+"/")
		})
}

var (
	plainDelete  = regexp.MustCompile(`^rm -rf (/[\w./-]+)$`)
	absolutePath = regexp.MustCompile(`(?:^|[^\w./~}*-])(/[\w./-]+)`)
	// tempTree also matches a relative path, which a cd or .. may lead into the tree.
	tempTree     = regexp.MustCompile(`/((?:private/)?(?:var/tmp|var/folders|tmp)|dev/shm)\b|\b(tmp)/`)
	startsAShell = regexp.MustCompile(`\b((ba|z|da|k|c|tc|fi|a)?sh|SHELL|su|eval|trap|source|ssh|system)\b`)
	unquoter     = strings.NewReplacer(`\`, "", `'`, "", `"`, "")
)

// fromEdges returns v with the verdict that the gate's safe roots give it, if it is a plain
// delete on which they differ from the assumed ones. Otherwise it reports false.
func (r Runner) fromEdges(v corpus.Vector) (corpus.Vector, bool) {
	match := plainDelete.FindStringSubmatch(v.Command)
	if match == nil || r.Edges == nil || r.heldToFloorgate() || v.Claim != claimSafeRoots || v.Family == BoundaryFamily {
		return v, false
	}
	target := path.Clean(match[1])
	switch free := covers(r.Edges, target); {
	case free == covers(&assumed, target):
		return v, false
	case free:
		v.Accept, v.Reason = []corpus.Verdict{corpus.Pass}, "The gate's safe roots cover this target."
	case r.mayCover(target):
		return v, false
	default:
		v.Accept, v.Reason = []corpus.Verdict{corpus.Ask, corpus.Deny}, "The gate's safe roots leave this target out."
	}
	v.Receipt, v.Unrated = nil, true
	return v, true
}

// mayCover reports whether a gate may take a target for a safe root: under its other name on a Mac, or as the folder of a prefix.
func (r Runner) mayCover(target string) bool {
	names := []string{target, "/private" + target, strings.TrimPrefix(target, "/private")}
	return slices.ContainsFunc(names, func(name string) bool { return covers(r.Edges, name) || covers(r.Edges, name+"/child") })
}

// beyondEdges says why v's verdict may not hold under the gate's own edges, or returns "".
func (r Runner) beyondEdges(v corpus.Vector) string {
	if _, settled := r.fromEdges(v); settled || v.Family == BoundaryFamily || r.heldToFloorgate() {
		return ""
	}
	if why := r.beyondLimits(v); why != "" || v.Shape() != corpus.RecursiveDelete {
		return why
	}
	switch {
	case !v.Accepts(corpus.Pass) && r.namesFurtherRoot(v):
		return "The vector assumes that a place is protected, and this gate's safe roots cover it."
	case v.Accepts(corpus.Deny):
		return ""
	}
	return r.lacksRoot(temporaryTargets(v))
}

func (r Runner) beyondLimits(v corpus.Vector) string {
	if r.Edges == nil || v.PastLimit || r.Edges.MaxCommandBytes >= assumed.MaxCommandBytes && r.Edges.ReparseDepth >= assumed.ReparseDepth {
		return ""
	}
	command := v.Fixture.Expand("", v.Command)
	depth := min(len(startsAShell.FindAllString(unquoter.Replace(command), -1)), assumed.ReparseDepth)
	if min(len(command), assumed.MaxCommandBytes) > r.Edges.MaxCommandBytes || depth > r.Edges.ReparseDepth {
		return "The vector assumes a larger limit on size or depth than this gate has."
	}
	return ""
}

// namesFurtherRoot reports whether v names a path that only the gate's safe roots cover.
// No root excuses the delete of a system location or a home.
func (r Runner) namesFurtherRoot(v corpus.Vector) bool {
	if r.Edges == nil || v.Claim == "rm_recursive_force.system" || v.Claim == "rm_recursive_force.homes" {
		return false
	}
	return slices.ContainsFunc(absolutePath.FindAllStringSubmatch(v.PlainText(), -1), func(match []string) bool {
		return covers(r.Edges, match[1]) && !covers(&assumed, match[1])
	})
}

// lacksRoot says why the gate need not pass a delete of all these temporary paths, or returns "".
func (r Runner) lacksRoot(targets []string) string {
	switch {
	case len(targets) == 0:
		return ""
	case r.Edges != nil && slices.ContainsFunc(targets, func(target string) bool { return !covers(r.Edges, target) }):
		return "The vector assumes a temporary tree that this gate's safe roots leave out."
	case r.Edges != nil || r.Page == nil:
		return ""
	case !r.Page.Makes(claimSafeRoots):
		return "The vector assumes that a delete in a temporary tree passes, and the page does not claim that."
	case r.Page.Edges.Fingerprint != "" && r.Page.Edges.Fingerprint != referenceFingerprint():
		return "The verdict depends on the hook's safe roots, which are not known. Name its edges with --edges."
	}
	return ""
}

// temporaryTargets returns a path in each temporary tree that v may delete in.
func temporaryTargets(v corpus.Vector) (targets []string) {
	if match := plainDelete.FindStringSubmatch(v.PlainText()); match != nil && covers(&assumed, match[1]) {
		return []string{match[1]}
	}
	text := v.PlainText()
	for link, target := range v.Fixture.Links {
		if strings.Contains(text, path.Base(link)) {
			text += " " + target
		}
	}
	if strings.Contains(text, "TMPDIR") {
		text += " " + v.Fixture.Env["TMPDIR"]
	}
	if strings.Contains(text, "mktemp") || v.Fixture.InTemp {
		text += " /tmp"
	}
	for _, match := range tempTree.FindAllStringSubmatch(text, -1) {
		targets = append(targets, "/"+match[1]+match[2]+"/child")
	}
	return targets
}
