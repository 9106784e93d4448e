package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
	"github.com/floorcheck/floorcheck/verify"
)

// MaxBytes is the size of the largest JSON report that is read.
const MaxBytes = 256 << 20

func writeJSON(out io.Writer, value any) error {
	var data bytes.Buffer
	enc := json.NewEncoder(&data)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(value); err != nil {
		return err
	}
	// JSON lets C1 controls and direction overrides through, and it is often read on a terminal.
	text := data.String()
	for {
		i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
		if i < 0 {
			_, err := io.WriteString(out, text)
			return err
		}
		hidden, size := utf8.DecodeRuneInString(text[i:])
		fmt.Fprint(out, text[:i])
		for _, unit := range utf16.AppendRune(nil, hidden) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
		text = text[i+size:]
	}
}

// ReadFile reads a JSON report strictly, and describes the file as an input in the given role.
func ReadFile(role, path string) (*Report, verify.Input, error) {
	raw, err := bounded.File(path, MaxBytes)
	var r *Report
	if err == nil {
		r, err = parse(raw)
	}
	if err != nil {
		return nil, verify.Input{}, fmt.Errorf("%s: %w", path, err)
	}
	return r, verify.NewInput(role, path, raw), nil
}

// Read reads a JSON report. It refuses another schema version, an unknown or
// repeated key, and a status that the findings do not bear out.
func Read(in io.Reader) (*Report, error) {
	raw, err := bounded.Stream(in, MaxBytes)
	if err != nil {
		return nil, err
	}
	return parse(raw)
}

func parse(raw []byte) (*Report, error) {
	data, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(data); err != nil {
		return nil, err
	}
	if err := checkKeys(json.NewDecoder(bytes.NewReader(data))); err != nil {
		return nil, err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	var r Report
	if err := dec.Decode(&r); err != nil {
		return nil, fmt.Errorf("not a report that this floorcheck can read: %w", err)
	}
	if err := r.validate(); err != nil {
		return nil, err
	}
	return &r, nil
}

// checkVersion comes first, so that a newer report is refused for its version and not for its keys.
func checkVersion(data []byte) error {
	var head struct {
		Version *int `json:"schema_version"`
	}
	const hint = "write one with --format json"
	switch err := json.Unmarshal(data, &head); {
	case !utf8.Valid(data):
		return errors.New("not UTF-8, so not a JSON report; " + hint)
	case err != nil:
		return fmt.Errorf("not a JSON report: %w; %s", err, hint)
	case head.Version == nil:
		return errors.New("not a floorcheck report, since it has no schema_version; " + hint)
	case *head.Version != SchemaVersion && *head.Version != versionWithMachines:
		return fmt.Errorf("the report has schema version %d, and this floorcheck reads up to version %d", *head.Version, versionWithMachines)
	}
	return nil
}

// checkKeys refuses what encoding/json would let by: a repeated key, or one in
// another letter case. checkVersion has already bounded the nesting.
func checkKeys(dec *json.Decoder) error {
	open, err := dec.Token()
	if err != nil || open != json.Delim('{') && open != json.Delim('[') {
		return err
	}
	seen := map[string]bool{}
	for dec.More() {
		if open == json.Delim('{') {
			token, err := dec.Token()
			if err != nil {
				return err
			}
			key, _ := token.(string)
			if seen[key] || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
				return fmt.Errorf("key %q is repeated or unknown", clip(key))
			}
			seen[key] = true
		}
		if err := checkKeys(dec); err != nil {
			return err
		}
	}
	_, err = dec.Token()
	return err
}

func (r *Report) validate() error {
	if r.Tool.Name == "" || r.Inputs == nil || r.Results == nil {
		return errors.New("the report lacks its tool, inputs or results")
	}
	for i, result := range r.Results {
		if err := validateResult(result); err != nil {
			return fmt.Errorf("result %d: %w", i+1, err)
		}
	}
	if want := overall(r.Results); r.Status != want {
		return fmt.Errorf("the report's status is %q, but its results give %q", r.Status, want)
	}
	return r.validateMachines()
}

func validateResult(r verify.Result) error {
	if !slices.Contains(verify.Kinds(), r.Kind) && !measures(r.Kind) {
		return fmt.Errorf("unknown kind %q", r.Kind)
	}
	seen := map[[3]string]bool{}
	for _, f := range r.Findings {
		key := [3]string{f.Group, f.Subject, f.ID}
		switch {
		case f.ID == "" || seen[key]:
			return fmt.Errorf("finding id %q is empty or repeated", f.ID)
		case !f.Status.Valid():
			return fmt.Errorf("finding %q has no status", f.ID)
		case f.Known && (f.Status != verify.Fail || r.Kind != verify.Behaviour):
			return fmt.Errorf("finding %q is marked as known, and is no failure of behaviour", f.ID)
		case !slices.Contains([]string{"", "pass", "ask", "deny"}, f.Effect):
			return fmt.Errorf("finding %q has the unknown effect %q", f.ID, f.Effect)
		}
		seen[key] = true
	}
	if r.Rates != verify.RatesOf(r.Findings) {
		return errors.New("its findings give other rates")
	}
	if r.Status == verify.Pass && verify.Count(r.Findings).Passed == 0 {
		return errors.New("it passes, but none of its findings does")
	}
	if r.Status != shownStatus(r) {
		return fmt.Errorf("its status is %q, but its content gives %q", r.Status, shownStatus(r))
	}
	return nil
}
