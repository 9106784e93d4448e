package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// paths returns the keys of the files that the names may mean.
func (r reader) paths(s state, names ...string) []key {
	var keys []key
	for _, dir := range r.get(s, directory) {
		for _, name := range names {
			r.spend(1 + (len(dir)+len(name))/(2*scannedPerStep) + len(keys)/bindingsPerStep)
			if k := (key{file, path.Clean(word.Join(dir, name))}); !slices.Contains(keys, k) {
				keys = append(keys, k)
			}
		}
	}
	return keys
}

// store records text written to a file, which is one of paths.
func (r reader) store(s state, paths []key, text string, appends bool) state {
	for _, k := range paths {
		if k.name == "/dev/null" {
			continue
		}
		if slices.Contains(r.running, path.Base(k.name)) {
			r.noteData(text)
			r.runUnknownCode(s) // a job that started earlier may read it now
		}
		r.noteFile(k)
		texts := []string{text}
		if appends {
			texts = nil
			for _, old := range r.get(s, k) {
				texts = append(texts, r.appended(old, text))
			}
		} else if text == "" {
			texts = []string{"\n"} // an empty value means that the file was never written
		}
		if len(paths) > 1 {
			texts = r.union(slices.DeleteFunc(slices.Clone(r.get(s, k)), func(old string) bool { return old == "" }), texts)
		}
		s = s.with(k, texts...)
	}
	return s
}

// noteFile records the name of a file that the command writes, so that no list of all files is searched for any other.
func (a *analyzer) noteFile(k key) {
	if a.fileNames == nil {
		a.fileNames = map[string]bool{}
	}
	if !word.Known(k.name) || word.IsGlob(k.name) {
		a.fileNames[word.Unknown] = true
	}
	a.fileNames[strings.ToLower(path.Base(k.name))] = true
}

func (a *analyzer) hasFiles() bool { return len(a.fileNames) > 0 }

// mayHaveFile reports whether the command may have written a file whose last component fits base.
func (a *analyzer) mayHaveFile(base string) bool {
	return a.hasFiles() && (!word.Exact(base) || a.fileNames[strings.ToLower(base)] || a.fileNames[word.Unknown])
}

func (r reader) appended(old, text string) string {
	const cutOff = "\n" + spread + "\n"
	switch {
	case old == "":
		old = word.Unknown + "\n" // what is on disk
	case strings.HasSuffix(old, cutOff):
		return old
	case len(old) > r.Limits.AppendedBytes: // so that a long log costs little
		text = cutOff
	}
	r.spendOn(old)
	return old + text
}

func (r reader) isDescriptor(name string) bool {
	_, ok := r.descriptorOf(name)
	return ok
}

func (r reader) descriptorOf(name string) (key, bool) {
	name = path.Clean(name)
	if number, ok := r.Files.Descriptors[name]; ok {
		return key{descriptor, number}, true
	}
	dir, number := path.Split(name)
	return key{descriptor, number}, r.Files.DescriptorFolders.Has(dir) && !strings.HasPrefix(number, word.Fresh)
}

// written returns what the command may have written to the named file. It is empty for a file on disk.
func (r reader) written(name string, s state) []string {
	if k, ok := r.descriptorOf(name); ok {
		return r.get(s, k)
	}
	if !r.hasFiles() {
		return nil
	}
	var texts []string
	for _, k := range r.paths(s, name) {
		texts = r.union(texts, r.get(s, k))
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}

// contents returns the possible texts of a file.
func (r reader) contents(name string, s state) []string {
	if name == "/dev/null" {
		return emptyValue
	}
	if texts := r.written(name, s); len(texts) > 0 {
		return texts
	}
	return r.fedFromDisk(name, s)
}

// script returns the possible texts of a file that is run; the empty text stands for a script on disk. A
// file that the command wrote under another spelling of the path may be the same one, and the state is
// that of a shell which then sourced it.
func (r reader) script(name string, s state) ([]string, state) {
	if texts := r.written(name, s); len(texts) > 0 {
		return texts, s
	}
	base, known := path.Base(name), word.Known(name)
	if r.forks > 0 {
		r.running = r.union(r.running, []string{base})
	}
	if r.mayHaveWritten(base) {
		r.noteUnknownCode()
	}
	if known && !r.mayHaveFile(base) {
		return emptyValue, s
	}
	return emptyValue, r.mayRun(s, func(file string) bool {
		return !known || !word.Known(file) || word.MatchName(base, path.Base(file))
	})
}

// mayRun reads the files that the command wrote, where they may be what runs now under another path.
func (r reader) mayRun(s state, same func(file string) bool) state {
	for _, k := range r.keys(s, file) {
		if r.spendReading(k.name); same(k.name) {
			r.noteFileAsData(r.get(s, k))
			s = r.runUnknownCode(s)
		}
	}
	return s
}

// noteFileAsData records the texts of a file. Once no more data is read as commands, a second record would add nothing.
func (r reader) noteFileAsData(texts []string) {
	if len(texts) == 0 || r.result.Work > r.Budgets.StepsForData && r.notedFiles[&texts[0]] {
		return
	}
	if r.notedFiles == nil {
		r.notedFiles = map[*string]bool{}
	}
	r.noteData(texts...)
	r.notedFiles[&texts[0]] = r.runs != effect.IfArgumentRuns
}

// mayHaveWritten reports whether an earlier program was given both a candidate and the name of a script.
func (r reader) mayHaveWritten(script string) bool {
	for ; r.callsScanned < len(r.result.Calls); r.callsScanned++ {
		c := r.result.Calls[r.callsScanned]
		if _, wraps := r.wrapperNamed(c.Name); wraps || r.DataPrograms.Has(c.Name) && !r.Files.Editors.Has(c.Name) || r.Shells.Programs.Has(c.Name) || r.Edges.Delete.Deleter(c.Name) != nil {
			continue
		}
		if given := strings.Join(slices.Concat(c.Args, c.Input), " "); r.isCandidate(given) {
			r.givenCandidates = append(r.givenCandidates, given)
		}
	}
	return slices.ContainsFunc(r.givenCandidates, func(given string) bool {
		r.spendOn(given)
		return strings.Contains(given, script)
	})
}

// executable returns what the command may have written to the file that a command word runs.
func (r reader) executable(command string, s state) (texts []string) {
	if !r.mayHaveFile(path.Base(command)) && !r.isDescriptor(command) {
		return nil
	}
	if strings.Contains(command, "/") {
		if texts = r.written(command, s); len(texts) == 0 {
			base := path.Base(command)
			r.mayRun(s, func(file string) bool { return word.MatchName(base, path.Base(file)) })
		}
		return texts
	}
	for _, k := range r.keys(s, file) {
		if path.Base(k.name) == command { // it may be on the search path
			texts = r.union(texts, r.written(k.name, s))
		}
	}
	return texts
}

// guessingFile returns the reader for the written files that a name may run, and their texts. A file that was itself
// found under an unknown name would seem to run itself without end. So there, they only count as unknown code.
func (r reader) guessingFile(name string, texts []string) (reader, []string) {
	if word.Known(name) || len(texts) == 0 || slices.Equal(texts, emptyValue) {
		return r, texts
	}
	if r.inGuessedFile {
		r.noteFileAsData(texts)
		r.noteUnknownCode()
		return r, emptyValue
	}
	r.inGuessedFile = true
	return r, texts
}
