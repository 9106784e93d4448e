// Package winpath reads the paths of PowerShell and cmd by their text alone.
package winpath

import (
	"path"
	"strings"
	"unicode"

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
	case HasDrive(w) && !strings.HasPrefix(rest, "/") && HasDrive(dir) && strings.EqualFold(name, dir[:1]):
		return below(dir, rest)
	case HasDrive(w): // the directory on another drive is taken to be its root
		return below(strings.ToUpper(name)+":/", rest)
	case name != w && isName(name):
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
		return below(Variable(known, "temp", ""), rest)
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
	case device && len(share) == 2 && HasDrive(share):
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

func isName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// IsDrive reports whether a word names a drive, as the operand of format does.
func IsDrive(w string) bool { return HasDrive(w) && (len(w) == 2 || w[2] == '/' || w[2:] == `\`) }

// HasDrive reports whether a path starts with a drive letter.
func HasDrive(p string) bool {
	return len(p) >= 2 && p[1] == ':' && p[0]|0x20 >= 'a' && p[0]|0x20 <= 'z'
}

// IsWindows reports whether a result of [Absolute] is on a drive or a share.
func IsWindows(p string) bool { return HasDrive(p) || strings.HasPrefix(p, "//") }

// SplitRoot parts a Windows path into its drive or share, with a final slash, and the names below that.
func SplitRoot(p string) (root string, names []string) {
	n := 1
	if !HasDrive(p) {
		n = 4
	}
	names = strings.Split(strings.TrimSuffix(p, "/"), "/")
	n = min(n, len(names))
	return strings.Join(names[:n], "/") + "/", names[n:]
}

// Variable returns the value that Windows usually gives a variable.
func Variable(known *edges.WindowsReading, name, home string) string {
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
