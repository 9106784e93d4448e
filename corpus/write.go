package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"
)

// Marshal returns a file that [LoadPath] reads back, with one vector a line.
// The vectors must be valid and share one Family and Note. Fixtures other than
// the built-in ones are written into the file, and need names of their own.
func Marshal(vectors []Vector) ([]byte, error) {
	l, err := newLoader()
	if err != nil {
		return nil, err
	}
	file, err := gather(vectors, l.fixtures)
	if err != nil {
		return nil, err
	}
	data, err := file.encode()
	if err != nil {
		return nil, err
	}
	if err := l.add(data); err != nil {
		return nil, err
	}
	return data, nil
}

func gather(vectors []Vector, builtin map[string]Fixture) (familyFile, error) {
	if len(vectors) == 0 {
		return familyFile{}, errors.New("no vectors")
	}
	file := familyFile{Version: formatVersion, Family: vectors[0].Family, Note: vectors[0].Note, Fixtures: map[string]Fixture{}}
	for _, v := range vectors {
		f := v.Fixture
		f.Mode = ""
		earlier, defined := file.Fixtures[f.Name]
		switch {
		case v.Family != file.Family || v.Note != file.Note:
			return file, fmt.Errorf("vector %q: one file holds one family and one note", v.ID)
		case !utf8.ValidString(v.Command):
			return file, fmt.Errorf("vector %q: JSON cannot hold a command that is not UTF-8", v.ID)
		case defined && !reflect.DeepEqual(earlier, f):
			return file, fmt.Errorf("vector %q: two different fixtures are named %q", v.ID, f.Name)
		case defined || !reflect.DeepEqual(builtin[f.Name], f) || f.Name == "":
			file.Fixtures[f.Name] = f
		}
		file.Vectors = append(file.Vectors, v.record())
	}
	return file, nil
}

func (file familyFile) encode() ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	records := file.Vectors
	file.Vectors = nil
	if err := enc.Encode(file); err != nil {
		return nil, err
	}
	out.Truncate(out.Len() - len("}\n"))
	separator := ",\"vectors\":[\n"
	for _, r := range records {
		out.WriteString(separator)
		if err := enc.Encode(r); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - len("\n"))
		separator = ",\n"
	}
	out.WriteString("\n]}\n")
	if out.Len() > maxInputBytes {
		return nil, fmt.Errorf("more than %d MiB of vectors", maxInputBytes>>20)
	}
	return out.Bytes(), nil
}
