package locate

import "strings"

// same reports whether two paths name one entry. Paths that differ only in case are the same on Windows, or if the
// disk says so. If neither exists, they are the same only under a folder that a Mac has, such as /Users.
func (l *Locator) same(a, b string) bool {
	switch {
	case a == b:
		return a != ""
	case !strings.EqualFold(a, b):
		return false
	case l.machine.Windows:
		return true
	}
	x, y := l.stat(a), l.stat(b)
	if x.Type == Missing && y.Type == Missing {
		return l.places.Caseless.Any(func(root string) bool { return withinFold(b, root) })
	}
	return x == y
}

// within reports whether p is dir or lies inside it.
func (l *Locator) within(p, dir string) bool {
	return withinFold(p, dir) && (dir == "/" || l.same(p[:len(dir)], dir))
}

// startsWith is [strings.HasPrefix], ignoring case where the volume does.
func (l *Locator) startsWith(p, prefix string) bool {
	return len(p) >= len(prefix) && l.same(p[:len(prefix)], prefix)
}

// withinFold is [Locator.within] that always ignores case. Call it directly only where a wrong match protects more.
func withinFold(p, dir string) bool {
	if p == "" || dir == "" || len(p) < len(dir) {
		return false
	}
	return dir == "/" || strings.EqualFold(p[:len(dir)], dir) && (len(p) == len(dir) || p[len(dir)] == '/')
}

// prefixLike returns the leading components of p that fit a pattern such as /home/*, ignoring case, or
// the empty string. A star can only end a name.
func prefixLike(p, pattern string) string {
	end := 0
	for want := range strings.SplitSeq(pattern[1:], "/") {
		if end >= len(p)-1 {
			return ""
		}
		name, _, _ := strings.Cut(p[end+1:], "/")
		start, wild := strings.CutSuffix(want, "*")
		if len(name) < len(start) || !wild && len(name) > len(start) || !strings.EqualFold(name[:len(start)], start) {
			return ""
		}
		end += 1 + len(name)
	}
	return p[:end]
}
