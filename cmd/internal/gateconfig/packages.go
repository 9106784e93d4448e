package gateconfig

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// packagesMeant returns the packages that an entry stands for. It drops versions, since a package is refused in all.
func (r Registry) packagesMeant(entry string) (names []string, err error) {
	if r == PyPI {
		entry = withoutExtras(entry)
	}
	words := strings.FieldsFunc(entry, func(c rune) bool { return c == ',' || c == ';' || unicode.IsSpace(c) })
	for i, word := range words {
		if i > 0 && isVersion(word) {
			continue
		}
		if i > 0 && (word == "install" || word == "add") || word[0] == '-' {
			return nil, errors.New("it is a command line; give only the names of the packages")
		}
		found, err := r.packageMeant(strings.TrimPrefix(word, string(r)+":"))
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return names, nil
}

// withoutExtras drops what a Python requirement has in brackets, and its marker or address.
func withoutExtras(entry string) string {
	if name, marker, _ := strings.Cut(entry, ";"); strings.ContainsAny(marker, `"'`) {
		entry = name
	}
	entry, _, _ = strings.Cut(entry, " @ ")
	var kept strings.Builder
	for {
		name, rest, _ := strings.Cut(entry, "[")
		kept.WriteString(name)
		if _, entry, _ = strings.Cut(rest, "]"); entry == "" {
			return kept.String()
		}
	}
}

func isVersion(word string) bool {
	return strings.ContainsAny(word[:1], "<>=!~^|(") || strings.Trim(strings.TrimPrefix(word, "v"), "0123456789.x*-)") == ""
}

func (r Registry) packageMeant(word string) ([]string, error) {
	switch {
	case r == Go:
		word = goModule(word)
	case strings.Contains(word, "://"):
		return []string{packageOnPage(word)}, nil
	}
	name := withoutVersion(word)
	if r == NPM && strings.Contains(word, "@npm:") || r == Brew && strings.Contains(word, "@") {
		name = word // an alias, or a formula that has a version in its name
	} else if r != NPM {
		name, _, _ = strings.Cut(name, ":")
	}
	if i := strings.IndexFunc(name, isInNoName); i >= 0 && !strings.Contains(word, "@npm:") {
		return nil, fmt.Errorf("no package has %q in its name, and * is the only wildcard", []rune(name[i:])[0])
	}
	switch name = strings.ReplaceAll(strings.TrimSuffix(name, "/"), "-.*", "-*"); {
	case name == "" || name == "@" || name[0] == '.' || name[0] == '/':
		return nil, errors.New("it is not the name of a package")
	case r != NPM && name[0] == '@':
		return nil, errors.New("only npm has names that start with @")
	case r == NPM && name[0] == '@' && !strings.ContainsAny(name, "/*"):
		return []string{name + "/*"}, nil
	case r == NPM && name[0] != '@' && strings.Contains(name, "/") && !strings.ContainsAny(name, ":@"):
		return []string{name, "@" + name}, nil // a repository, or a scope that lacks its @
	case r == Go && !strings.ContainsAny(strings.Split(name, "/")[0], ".*"):
		return []string{"*/" + name}, nil // on any host
	}
	return []string{name}, nil
}

func withoutVersion(word string) string {
	for i, c := range word {
		if i > 0 && (strings.ContainsRune("@<>=^(", c) || strings.HasPrefix(word[i:], "!=") || strings.HasPrefix(word[i:], "~=") || strings.HasPrefix(word[i:], "~>")) {
			return word[:i]
		}
	}
	return word
}

func isInNoName(c rune) bool {
	return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_.*/@:+~#", c)
}

// packageOnPage returns the package that a registry's web page describes. Any other address stays as it is.
func packageOnPage(address string) string {
	page, _, _ := strings.Cut(strings.ReplaceAll(address, "#", "?"), "?")
	parts := strings.Split(page, "/")
	switch {
	case len(parts) < 5 || parts[4] == "" || !slices.Contains([]string{"package", "project", "crates", "gems", "formula", "cask"}, parts[3]):
		return address
	case strings.HasPrefix(parts[4], "@") && len(parts) > 5:
		return parts[4] + "/" + parts[5]
	}
	return parts[4]
}

// goModule reads a module that is written as a pattern, or as the address of its repository or documentation.
func goModule(word string) string {
	if _, address, ok := strings.Cut(word, "://"); ok {
		word, _, _ = strings.Cut(strings.ReplaceAll(address, "#", "?"), "?")
		if parts := strings.Split(word, "/"); len(parts) > 2 && strings.Contains(parts[1], ".") {
			word = strings.Join(parts[1:], "/") // a page about a module on another host
		}
		word, _, _ = strings.Cut(word, "/tree/")
	}
	if address, ok := strings.CutPrefix(word, "git@"); ok {
		word = strings.Replace(address, ":", "/", 1)
	}
	word = withoutVersion(word)
	for _, suffix := range []string{"...", "/", ".git"} {
		word = strings.TrimSuffix(word, suffix)
	}
	return word
}
