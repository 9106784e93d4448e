package gateconfig

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Policy holds the operator's settings. The zero value is the enforcing default.
type Policy struct {
	Observe      bool                  // record what the layers above the floor would stop, and let it pass
	Refused      map[Registry][]string // the packages that may not be installed
	Also, Except []string              // paths that count as executable configuration, and that do not
	Unconfirmed  []string              // the questions that are off, by rule
	Tripwire     bool
}

// A Registry is a namespace of packages, and a key of the refuse_installs table.
type Registry string

// The registries.
const (
	NPM   Registry = "npm"
	PyPI  Registry = "pypi"
	Brew  Registry = "brew"
	Cargo Registry = "cargo"
	Gem   Registry = "gem"
	Go    Registry = "go"
)

var (
	tables     = []string{"refuse_installs", "config_writes", "confirm", "tripwire"}
	registries = []Registry{NPM, PyPI, Brew, Cargo, Gem, Go}
)

// TOML returns a policy file that sets every key, and is safe to print on a terminal.
func (p Policy) TOML() string {
	mode := "enforce"
	if p.Observe {
		mode = "observe"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "version = 1\nmode = %q\n\n[refuse_installs]\n", mode)
	for _, r := range registries {
		fmt.Fprintf(&b, "%s = %s\n", r, tomlList(p.Refused[r]))
	}
	fmt.Fprintf(&b, "\n[config_writes]\nalso = %s\nexcept = %s\n\n[confirm]\n", tomlList(p.Also), tomlList(p.Except))
	for _, rule := range Questions() {
		fmt.Fprintf(&b, "%s = %t\n", rule, !slices.Contains(p.Unconfirmed, rule))
	}
	fmt.Fprintf(&b, "\n[tripwire]\narmed = %t\n", p.Tripwire)
	return b.String()
}

func tomlList(texts []string) string {
	var items []string
	for _, text := range texts {
		var b strings.Builder
		for _, r := range text {
			if strconv.IsPrint(r) && r != '"' && r != '\\' {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, `\U%08X`, r)
			}
		}
		items = append(items, `"`+b.String()+`"`)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
