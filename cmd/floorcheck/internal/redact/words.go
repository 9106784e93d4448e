// Package redact takes the secrets out of files and keeps their shape, so that an audit reads the same from them.
//
// It never looks for secrets. It keeps what is known to be needed, and replaces everything else.
package redact

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// A Redactor gives the same stand-in for the same word in every file.
type Redactor struct {
	known    map[string]bool
	standIns map[string]string
	// digests maps an agent's record of a hook to the record of that hook once it is redacted.
	digests map[string]string
}

// New returns a redactor that keeps no word yet.
func New() *Redactor {
	return &Redactor{known: map[string]bool{}, standIns: map[string]string{}, digests: map[string]string{}}
}

// hidden replaces a value, and with a number after it a word.
const hidden = "hidden"

var (
	word = regexp.MustCompile(`[\pL\pN\pM_]+`)
	// A token is words and the marks that join them in a name, an address or a key.
	token = regexp.MustCompile(`[\pL\pN\pM_]+(?:[-.+@]+[\pL\pN\pM_]+)*`)
	// harmless matches an option's letter, an exit code, and a variable that steers a loader, a shell or the gate.
	harmless = regexp.MustCompile(`^([A-Za-z]|\d\d?|12[67]|255|(LD|DYLD|BASH|XDG)_[A-Z_]+)$`)
)

// Keep adds the words of texts that hold no secret, such as paths that the pack lists anyway.
func (r *Redactor) Keep(texts ...string) {
	for _, text := range texts {
		for _, w := range word.FindAllString(text, -1) {
			r.known[w] = true
		}
	}
}

// Words replaces each unknown word of a command, a script or a path. Quotes, operators and line ends stay.
func (r *Redactor) Words(text string) string {
	return token.ReplaceAllStringFunc(text, func(t string) string {
		if harmless.MatchString(t) {
			return t
		}
		for _, w := range word.FindAllString(t, -1) {
			if !r.known[w] {
				return r.standIn(t)
			}
		}
		return t
	})
}

func (r *Redactor) standIn(text string) string {
	if r.standIns[text] == "" {
		r.standIns[text] = hidden + strconv.Itoa(len(r.standIns)+1) + mention(text)
	}
	return r.standIns[text]
}

// mention keeps the one fact that the audit takes from any text: whether it names the gate.
func mention(text string) string {
	if strings.Contains(text, agents.GateName) {
		return "_" + agents.GateName
	}
	return ""
}

// commentMarks finds what ends a line, and what Cursor takes for the start or the end of a comment even in a string.
var commentMarks = regexp.MustCompile(`[/*]{2,}|[\r\n]`)

func marks(text string) string {
	var kept string
	if all := commentMarks.FindAllString(text, -1); all != nil {
		kept = " " + strings.Join(all, " ")
	}
	return mention(text) + kept
}

// opaque replaces a whole value.
func opaque(text string) string {
	if strings.TrimSpace(text) == "" {
		return text
	}
	return hidden + marks(strings.NewReplacer("\n", " ", "\r", " ").Replace(text))
}

// variable keeps a switch, and a path that was looked for.
func (r *Redactor) variable(value string) string {
	switch plain := strings.ToLower(strings.TrimSpace(value)); {
	case plain == "0", plain == "1", plain == "true", plain == "false", plain == "yes", plain == "on":
		return value
	case strings.Contains(value, "/") && r.Words(value) == value:
		return value
	}
	return opaque(value)
}
