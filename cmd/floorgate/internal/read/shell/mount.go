package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A mount is a path of the host, or a named volume, that a container sees.
type mount struct {
	source   string // empty if it goes with the container
	inside   string
	readOnly bool
}

// parseVolume reads the value of -v, which is SOURCE:INSIDE:OPTIONS or a path alone.
func parseVolume(value string, machine winpath.Machine) mount {
	parts := strings.Split(value, ":")
	if machine.Windows && len(parts) > 2 && winpath.IsDrive(parts[0]+":") { // the first colon is that of a drive
		parts = append([]string{machine.InBash(parts[0] + ":" + parts[1])}, parts[2:]...)
	}
	if len(parts) == 1 {
		if !word.Known(value) {
			return mount{source: value, inside: value}
		}
		return mount{inside: value}
	}
	return mount{parts[0], path.Clean(parts[1]), len(parts) > 2 && slices.Contains(strings.Split(parts[2], ","), "ro")}
}

// parseMount reads the value of --mount, which is a list of KEY=VALUE.
func parseMount(value string, machine winpath.Machine) mount {
	m := mount{inside: word.Unknown}
	if strings.Contains(value, `"`) || strings.Contains(value, "device=") { // a quoted field, or a volume that is a folder of the host
		return mount{source: word.Unknown, inside: word.Unknown}
	}
	for field := range strings.SplitSeq(value, ",") {
		switch key, value, _ := strings.Cut(field, "="); strings.ToLower(key) {
		case "source", "src":
			m.source = machine.InBash(value)
		case "target", "destination", "dst":
			m.inside = path.Clean(value)
		case "readonly", "ro":
			m.readOnly = value == "" || value == "true" || value == "1"
		}
	}
	return m
}

func (m mount) isNamedVolume() bool {
	return word.Known(m.source) && !strings.Contains(m.source, "/") && !strings.HasPrefix(m.source, ".")
}

// overlaps reports whether the mount is a folder of the host, lies in it or holds it.
func (m mount) overlaps(folder string) bool {
	source := strings.TrimSuffix(path.Clean(m.source), "/") + "/"
	return strings.HasPrefix(source, folder+"/") || strings.HasPrefix(folder, source)
}

// reach returns what a clean path of the container reaches of the mount, as a path from the mount's top.
func (m mount) reach(p string) (rest string, ok bool) {
	if !word.Known(m.inside) {
		return "/" + word.Unknown, true
	}
	rest = strings.TrimSuffix(p, "/")
	for want := range strings.SplitSeq(strings.TrimPrefix(m.inside, "/"), "/") {
		name, _, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
		switch searched := strings.TrimRight(name, word.Below+word.BelowLinks); {
		case rest == "":
			return "", true // all of it
		case searched != name && (strings.Trim(searched, ".") == "" || word.Match(searched, want)), strings.HasPrefix(name, word.Star+word.Star):
			return "/" + word.Below, true
		case !word.Match(name, want):
			return "", false
		}
		rest = rest[1+len(name):]
	}
	return rest, true
}
