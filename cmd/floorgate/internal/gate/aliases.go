package gate

import (
	"cmp"
	"sync"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
)

// withGitAliases returns the call as the layers above the floor see it: git has the aliases of its configuration files.
func (g *Gate) withGitAliases(c toolCall) toolCall {
	if c.command.Effects == nil {
		return c
	}
	home, locator, read := c.locator.Machine().Folder(g.Home), sync.OnceValue(c.locator.Fresh), c.locator.FileReader()
	aliases := gitcall.Aliases{Home: home}
	aliases.Files = func(dir string) []string {
		configs := home + "/.config"
		if g.Layers != nil {
			configs = cmp.Or(g.Layers.Getenv("XDG_CONFIG_HOME"), configs)
		}
		return []string{"/etc/gitconfig", configs + "/git/config", home + "/.gitconfig", locator().RepositoryConfig(dir)}
	}
	aliases.Read = func(file string) string {
		for _, f := range read(effect.In("/"), file) {
			return f.Text
		}
		return ""
	}
	effects := *c.command.Effects
	effects.Calls = aliases.Define(effects.Calls)
	c.command.Effects = &effects
	return c
}
