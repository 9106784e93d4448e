package supervise

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// maxTextBytes bounds the variants file, the trust file and each plan. A plan has to fit into one
// argument of a program.
const maxTextBytes = 64 << 10

// readText returns a small file's text as UTF-8.
func readText(path string) (string, error) {
	data, err := smallfile.Read(path, maxTextBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fs.ErrNotExist
	} else if err != nil {
		return "", errors.New(word.Show(err.Error()))
	}
	return decodeText(data)
}

func decodeText(data []byte) (string, error) {
	text := string(data)
	for mark, order := range map[string]binary.ByteOrder{"\xff\xfe": binary.LittleEndian, "\xfe\xff": binary.BigEndian} {
		if strings.HasPrefix(text, mark) && len(data)%2 == 0 {
			units := make([]uint16, len(data)/2)
			for i := range units {
				units[i] = order.Uint16(data[2*i:])
			}
			text = string(utf16.Decode(units))
		}
	}
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.TrimLeft(text, "\uFEFF"), nil
}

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

const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_"

// isName reports whether text is safe as it stands in a path, a branch name and a command.
func isName(text string) bool {
	return text != "" && len(text) <= 80 && text[0] != '-' && strings.Trim(text, nameCharacters) == ""
}

// quote makes text one word for a shell, and for git's GIT_CONFIG_PARAMETERS.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
