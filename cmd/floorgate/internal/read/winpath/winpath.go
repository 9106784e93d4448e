package powershell

import (
	"path"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Absolute returns the path that w names from dir, with slashes: C:/Users or //server/share for Windows, or
// a Unix path. A Windows path is cleaned as Windows does it, by its text alone. The result is empty for what
// is no file, such as a registry key, and not [word.Known] if w is empty or cannot be resolved.
func Absolute(windows *edges.Windows, dir, home, w string) string {
	if provider, rest, ok := strings.Cut(w, "::"); ok && !strings.Contains(provider, "/") {
		if !strings.HasSuffix(strings.ToLower(provider), "filesystem") && word.Known(provider) {
			return ""
		}
		w = rest
	}
	network := strings.HasPrefix(w, `\\`) || strings.HasPrefix(w, "//") && IsWindows(dir)
	w = strings.ReplaceAll(w, `\`, "/")
	switch name, rest, _ := strings.Cut(w, ":"); {
	case w == "" || strings.HasPrefix(w, word.Unknown):
		return word.Unknown + w
	case w == "~" || strings.HasPrefix(w, "~/"):
		return below(home, w[1:])
	case network:
		return networkPath(w[2:])
	case hasDrive(w) && !strings.HasPrefix(rest, "/") && hasDrive(dir) && strings.EqualFold(name, dir[:1]):
		return below(dir, rest)
	case hasDrive(w): // the directory on another drive is taken to be its root
		return below(strings.ToUpper(name)+":/", rest)
	case name != w && nameLength(name) == len(name) && name != "":
		return providerPath(windows.Reading.Get(), name, rest, dir, w)
	case w[0] == '/' && IsWindows(dir):
		root, _ := SplitRoot(dir)
		return below(root, w)
	case w[0] == '/':
		return w[len(w)-len(strings.TrimLeft(w, "/"))-1:]
	}
	return below(dir, w)
}

func providerPath(known *edges.WindowsReading, drive, rest, dir, w string) string {
	switch drive = strings.ToLower(drive); {
	case known.OtherDrives.Has(drive):
		return ""
	case drive == "temp":
		return below(windowsVariable(known, "temp", ""), rest)
	}
	if strings.HasPrefix(rest, "/") { // a drive that the user made
		return word.Unknown + rest
	}
	return below(dir, w)
}

// networkPath reads what follows two slashes: a device prefix, an administrative share or any other share.
func networkPath(p string) string {
	server, rest, _ := strings.Cut(p, "/")
	share, inside, _ := strings.Cut(rest, "/")
	switch device := server == "." || word.Literal(server) == "?"; {
	case device && strings.EqualFold(share, "unc"):
		server, rest, _ = strings.Cut(inside, "/")
		share, inside, _ = strings.Cut(rest, "/")
	case device && len(share) == 2 && hasDrive(share):
		return below(strings.ToUpper(share)+"/", inside)
	}
	return below("//"+server+"/"+share+"/", inside)
}

func below(dir, relative string) string {
	if dir == "" {
		return ""
	}
	if !IsWindows(dir) {
		if relative = strings.TrimLeft(relative, "/"); relative == "" {
			return dir
		}
		return strings.TrimSuffix(dir, "/") + "/" + relative
	}
	root, names := SplitRoot(dir)
	for name := range strings.SplitSeq(relative, "/") {
		if name != ".." && strings.Trim(name, ". ") != "" {
			name = strings.TrimRight(name, ". ")
		}
		names = append(names, name)
	}
	if joined := strings.Join(names, "/"); !word.Known(joined) { // cleaning could drop the unknown part
		return root + joined
	}
	return root + path.Clean("/" + strings.Join(names, "/"))[1:]
}

func hasDrive(p string) bool {
	return len(p) >= 2 && p[1] == ':' && p[0]|0x20 >= 'a' && p[0]|0x20 <= 'z'
}

// IsWindows reports whether a result of [Absolute] is on a drive or a share.
func IsWindows(p string) bool { return hasDrive(p) || strings.HasPrefix(p, "//") }

// SplitRoot parts a Windows path into its drive or share, with a final slash, and the names below that.
func SplitRoot(p string) (root string, names []string) {
	n := 1
	if !hasDrive(p) {
		n = 4
	}
	names = strings.Split(strings.TrimSuffix(p, "/"), "/")
	n = min(n, len(names))
	return strings.Join(names[:n], "/") + "/", names[n:]
}

// windowsVariable returns the value that Windows usually gives a variable.
func windowsVariable(known *edges.WindowsReading, name, home string) string {
	if !IsWindows(home) {
		home = known.Homes + word.Fresh
	}
	value, ok := known.Variables[name]
	switch {
	case !ok:
		return word.Unknown
	case value == "<home drive>":
		return home[:2]
	case value == "<home path>":
		return home[2:]
	case value == "<user>":
		return path.Base(home)
	}
	return strings.Replace(value, "<home>", home, 1)
}

// absolute returns the files that words name from each possible directory.
func (r reader) absolute(words []string) (paths []string) {
	for _, w := range words {
		names := strings.Count(w, "/") + strings.Count(w, `\`)
		for _, dir := range r.dirs {
			r.spend(1 + (len(dir)+len(w))/16 + names/4)
			if p := Absolute(r.windows, dir, r.result.Home, w); p != "" && w != "" {
				paths = r.union(paths, []string{p})
			}
		}
	}
	return paths
}
