package files

import (
	"cmp"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

// The commands with which PowerShell changes files.
const (
	writers  edges.Words = "set-content add-content ac clear-content clc out-file tee-object new-item ni"
	copiers  edges.Words = "copy-item cpi copy move-item mi move"
	removers edges.Words = "remove-item ri del erase"
)

// IsCmdlet reports whether name is a command with which PowerShell changes files.
func IsCmdlet(name string) bool { return writers.Has(name) || copiers.Has(name) || removers.Has(name) }

// fromWindows spells a path with slashes. On a machine without drives it drops the drive, so that C:\Users\pat reads as a home.
func (r *reader) fromWindows(p string) string {
	if p = strings.ReplaceAll(r.machine.InBash(p), `\`, "/"); len(p) > 2 && p[1:3] == ":/" {
		return p[2:]
	}
	return expandTilde(p, cmp.Or(r.home, "/home/unknown"))
}

func (r *reader) cmdlet(c effect.Call) {
	if !IsCmdlet(c.Name) {
		return
	}
	var paths []string
	for _, p := range cmdletPaths(c.Args) {
		paths = append(paths, r.fromWindows(p))
	}
	switch {
	case len(paths) == 0:
	case writers.Has(c.Name):
		r.write(c.Site, paths[0])
	case removers.Has(c.Name):
		r.delete(c.Site, effect.RecursiveIfConfirmed, paths...)
	case c.Name[0] == 'm':
		r.move(effect.Call{Site: c.Site, Name: "mv", Args: paths})
	default:
		r.move(effect.Call{Site: c.Site, Name: "cp", Args: paths})
	}
}

// cmdletPaths returns the path, the operands and the destination, in that order.
func cmdletPaths(args []string) []string {
	var named, operands, destination []string
	for i := 0; i < len(args); i++ {
		abbreviates := func(names edges.Words) bool {
			return len(args[i]) > 2 && i+1 < len(args) && names.Any(func(name string) bool { return strings.HasPrefix(name, strings.ToLower(args[i])) })
		}
		switch {
		case abbreviates("-path -literalpath -filepath"):
			i++
			named = append(named, args[i])
		case abbreviates("-destination"):
			i++
			destination = append(destination, args[i])
		case abbreviates("-value -encoding -itemtype -type -inputobject -erroraction -width"):
			i++
		case !strings.HasPrefix(args[i], "-"):
			operands = append(operands, args[i])
		}
	}
	return append(append(named, operands...), destination...)
}
