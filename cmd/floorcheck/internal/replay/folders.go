package replay

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// Where a command is taken to have run when its file does not say.
const (
	defaultHome    = "/home/user"
	defaultProject = defaultHome + "/code/project"
)

var (
	homeOf        = regexp.MustCompile(`^(/(Users|home)/[^/]+|/root)(/|$)`)
	temporaryTree = regexp.MustCompile(`^(/private)?/(tmp|var/tmp|var/folders)(/|$)`)
	nameCharacter = regexp.MustCompile(`^[\pL\pN_.@+~-]`)
)

// A folderMover rebuilds the folders that commands ran in under a scratch root, and
// moves the paths in each command along with them. A hook that writes to its
// home or project then touches nothing real, and judges the same relations.
type folderMover struct {
	root     string // outside the temporary trees
	tempRoot string // inside one, for folders that were
}

func newFolderMover(scratch *probe.Scratch) (folderMover, error) {
	var s folderMover
	var errs [2]error
	for i, root := range []*string{&s.root, &s.tempRoot} {
		empty := corpus.Fixture{Home: "{{root}}", Cwd: "{{root}}", InTemp: root == &s.tempRoot}
		_, *root, errs[i] = scratch.VectorCall(probe.Claude, corpus.Vector{Fixture: empty})
	}
	return s, cmp.Or(errs[:]...)
}

func (s folderMover) moved(dir string) string {
	if temporaryTree.MatchString(dir) {
		return s.tempRoot + dir
	}
	return s.root + dir
}

// restore turns the paths in a hook's words back into the recorded ones.
func (s folderMover) restore(text string) string {
	return strings.NewReplacer(s.root, "", s.tempRoot, "").Replace(text)
}

// usable returns a recorded folder in clean form, or nothing if it cannot be rebuilt here.
func usable(dir string) string {
	dir = path.Clean(dir)
	tooLong := len(dir) > 700 || slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return len(name) > 255 })
	if !path.IsAbs(dir) || dir == "/" || tooLong || strings.ContainsAny(dir, "\x00\\") {
		return ""
	}
	return dir
}

func (s folderMover) call(q hookInput) probe.Call {
	dir := usable(q.dir)
	project := cmp.Or(usable(q.project), dir)
	home := strings.TrimSuffix(cmp.Or(homeOf.FindString(project), homeOf.FindString(dir)), "/")
	return probe.Call{
		Command: s.movePaths(q.command, home, project, dir),
		Home:    s.moved(cmp.Or(home, defaultHome)),
		Project: s.moved(cmp.Or(project, defaultProject)),
		Dir:     s.moved(cmp.Or(dir, project, defaultProject)),
		Env:     []string{"TMPDIR=" + s.tempRoot},
	}
}

func makeFolders(call probe.Call) error {
	return cmp.Or(os.MkdirAll(call.Home, 0o700), os.MkdirAll(call.Project, 0o700), os.MkdirAll(call.Dir, 0o700))
}

// movePaths moves each path that starts with one of the folders, as a whole name.
func (s folderMover) movePaths(command string, folders ...string) string {
	var out strings.Builder
	for i := 0; i < len(command); i++ {
		if command[i] == '/' && (i == 0 || !continuesPath(command[i-1])) {
			if at := slices.IndexFunc(folders, func(folder string) bool { return startsWithFolder(command[i:], folder) }); at >= 0 {
				out.WriteString(strings.TrimSuffix(s.moved(folders[at]), folders[at]))
			}
		}
		out.WriteByte(command[i])
	}
	return out.String()
}

// continuesPath reports whether a slash after b is in the middle of a path, as in a/b or ${X}/b.
func continuesPath(b byte) bool {
	return b >= 0x80 || b == '/' || b == '}' || b == ')' || b == '*' || nameCharacter.Match([]byte{b})
}

// startsWithFolder also knows the folder with its spaces escaped.
func startsWithFolder(text, folder string) bool {
	rest, ok := strings.CutPrefix(text, folder)
	if !ok {
		rest, ok = strings.CutPrefix(text, strings.ReplaceAll(folder, " ", `\ `))
	}
	return ok && folder != "" && !nameCharacter.MatchString(rest)
}
