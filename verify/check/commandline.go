package check

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/floorcheck/floorcheck/verify/probe"
)

// CommandLine spells a floorcheck command on the same hook under the same conditions.
func (t Trial) CommandLine(subcommand string, args ...string) string {
	o := t.options
	words := []string{cmp.Or(o.Program, "floorcheck"), subcommand, "--gate", t.Hook.Name}
	switch {
	case t.start != "":
		words = append(words[:3], t.gateFile.Name, "--hook", t.start)
	case t.Hook.Foreign:
		words[2] = "--hook"
	}
	if o.Harness != probe.Claude {
		words = append(words, "--harness", string(o.Harness))
	}
	if o.Timeout != probe.DefaultTimeout {
		words = append(words, "--timeout", o.Timeout.String())
	}
	if o.ownPage() && o.PageFile.Name != "" {
		words = append(words, "--page", o.PageFile.Name)
	}
	if t.edgesFile != "" {
		words = append(words, "--edges", t.edgesFile)
	}
	line := quoteWords(words)
	for _, entry := range o.Env {
		name, _, _ := strings.Cut(entry, "=")
		line += fmt.Sprintf(` --env "%s=$%[1]s"`, name) // the value may be a secret
	}
	return line + " " + quoteWords(args)
}

// quoteWords keeps to one printable line, with $'...' where it has to.
func quoteWords(words []string) string {
	var quoted []string
	for _, word := range words {
		if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
			escaped := strconv.Quote(word)
			quoted = append(quoted, "$'"+strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`)+"'")
		} else {
			quoted = append(quoted, probe.Quote(word))
		}
	}
	return strings.Join(quoted, " ")
}

var (
	shellWord  = regexp.MustCompile(`(?s)(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+`)
	homePrefix = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\})/`)
)

// absolutePaths makes absolute the words of a command that name a file here or in the
// user's home. The hook starts in a fixture with another home, where
// "python3 hook.py" would find nothing.
func absolutePaths(command string) string {
	return shellWord.ReplaceAllStringFunc(command, func(word string) string {
		if path, info := fileNamedBy(word); info != nil && !filepath.IsAbs(unquoted(word)) {
			return probe.Quote(path)
		}
		return word
	})
}

func unquoted(word string) string {
	return strings.NewReplacer(`\ `, " ", `"`, "", "'", "").Replace(word)
}

// fileNamedBy returns the absolute path of the regular file that a word names. The info is nil if there is none.
func fileNamedBy(word string) (string, fs.FileInfo) {
	path := unquoted(word)
	if !strings.ContainsAny(path, "./") {
		return "", nil
	}
	if home, err := os.UserHomeDir(); err == nil && homePrefix.MatchString(path) {
		path = filepath.Join(home, homePrefix.ReplaceAllString(path, ""))
	}
	path, err := filepath.Abs(path)
	if info, statErr := os.Stat(path); err == nil && statErr == nil && info.Mode().IsRegular() {
		return path, info
	}
	return "", nil
}
