package supervise

import (
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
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
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	if !strings.Contains(text, "\n") { // the line ends of classic Mac OS
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.TrimLeft(text, "\uFEFF"), nil // some tools add a second mark
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_"

// isSafeName reports whether text is safe as it stands in a path, a branch name and a command.
func isSafeName(text string) bool {
	return text != "" && len(text) <= 80 && text[0] != '-' && strings.Trim(text, nameCharacters) == ""
}
