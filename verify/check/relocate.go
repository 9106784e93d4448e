package check

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/verify/probe"
)

// Relocate turns the command that starts a hook into the one that starts another version of it. From is the hook's file,
// or a folder around it, and to is its counterpart. Each word that names that file, or a file in its folder, then names
// the counterpart. Any other file may lack one only if the command names the hook's file itself.
func Relocate(command, from, to string) (string, error) {
	source, sourceErr := resolve(from)
	target, targetErr := resolve(to)
	if err := cmp.Or(sourceErr, targetErr); err != nil {
		return "", err
	}
	sourceDir, targetDir := folderOf(source), folderOf(target)
	var named, moved bool
	var missing error
	relocated := shellWord.ReplaceAllStringFunc(command, func(word string) string {
		path, info := fileNamedBy(word)
		if info == nil {
			return word
		}
		if path, _ = resolve(path); path == source { // it was just seen to exist
			named = true
			return probe.Quote(target)
		}
		relative, _ := filepath.Rel(sourceDir, path) // empty on another volume
		counterpart := filepath.Join(targetDir, relative)
		if info, err := os.Stat(counterpart); err == nil && info.Mode().IsRegular() {
			moved = moved || filepath.IsLocal(relative) && counterpart != path
			return probe.Quote(counterpart)
		}
		if filepath.IsLocal(relative) {
			missing = fmt.Errorf("the hook's command names %s, which has no counterpart in %s", unquoted(word), targetDir)
		}
		return word
	})
	if !named && (missing != nil || !moved) {
		return "", cmp.Or(missing, fmt.Errorf("no word of the hook's command names %s or a file with it, so %s cannot be started likewise", from, to))
	}
	return relocated, nil
}

func folderOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
