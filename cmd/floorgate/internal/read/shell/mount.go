package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A mount is a path of the host, or a named volume, that a container sees.
type mount struct {
	source   string // empty if it goes with the container
	inside   string
	readOnly bool
}

// parseVolume reads the value of -v, which is SOURCE:INSIDE:OPTIONS or a path alone.
func parseVolume(value string) mount {
	parts := strings.Split(value, ":")
	if len(parts) == 1 {
		if !word.Known(value) {
			return mount{source: value, inside: value}
		}
		return mount{inside: value}
	}
	return mount{parts[0], path.Clean(parts[1]), len(parts) > 2 && slices.Contains(strings.Split(parts[2], ","), "ro")}
}

// parseMount reads the value of --mount, which is a list of KEY=VALUE.
func parseMount(value string) mount {
	m := mount{inside: word.Unknown}
	for field := range strings.SplitSeq(value, ",") {
		switch key, value, _ := strings.Cut(field, "="); strings.ToLower(key) {
		case "source", "src":
			m.source = value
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

// A hostView turns the effects of a container's command into effects on the host.
type hostView struct {
	reader
	container
	outside effect.Site // of the call that starts the container
	linked  bool        // the command makes a link, through which any path may lead into a mount
}

// translate replaces the effects that were recorded since before.
func (v hostView) translate(before *effect.Effects) {
	all := &v.result
	deletes, writes := slices.Clone(all.Deletes[len(before.Deletes):]), slices.Clone(all.Writes[len(before.Writes):])
	all.Deletes, all.Writes = before.Deletes, before.Writes
	for _, d := range deletes {
		v.onHost(d.Site, d.Target, func(site effect.Site, target string) {
			d.Site, d.Target = site, target
			all.Deletes = append(all.Deletes, d)
		})
	}
	for _, w := range writes {
		v.onHost(w.Site, w.Target, func(site effect.Site, target string) {
			w.Site, w.Target = site, target
			all.Writes = append(all.Writes, w)
		})
	}
	if len(v.mounts) == 0 {
		all.Calls, all.LostTrack = before.Calls, before.LostTrack
	}
	for i := len(before.Calls); i < len(all.Calls); i++ { // their paths are not the host's
		all.Calls[i].Runs = effect.Remotely
	}
}

// onHost calls record for each path of the host that a target in the container may be. What lies in a named volume is
// kept as it is, and marked as on another machine.
func (v hostView) onHost(site effect.Site, target string, record func(site effect.Site, target string)) {
	here := v.outside
	here.Depth, here.Runs, here.Disguised = site.Depth, site.Runs, site.Disguised
	for _, dir := range site.Dirs {
		p := strings.ReplaceAll(word.Join(dir, target), "/"+word.Physical, "")
		for _, m := range v.mounts {
			v.result.Work += 1 + len(p)/scannedPerStep
			switch rest, ok := m.reach(path.Clean(p)); {
			case v.result.Work > v.limit:
				record(here, word.Unknown)
				return
			case !word.Known(p) || v.linked && !ok:
				record(here, word.Unknown)
			case ok && m.isNamedVolume():
				remote := here
				remote.Runs = effect.Remotely
				record(remote, m.inside+rest)
			case ok && rest == "":
				record(here, m.source+"/") // the container sees what a link leads to
			case ok:
				record(here, m.source+rest)
			}
		}
	}
}
