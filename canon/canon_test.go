package canon

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"
)

var forms = map[string]string{
	` { "b" : [ ] , "a" : { } } `:             `{"a":{},"b":[]}`,
	`[true,false,null]`:                       `[true,false,null]`,
	`"<>&\/"`:                                 `"<>&/"`,
	"\"\x7fé\u2028😀\ufffd\"":                  `"\u007f\u00e9\u2028\ud83d\ude00\ufffd"`,
	`"\u0008\u000C\n\r\t\u001F\u0022\\"`:      `"\b\f\n\r\t\u001f\"\\"`,
	`{"😀":1,"～":2,"Z":3,"z":4,"":5}`:          `{"":5,"Z":3,"z":4,"\uff5e":2,"\ud83d\ude00":1}`,
	`[9007199254740993,-0,-0.0,0e0]`:          `[9007199254740993,0,-0.0,0.0]`,
	`1000000000000000000000`:                  `1000000000000000000000`,
	`[1.0,1e2,1.50,1E+16,9999999999999998.0]`: `[1.0,100.0,1.5,1e+16,9999999999999998.0]`,
	`[0.0001,0.00001,1e-7,5e-324,1e-400]`:     `[0.0001,1e-05,1e-07,5e-324,0.0]`,
}

func TestForm(t *testing.T) {
	for text, want := range forms {
		if got, err := Form([]byte(text)); err != nil || string(got) != want {
			t.Errorf("Form(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "line 1, column 1: expected a value, but the text ends",
		"{\r\n\"é\":1, \"\\u00e9\":2}":   `line 2, column 8: duplicate key "é"`,
		"{}\r\r x":                       "line 3, column 2: expected the end of the document",
		"[1,\n]":                         "line 1, column 3: JSON allows no trailing comma",
		"// note\n{}":                    "no comments",
		`"\ud800"`:                       "column 2: \\ud800 is half of a surrogate pair",
		`"\udc00\ud800"`:                 "half of a surrogate pair",
		`"\ud800\u0041"`:                 "half of a surrogate pair",
		"\"caf\xe9\"":                    "column 5: byte 0xe9 is not valid UTF-8",
		"\"\xed\xa0\x80\"":               "not valid UTF-8",
		"\xff\xfe\"\x00\x00\xd8\"\x00":   "save it as UTF-8",
		"\xff\xfe1\x002":                 "save it as UTF-8",
		"1\x00":                          "save it as UTF-8",
		"\xff\xfe\x00\x001\x00\x00\x00":  "save it as UTF-8",
		"\"a\nb\"":                       "must be escaped",
		`"C:\Users"`:                     "invalid escape",
		`"\u+123"`:                       "invalid escape",
		`"\`:                             "invalid escape",
		`"open`:                          "expected a closing quote",
		`{'a':1}`:                        "a key in double quotes",
		`{"a" 1}`:                        "expected ':'",
		"NaN":                            "expected a value",
		"-Infinity":                      "expected a digit",
		"1e400":                          "too large",
		"01":                             "expected the end",
		"1.":                             "expected a digit",
		"1e+":                            "expected a digit",
		strings.Repeat("9", maxDigits+1): "longer than 4300 digits",
		strings.Repeat("[", 1<<20):       "column 201: nested more than 200 deep",
		strings.Repeat(" ", MaxSize+1):   "larger than 32 MiB",
	} {
		if got, err := Form([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Form(%.40q) = %.40s, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestDeepestDocument(t *testing.T) {
	text := strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth)
	if got, err := Form([]byte(text)); err != nil || string(got) != text {
		t.Errorf("Form = %.20s, %v; want the text unchanged", got, err)
	}
}

func TestSavedFilesReadAsTheCleanOne(t *testing.T) {
	const want = `{"a":"\u00e9\ud83d\ude00"}`
	const text = "{\r\n\t\"a\": \"é😀\"\r\n}\r\n"
	files := [][]byte{[]byte(text), []byte("\ufeff" + text)}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		file, err := binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+text)))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	for _, file := range files {
		if got, err := Form(file); err != nil || string(got) != want {
			t.Errorf("Form(%q) = %s, %v; want %s", file, got, err, want)
		}
	}
}

func TestMarshalRefusals(t *testing.T) {
	cycle := []any{nil, nil}
	cycle[0], cycle[1] = cycle, cycle
	for i, value := range []any{1.0, "\xff", json.Number("1x"), json.Number(""), cycle, map[string]any{"\xff": nil}} {
		if got, err := Marshal(value); err == nil {
			t.Errorf("value %d: Marshal = %s, want an error", i, got)
		}
	}
}

// FuzzForm asserts that the form is ASCII JSON and is its own form.
func FuzzForm(f *testing.F) {
	for text := range forms {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		form, err := Form(text)
		if err != nil {
			return
		}
		if !json.Valid(form) || bytes.ContainsFunc(form, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Errorf("the form %q is not ASCII JSON", form)
		}
		if again, err := Form(form); err != nil || !bytes.Equal(again, form) {
			t.Errorf("the form %q became %q, %v", form, again, err)
		}
	})
}
