package agents

import (
	"path"
	"strings"
)

// loadPlugin returns a plugin's hooks: those in the usual files, and those that its manifest names or holds.
func (s *Settings) loadPlugin(dir, manifest string, how format, more ...string) []*File {
	names := append(more, "hooks/hooks.json")
	switch declared := at(s.peek(path.Join(dir, manifest), how.syntax), "hooks").(type) {
	case string:
		names = append(names, declared)
	case []any:
		for _, name := range declared {
			names = append(names, textAt(name))
		}
	case object:
		names = append(names, manifest)
	}
	var files []*File
	for _, name := range names {
		p, use := path.Join(dir, name), how
		if name == manifest {
			use.rule = nil
		}
		if !strings.HasPrefix(p, dir+"/") {
			continue
		}
		if f := s.load(p, UserScope, use); f != nil {
			f.Plugin = dir
			files = append(files, f)
		}
	}
	return files
}

func (f *File) disabledPlugin() {
	f.notes.Add(Failed, "off.plugin", f.Name, "The plugin is installed but not enabled, so its hooks are never called.", "Enable the plugin.")
}

// unconfirmedPlugin is for an agent that does not document where it records which plugins are on.
func (f *File) unconfirmedPlugin() {
	f.notes.Add(Inconclusive, "plugin.enabled", f.Name, "Whether this plugin is enabled cannot be read from the disk.",
		"Wire the gate into the agent's own settings.")
}
