package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxListed is the most files of one folder that are named one by one.
const maxListed = 20

const submoduleMode = "160000"

// unseenFiles describes what no commit holds although git status shows nothing: the ignored files, those whose
// changes git was told to overlook, and those in the folder of a submodule that is not checked out.
func (w *Workspace) unseenFiles(ctx context.Context) (lines []string, err error) {
	if !exists(w.Tree()) {
		return nil, nil
	}
	ignored, errIgnored := w.git().Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	tracked, errTracked := w.git().Run(ctx, "ls-files", "-z", "-v", "--stage")
	names := strings.Split(ignored, "\x00")
	for entry := range strings.SplitSeq(tracked, "\x00") {
		switch stage, name, _ := strings.Cut(entry, "\t"); {
		case !strings.HasPrefix(stage, "H "):
			names = append(names, name)
		case strings.HasPrefix(stage, "H "+submoduleMode) && !exists(filepath.Join(w.Tree(), name, ".git")):
			names = append(names, name+"/")
		}
	}
	folder := "" // git may name a folder and then what is in it
	for _, name := range slices.Sorted(slices.Values(names)) {
		if name == "" || folder != "" && strings.HasPrefix(name, folder) || !exists(filepath.Join(w.Tree(), name)) {
			continue
		}
		if strings.HasSuffix(name, "/") {
			folder = name
		}
		found, errWalk := w.filesAt(name)
		lines, err = append(lines, found...), errors.Join(err, errWalk)
	}
	return lines, errors.Join(errIgnored, errTracked, err)
}

// largeFiles names the objects of Git LFS that only the mirror has. A fetch brings the commits and leaves these behind.
func (w *Workspace) largeFiles() (files []string) {
	objects, _ := fs.Glob(os.DirFS(w.GitDir()), "lfs/objects/*/*/*") // the pattern is valid
	for _, object := range objects {
		if !exists(filepath.Join(w.Common, object)) {
			files = append(files, filepath.Join("..", mirrorName, object))
		}
	}
	return files
}

// filesAt names the files at or below a name, or counts them if they are many.
func (w *Workspace) filesAt(name string) (files []string, err error) {
	count := 0
	err = filepath.WalkDir(filepath.Join(w.Tree(), name), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			if count++; count <= maxListed {
				files = append(files, strings.TrimPrefix(path, w.Tree()+"/"))
			}
		}
		return err
	})
	if count > maxListed {
		return []string{fmt.Sprintf("%s (%d files)", name, count)}, err
	}
	return files, err
}
