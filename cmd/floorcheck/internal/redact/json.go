package redact

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

const byteOrderMark = "\uFEFF"

// withoutHistory drops all that an agent keeps in its own state besides what is read, and all but the names of its projects.
func withoutHistory(text []byte) []byte {
	var state, projects map[string]json.RawMessage
	if json.Unmarshal(text, &state) != nil || state == nil {
		return text
	}
	maps.DeleteFunc(state, func(key string, _ json.RawMessage) bool { return !slices.Contains(agents.StateKeys(), key) })
	if json.Unmarshal(state["projects"], &projects) == nil {
		for name := range projects {
			projects[name] = json.RawMessage("{}")
		}
		state["projects"], _ = json.Marshal(projects) // both hold only what was decoded
	}
	short, _ := json.MarshalIndent(state, "", " ")
	return short
}

// json works on the text and not on its meaning, because agents differ in what they forgive: a comment, a comma, a
// repeated key, an encoding.
func (r *Redactor) json(text []byte) []byte {
	if decoded := jsonfile.UTF8(text); !bytes.Equal(decoded, text) {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes(r.json(decoded)) // every character has a form in UTF-16
		return encoded
	}
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) || bytes.IndexByte(text[:min(2, len(text))], 0) >= 0 {
		return []byte("\xfe\xff") // an encoding that no agent reads
	}
	_, err := jsonfile.Parse(text, jsonfile.Syntax{Comments: true, ByteOrderMark: true, TrailingCommas: true})
	w := jsonWriter{Redactor: r, broken: err != nil}
	rest, marked := strings.CutPrefix(string(text), byteOrderMark)
	if marked {
		w.out.WriteString(byteOrderMark)
	}
	for _, token := range jsonToken.FindAllString(rest, -1) {
		w.write(token)
	}
	if len(text) > largeFile { // an agent may refuse a file for its size
		w.out.WriteString(strings.Repeat(" ", max(len(text)-w.out.Len(), 0)))
	}
	return w.out.Bytes()
}

const largeFile = 1 << 20

var jsonToken = regexp.MustCompile(`(?s)[ \t\r\n]+|"(?:[^"\\\n]|\\[^\n])*"|"[^\n]*|//[^\n]*|/\*.*?(?:\*/|$)|[{}\[\]:,/]|[^ \t\r\n"{}\[\]:,/]+`)

type jsonWriter struct {
	*Redactor
	out bytes.Buffer
	// broken says that no agent can read the file, so that nothing in it is needed, and no key can be trusted to be one.
	broken bool
	// open holds the brackets that are open, and keys the key of each that is an object.
	open    []byte
	keys    []string
	wantKey bool
}

func (w *jsonWriter) write(token string) {
	switch first := token[0]; {
	case strings.HasPrefix(token, "//"):
		token = "//" + marks(token[2:])
	case strings.HasPrefix(token, "/*"):
		inner, closed := strings.CutSuffix(token[2:], "*/")
		if token = "/*" + marks(inner); closed {
			token += " */"
		}
	case first == '"':
		token = w.quoted(token)
	case strings.IndexByte("{}[]:,/ \t\r\n", first) >= 0:
		w.follow(first)
	default:
		token = w.bare(token)
	}
	w.out.WriteString(token)
}

func (w *jsonWriter) follow(mark byte) {
	if w.broken {
		return
	}
	switch mark {
	case '{':
		w.open, w.keys, w.wantKey = append(w.open, mark), append(w.keys, ""), true
	case '[':
		w.open = append(w.open, mark)
	case '}':
		w.open, w.keys, w.wantKey = w.open[:len(w.open)-1], w.keys[:len(w.keys)-1], false
	case ']':
		w.open = w.open[:len(w.open)-1]
	case ',':
		w.wantKey = w.open[len(w.open)-1] == '{'
	}
}

func (w *jsonWriter) bare(token string) string {
	switch {
	case strings.HasPrefix("true", token) || strings.HasPrefix("false", token) || strings.HasPrefix("null", token):
		return token
	case json.Valid([]byte(token)):
		return string(w.value(w.keys, json.Number(token)).(json.Number))
	case json.Valid([]byte(token + "1")): // a number that breaks off
		return "-"
	}
	return "?" + mention(token)
}

func (w *jsonWriter) quoted(token string) string {
	var text, redacted string
	switch {
	case json.Unmarshal([]byte(token), &text) != nil:
		return `"\?` + mention(token) + `"`
	case w.wantKey:
		w.keys[len(w.keys)-1], w.wantKey = text, false
		redacted = w.key(w.keys)
	default:
		redacted = w.text(w.keys, text)
	}
	if redacted == text {
		return token
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(redacted) // a string always encodes
	quoted := strings.TrimSuffix(encoded.String(), "\n")
	if !strings.Contains(token, "//") && !strings.Contains(token, "/*") { // the file spelled its slashes with escapes
		quoted = strings.NewReplacer("//", `\/\/`, "/*", `/\u002a`).Replace(quoted)
	}
	if !utf8.ValidString(token) {
		quoted = strings.TrimSuffix(quoted, `"`) + "\xff\""
	}
	return quoted
}
