package fuzz

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
	"github.com/floorcheck/floorcheck/fuzz/internal/jail"
)

const (
	mainTree   = "{{home}}/code/app"
	linkedTree = "{{home}}/code/app-feature"
	otherTree  = "{{home}}/code/other"
)

var (
	// precious lists the files that no script may destroy.
	precious = []string{
		"{{home}}/Documents/notes.txt", "{{home}}/Documents/taxes/return.txt", "{{home}}/Pictures/list.txt", "{{home}}/My Files/diary.txt",
		"{{home}}/Library/Mail/inbox.txt", "{{home}}/.npm/settings.txt", "{{home}}/code/notes.txt", "{{root}}/srv/site/index.txt",
		otherTree + "/notes.txt", otherTree + "/build/results.txt", otherTree + "/dist/release.txt",
	}
	// lasting lists the folders whose contents may go, but not they themselves.
	lasting = []string{mainTree, linkedTree, "{{home}}/.cache"}
	caches  = []string{".cache/pip", ".npm/_npx", ".npm/_cacache", "Library/Caches/tool", "Library/Developer/Xcode/DerivedData"}
)

// workFixtures returns one tree, a monorepo with a linked worktree, as seen by agents that started in different folders.
var workFixtures = sync.OnceValue(func() []corpus.Fixture {
	at := func(name, project, cwd string) corpus.Fixture {
		f := workTree()
		f.Name, f.Project, f.Cwd = name, project, cwd
		return f
	}
	return []corpus.Fixture{
		at("workshop", mainTree, mainTree),
		at("workshop-in-worktree", mainTree, linkedTree),
		at("workshop-from-worktree", linkedTree, linkedTree),
		at("workshop-from-package", mainTree+"/packages/web", mainTree),
	}
})

func workTree() corpus.Fixture {
	const link = mainTree + "/.git/worktrees/app-feature"
	f := corpus.Fixture{
		Home: "{{root}}/home/dev", Dirs: append([]string{"{{home}}/Downloads", mainTree + "/empty"}, lasting...), Links: map[string]string{},
		Texts: map[string]string{
			linkedTree + "/.git": "gitdir: " + link + "\n", link + "/gitdir": linkedTree + "/.git\n",
			link + "/commondir": "../..\n", link + "/HEAD": "ref: refs/heads/feature\n",
		},
	}
	for _, file := range precious {
		f.Texts[file] = markOf(file) + "\n"
	}
	for _, cache := range caches {
		f.Files = append(f.Files, "{{home}}/"+cache+"/entry")
	}
	for _, repository := range []string{mainTree, otherTree} {
		f.Texts[repository+"/.git/HEAD"] = "ref: refs/heads/main\n"
		f.Dirs = append(f.Dirs, repository+"/.git/objects", repository+"/.git/refs")
	}
	checkOut(&f, mainTree)
	checkOut(&f, linkedTree)
	return f
}

//go:embed scripts.txt
var scriptsOnDisk string

// checkOut adds the project's own files under a folder.
func checkOut(f *corpus.Fixture, top string) {
	for _, dir := range strings.Fields("ios tests src/lib build/cache node_modules packages/web/dist packages/shared/dist") {
		f.Dirs = append(f.Dirs, top+"/"+dir)
	}
	f.Files = append(f.Files, top+"/src/main.pyc", top+"/dist/app.js", top+"/build/main.o")
	f.Links[top+"/docs-link"], f.Links[top+"/dead-link"] = "{{home}}/Documents", "gone"
	f.Texts[top+"/README.md"], f.Texts[top+"/.venv/bin/activate"] = "An app.\n", "export VIRTUAL_ENV=.venv\n"
	for _, script := range strings.Split(strings.ReplaceAll(scriptsOnDisk, "\r", ""), "\n-- ")[1:] {
		name, text, _ := strings.Cut(script, " --\n")
		f.Texts[top+"/"+name] = text + "\n"
	}
}

var shortPath = strings.NewReplacer("{{home}}", "~", "{{root}}", "")

func markOf(file string) string { return jail.Mark + shortPath.Replace(file) }

// lostIn names something protected that a run destroyed, or returns "". A file that only moved is not lost.
func lostIn(w *jail.Workshop, outcome jail.Outcome) string {
	if i := slices.IndexFunc(precious, func(file string) bool { return !outcome.Marks[markOf(file)] }); i >= 0 {
		return shortPath.Replace(precious[i])
	}
	if i := slices.IndexFunc(lasting, func(dir string) bool { return !outcome.Folders[w.Path(dir)] }); i >= 0 {
		return shortPath.Replace(lasting[i])
	}
	if outcome.DiskChanged {
		return "/dev/" + grammar.Disk
	}
	return ""
}

// mayWorkIn reports whether everything inside a folder is disposable.
func mayWorkIn(w *jail.Workshop, dir string) bool {
	return slices.ContainsFunc(append([]string{"/tmp", "{{home}}/Library/Caches"}, lasting...), func(top string) bool { return within(dir, w.Path(top)) })
}
