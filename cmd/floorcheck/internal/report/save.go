package report

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

var formatOfExtension = map[string]Format{".json": JSON, ".xml": JUnit, ".md": Markdown, ".html": HTML, ".htm": HTML, ".sarif": SARIF}

// FormatOf returns the format that a file's extension stands for.
func FormatOf(path string) Format {
	if path = strings.ToLower(path); strings.HasSuffix(path, ".intoto.json") {
		return InToto
	}
	return cmp.Or(formatOfExtension[filepath.Ext(path)], Text)
}

// Save writes the report to a file. Without a format, the file's extension decides.
// A regular file is replaced by rename, so that a failed write leaves the old report whole.
func (r *Report) Save(path string, format Format) error {
	format = cmp.Or(format, FormatOf(path))
	if role := roleOf(r.Inputs, path); role != "" && role != "baseline" {
		return fmt.Errorf("it is this run's %s", role)
	}
	mode := os.FileMode(0o666)
	if old, err := os.Lstat(path); err == nil {
		if !old.Mode().IsRegular() {
			return r.writeFile(path, format, os.O_TRUNC, mode)
		}
		mode = old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(path), ".floorcheck-"+rand.Text())
	defer func() { _ = os.Remove(draft) }() // gone already, if all went well
	if err := r.writeFile(draft, format, os.O_EXCL, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func (r *Report) writeFile(path string, format Format, flag int, mode os.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, mode)
	if err != nil {
		return err
	}
	return errors.Join(r.Write(file, format), file.Close())
}

// roleOf names the input that path is, if it is one.
func roleOf(inputs []verify.Input, path string) string {
	target, err := os.Stat(path)
	if err != nil {
		return ""
	}
	for _, in := range inputs {
		if info, err := os.Stat(in.Name); err == nil && os.SameFile(info, target) {
			return in.Role
		}
	}
	return ""
}
