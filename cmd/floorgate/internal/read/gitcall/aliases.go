package gitcall

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// commonVerbs are commands of git itself, which no alias can replace. They spare most calls the reading of any file.
const commonVerbs edges.Words = "add blame branch checkout cherry-pick clean clone commit config diff fetch grep init log ls-files merge mv pull " +
	"push rebase remote reset restore rev-list rev-parse revert rm show stash status submodule switch tag update-ref worktree"

// Bounds on the aliases of one tool call.
const (
	maxIncludeDepth = 3
	maxConfigFiles  = 64
)

// Aliases finds the aliases in git's configuration files.
type Aliases struct {
	Home string
	// Files returns the configuration files that hold in a folder, the one that wins last.
	Files func(dir string) []string
	// Read returns the text of a file, or the empty string.
	Read func(file string) string

	inFile map[string][]getopt.Option
}

// Define returns calls in which each call of git is given, by -c, the aliases that it uses. It leaves its argument as it is.
func (a *Aliases) Define(calls []effect.Call) []effect.Call {
	cloned := false
	for i, c := range calls {
		if c.Runs != effect.Here || strings.TrimSuffix(c.Name, ".exe") != "git" {
			continue
		}
		if c = a.define(c); len(c.Args) > len(calls[i].Args) {
			if !cloned {
				calls, cloned = slices.Clone(calls), true
			}
			calls[i] = c
		}
	}
	return calls
}

func (a *Aliases) define(c effect.Call) effect.Call {
	for range maxAliases {
		git, _ := Read(c)
		key := "alias." + strings.ToLower(git.Verb)
		if git.Verb == "" || git.Verb == "!" || commonVerbs.Has(git.Verb) || getopt.Has(git.Config, key) {
			break
		}
		text, ok := a.find(git.Dirs, key)
		if !ok {
			break
		}
		c.Args = append([]string{"-c", key + "=" + word.WithoutMarks(text)}, c.Args...)
	}
	return c
}

func (a *Aliases) find(dirs []string, key string) (text string, ok bool) {
	for _, dir := range dirs {
		for _, file := range a.Files(dir) {
			if value, found := getopt.Find(a.in(file, 0), key); found {
				text, ok = value, true
			}
		}
		if ok {
			break
		}
	}
	return text, ok
}

// in returns the aliases of a file and of those that it includes, whatever the condition.
func (a *Aliases) in(file string, depth int) []getopt.Option {
	aliases, seen := a.inFile[file]
	if seen || depth > maxIncludeDepth || len(a.inFile) >= maxConfigFiles {
		return aliases
	}
	if a.inFile == nil {
		a.inFile = map[string][]getopt.Option{}
	}
	a.inFile[file] = nil
	var included []string
	for _, s := range settingsOf(a.Read(file)) {
		switch {
		case strings.HasPrefix(s.Name, "alias."):
			aliases = append(aliases, s)
		case s.Name == "include.path" || s.Name == "includeif.path":
			other := word.Join(path.Dir(file), s.Value)
			if rest, inHome := strings.CutPrefix(s.Value, "~/"); inHome {
				other = a.Home + "/" + rest
			}
			if len(included) < maxConfigFiles && !slices.Contains(included, other) {
				included, aliases = append(included, other), append(aliases, a.in(other, depth+1)...)
			}
		}
	}
	a.inFile[file] = aliases[max(0, len(aliases)-maxKept):]
	return a.inFile[file]
}

// maxKept bounds the aliases of one file. The last ones win, so those are kept.
const maxKept = 2000

// settingsOf reads a configuration file. Each name is the section and the key in lower case, without a subsection.
func settingsOf(text string) (settings []getopt.Option) {
	section := ""
	for text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"); text != ""; {
		text = strings.TrimLeft(text, " \t\n")
		line, rest, _ := strings.Cut(text, "\n")
		key, _, isSetting := strings.Cut(line, "=")
		switch end := strings.IndexByte(line, ']'); {
		case strings.HasPrefix(line, "[") && end > 0:
			section, _, _ = strings.Cut(line[1:end], " ")
			text = text[end+1:]
		case isSetting && !strings.ContainsAny(key, "#;"):
			setting := getopt.Option{Name: strings.ToLower(section + "." + strings.TrimSpace(key))}
			setting.Value, text = cutValue(text[len(key)+1:])
			settings = append(settings, setting)
		default:
			text = rest
		}
	}
	return settings
}

// cutValue reads a value up to the end of its line or a comment. A backslash can continue the line.
func cutValue(text string) (value, rest string) {
	var b strings.Builder
	i, quoted := 0, false
	for ; i < len(text) && text[i] != '\n' && (quoted || text[i] != '#' && text[i] != ';'); i++ {
		switch {
		case text[i] == '"':
			quoted = !quoted
		case text[i] != '\\' || i+1 == len(text):
			b.WriteByte(text[i])
		default:
			i++
			if at := strings.IndexByte(`nt"\`, text[i]); at >= 0 {
				b.WriteByte("\n\t\"\\"[at])
			}
		}
	}
	_, rest, _ = strings.Cut(text[i:], "\n")
	return strings.TrimSpace(b.String()), rest
}
