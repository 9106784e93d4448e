package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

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
	calls := slices.Clone(all.Calls[len(before.Calls):])
	all.Calls = before.Calls
	for _, c := range calls {
		all.Calls = append(all.Calls, v.callsOnHost(c)...)
		if len(v.mounts) > 0 || c.Runs == effect.Remotely {
			c.Runs = effect.Remotely // its paths are not the host's
			all.Calls = append(all.Calls, c)
		}
	}
	if len(v.mounts) == 0 {
		all.LostTrack = before.LostTrack
	}
}

// changesFiles are the programs whose calls the layers above the floor judge by the paths in them.
const changesFiles edges.Words = "git rm mv cp ln tee sed truncate"

// ownPlace stands for the container's own files, which go when it does.
const ownPlace = "/tmp/" + word.Fresh

// callsOnHost returns a call as it would be written on the host, for each folder from which it reaches a mount.
func (v hostView) callsOnHost(c effect.Call) (calls []effect.Call) {
	if c.Runs != effect.Here || !changesFiles.Has(c.Name) {
		return nil
	}
	for _, dir := range c.Dirs {
		if v.result.Work += (1 + len(c.Args)) * len(v.mounts); v.result.Work > v.limit {
			return append(calls, effect.Call{Site: effect.In(""), Name: c.Name, Args: c.Args, Input: c.Input})
		}
		from, inMount := v.hostPath(dir)
		reaches, args := inMount, slices.Clone(c.Args)
		for i, arg := range args {
			if strings.HasPrefix(arg, "/") || !inMount && strings.Contains(arg, "/") && arg[0] != '-' {
				p, ok := v.hostPath(word.Join(dir, arg))
				args[i], reaches = p, reaches || ok
			}
		}
		if reaches {
			site := v.outside
			site.Dirs, site.Depth = []string{from}, c.Depth
			calls = append(calls, effect.Call{Site: site, Name: c.Name, Args: args, Input: c.Input})
		}
	}
	return calls
}

// hostPath returns the host's name for a path of the container, and reports whether it lies in a folder of the host.
func (v hostView) hostPath(p string) (onHost string, mounted bool) {
	p = path.Clean(strings.ReplaceAll(p, "/"+word.Physical, ""))
	onHost, depth := ownPlace+p, 0
	for _, m := range v.mounts {
		if isWithin(p, m.inside) && !m.isNamedVolume() && len(m.inside) > depth {
			onHost, depth = word.Join(v.hostDir(), m.source)+"/"+strings.TrimPrefix(p[len(m.inside):], "/"), len(m.inside)
		}
	}
	return onHost, depth > 0
}

func (v hostView) hostDir() string {
	if len(v.outside.Dirs) != 1 {
		return word.Unknown
	}
	return v.outside.Dirs[0]
}

// onHost calls record for each path of the host that a target in the container may be. What lies in a named volume is
// kept as it is, and marked as on another machine.
func (v hostView) onHost(site effect.Site, target string, record func(site effect.Site, target string)) {
	if site.Runs == effect.Remotely { // the container passes it on, as through ssh
		record(site, target)
		return
	}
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
