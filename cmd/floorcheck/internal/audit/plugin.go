package audit

import (
	"path"
	"strings"
)

// peek reads a file that is no settings layer. It returns nil if that fails.
func (m *machine) peek(p string, read syntax) object {
	text, _, err := m.read(p, maxSettings)
	if err != nil {
		return nil
	}
	doc, _ := read(text)
	return doc
}

// loadPlugin returns a plugin's hooks: those in the usual files, and those that its manifest names or holds.
func (s *survey) loadPlugin(dir, manifest string, f format, more ...string) []*source {
	names := append(more, "hooks/hooks.json")
	switch declared := at(s.peek(path.Join(dir, manifest), f.syntax), "hooks").(type) {
	case string:
		names = append(names, declared)
	case []any:
		for _, name := range declared {
			names = append(names, textAt(name))
		}
	case object:
		names = append(names, manifest)
	}
	var sources []*source
	for _, name := range names {
		p, use := path.Join(dir, name), f
		if name == manifest {
			use.shape = nil
		}
		if !strings.HasPrefix(p, dir+"/") {
			continue
		}
		if src := s.load(p, userScope, use); src != nil {
			src.plugin = dir
			sources = append(sources, src)
		}
	}
	return sources
}

func (src *source) disabledPlugin() {
	src.notes.add(fault, "off.plugin", src.name, "The plugin is installed but not enabled, so its hooks are never called.", "Enable the plugin.")
}

// unconfirmedPlugin is for a client that does not document where it records which plugins are on.
func (src *source) unconfirmedPlugin() {
	src.notes.add(doubt, "plugin.enabled", src.name, "Whether this plugin is enabled cannot be read from the disk.",
		"Wire the gate into the agent's own settings.")
}
