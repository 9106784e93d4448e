//go:build unix

package main

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// helpTexts holds the help of each command of both programs, by names such as "floorgate policy sign".
type helpTexts map[string]string

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) `)
	listedFlag    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)`)
	usageAction   = regexp.MustCompile(`(?:^  floorgate [a-z]+| \|) ([a-z]+)`)
)

// helpSection returns the lines under a heading.
func helpSection(help, heading string) string {
	m := regexp.MustCompile(`(?m)^` + heading + `:\n((?:.+\n)+)`).FindStringSubmatch(help)
	return append(m, "", "")[1]
}

// allHelp finds the commands as a user does, starting from each program's own help.
func allHelp(t *testing.T) helpTexts {
	machine, texts := newExampleMachine(t), helpTexts{}
	for todo := []string{"floorcheck", "floorgate"}; len(todo) > 0; todo = todo[1:] {
		name := todo[0]
		help, code := machine.start("", append(strings.Fields(name), "--help"))
		if texts[name] = help; code != 0 {
			t.Errorf("%s --help exits %d:\n%s", name, code, help)
		}
		below := listedCommand.FindAllStringSubmatch(helpSection(help, "(?:Available )?Commands"), -1)
		if strings.Count(name, " ") == 1 { // the actions of a floorgate command share its help
			below = append(below, usageAction.FindAllStringSubmatch(helpSection(help, "Usage"), -1)...)
		}
		for _, m := range below {
			todo = append(todo, name+" "+m[1])
		}
	}
	return texts
}

// fault says what a call of one of our programs names that its help does not.
func (h helpTexts) fault(call []string) error {
	name, args := path.Base(call[0]), call[1:]
	if h[name] == "" {
		return nil
	}
	if len(args) > 0 && args[0] == "help" {
		args = args[1:]
	}
	for len(args) > 0 && h[name+" "+args[0]] != "" {
		name, args = name+" "+args[0], args[1:]
	}
	for other := range h {
		if strings.HasPrefix(other, name+" ") && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
			return fmt.Errorf("%s has no command %s", name, args[0])
		}
	}
	known := []string{"-", "--help"}
	for _, m := range listedFlag.FindAllStringSubmatch(h[name], -1) {
		known = append(known, m[1:]...)
	}
	if name == "floorgate" {
		known = append(known, "--version")
	}
	for _, arg := range args[:slices.Index(append(slices.Clip(args), "--"), "--")] {
		if flag, _, _ := strings.Cut(arg, "="); strings.HasPrefix(flag, "-") && !slices.Contains(known, flag) {
			return fmt.Errorf("%s has no flag %s", name, flag)
		}
	}
	return nil
}

func (h helpTexts) hold(t *testing.T, where, text string) {
	t.Helper()
	for _, call := range exampleCalls(t, text) {
		if err := h.fault(call); err != nil {
			t.Errorf("%s: %q: %v", where, call, err)
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	texts := allHelp(t)
	for _, name := range []string{"floorcheck check", "floorcheck completion zsh", "floorgate hook", "floorgate ledger add", "floorgate policy sign"} {
		if texts[name] == "" {
			t.Errorf("%s was not found", name)
		}
	}
	for name, help := range texts {
		examples := helpSection(help, "Examples?")
		if !strings.Contains(examples, name) {
			t.Errorf("%s has no example in its help:\n%s", name, help)
		}
		texts.hold(t, "the help of "+name, examples)
	}
}

func TestManualNamesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	pages, texts := manualPages(t), allHelp(t)
	for _, page := range pages {
		for _, text := range page.commandLines() {
			texts.hold(t, page.path, text)
		}
	}
	for _, planted := range []string{
		"floorcheck chekc", "bin/floorcheck check --statik", "floorgate policy sing", "floorgate status --dry-run",
		`signer=(--kee k); floorcheck verify f "${signer[@]}"`,
	} {
		if texts.fault(exampleCalls(t, planted)[0]) == nil {
			t.Errorf("%s was taken for a sound call", planted)
		}
	}
}
