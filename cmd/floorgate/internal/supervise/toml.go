package supervise

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// decodeTOML refuses unknown keys, and names the line of a mistake.
func decodeTOML(text string, into any) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok && len(unknown.Errors) > 0 {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %s", line, word.Show(strings.Join(unknown.Errors[0].Key(), ".")))
	}
	if err == nil {
		return nil
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if kind, _, ok := strings.Cut(strings.TrimPrefix(cause, "cannot decode TOML "), " into "); ok {
		cause = "a value of type " + kind + " does not belong here"
	}
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		lines := strings.Split(text, "\n")
		// The escapes show what an editor does not, such as a no-break space.
		return fmt.Errorf("line %d: %s, in %+.80q", line, word.Show(cause), strings.TrimSpace(lines[min(max(line, 1), len(lines))-1]))
	}
	return errors.New(word.Show(cause))
}

// checkVersion accepts the one version of the TOML files, which they need not state.
func checkVersion(version *int) error {
	if version != nil && *version != 1 {
		return fmt.Errorf("it has version %d, and this floorgate reads version 1", *version)
	}
	return nil
}
