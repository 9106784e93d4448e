package install

import (
	"bytes"
	_ "embed"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// fallbackScript answers a call when the gate cannot run. It lies beside the settings, so it stays when the gate is moved.
//
//go:embed fallback.sh
var fallbackScript []byte

// projectWord is the project's folder to a hook. Where an agent sets no such variable, the hook starts in that folder.
const projectWord = `"${CLAUDE_PROJECT_DIR-.}"`

func fallbackBeside(settings string) string {
	return filepath.Join(filepath.Dir(settings), agents.FallbackName)
}

// fallbackWord names the script in a command. A project's hook finds it in any checkout.
func fallbackWord(agent *agents.Agent, target Target, settings string) string {
	if target.Project != "" {
		return projectWord + "/" + path.Join(path.Dir(agent.Layout.ProjectFile), agents.FallbackName)
	}
	return quote(filepath.ToSlash(target.OnceInstalled(fallbackBeside(settings))))
}

// planFallback plans to write the script beside the settings, or to remove it.
func planFallback(settings Change, wanted bool) (*Change, error) {
	c := &Change{File: fallbackBeside(settings.File), mode: settings.mode}
	var err error
	if c.before, err = smallfile.Read(c.File, maxSettingsBytes); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if wanted {
		c.after = fallbackScript
	}
	return c, nil
}

// fallbackProblem says what is wrong with the script that a hook names, or returns "".
func fallbackProblem(word string, s *agents.Settings) string {
	if inProject, ok := strings.CutPrefix(word, projectWord); ok {
		word = quote(s.Project + inProject)
	}
	words, _, _ := leadingWords(word, s.Home)
	text, _, err := s.Read(strings.Join(words, ""), maxSettingsBytes)
	switch {
	case err != nil:
		return "The fallback script is missing, so every call is refused whenever the gate cannot run."
	case !bytes.Equal(text, fallbackScript):
		return "The fallback script is not the one of this release."
	}
	return ""
}
