package gate_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
)

// under returns the gate with a policy, and the request for a command in the standard fixture.
func under(p policy.Policy, command string) (*gate.Gate, harness.Request) {
	g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: command, Fixture: standard()})
	return layered(g, p), req
}

// holdLines judges each line of a text, and wants the given rule to stop it, or none if that is empty.
func holdLines(t *testing.T, p policy.Policy, extra memory, rule, lines string) {
	t.Helper()
	for command := range strings.Lines(strings.TrimSpace(lines)) {
		g, req := under(p, strings.TrimSpace(command))
		disk := maps.Clone(diskOf(standard()))
		for name, entry := range extra {
			disk.add(g.Home+"/"+name, entry)
		}
		g.Filesystem = disk
		got, d := "", g.Decide(req)
		if d.Verdict != ruling.Pass {
			got = d.Rulings[0].Rule
		}
		if got != rule {
			t.Errorf("%s: stopped by %q, want %q\n%s", req.Command, got, rule, d.Message())
		}
	}
}

func TestNamedInstalls(t *testing.T) {
	p := policy.Policy{Refused: map[gateconfig.Registry][]string{
		gateconfig.NPM: {"bad", "@org/bad", "@evil/*", "create-bad-app"}, gateconfig.PyPI: {"Bad_Pkg"}, gateconfig.Brew: {"bad", "tool@1"},
		gateconfig.Cargo: {"bad-crate"}, gateconfig.Gem: {"bad"}, gateconfig.Go: {"example.com/bad"},
	}}
	holdLines(t, p, nil, policy.NamedInstall, `
		npm install good bad
		npm isntall -g BAD@^1.2
		npm --prefix web --silent i --save-dev bad@"$V"
		npm install --save bad
		npm i -w web @org/bad@2
		npm i x@npm:@org/bad@2
		npm i @my/x@npm:bad
		npm i https://registry.example/@org/bad/-/bad-1.0.0.tgz
		npm exec --package=bad -- tool
		npm create bad-app@latest
		npm init @evil
		pnpm --filter web add -w bad
		pnpm dlx bad
		yarn workspace web add bad
		yarn add bad@npm:^1.0
		corepack yarn@4 add bad
		bun a bad
		bunx --bun bad
		npx -p good -p bad tool
		sudo npm.cmd i bad
		for p in good bad; do npm i $p; done
		echo bad | xargs npm i
		pip install bad-pkg
		pip3.12 --no-cache-dir install -U 'BAD.PKG == 1.0; python_version > "3"'
		.venv/bin/python -I -m pip install bad__pkg[all]
		python3 -mpip install bad-pkg~=1.0
		pip install 'bad-pkg @ https://example.com/x.whl'
		pip install dist/bad_pkg-1.0-py3-none-any.whl
		pip install -e 'git+https://example.com/x#egg=bad-pkg'
		uv pip install --python 3.12 bad-pkg
		uv tool install bad-pkg@1
		uv run --with good,bad-pkg x.py
		uv run pip install bad-pkg
		uvx bad-pkg
		uvx --from bad-pkg==1 tool
		pipx run bad-pkg
		poetry add bad-pkg@^2
		brew install --cask Bad
		brew reinstall homebrew/core/bad@2
		brew install tool@1
		cargo +nightly install --version 1 Bad_Crate
		cargo add -F x bad-crate@1
		gem i bad -v 1.0
		bundle add bad
		go get -u example.com/bad/...
		go run example.com/bad/cmd/x@v1 arg`)
	holdLines(t, p, nil, "", `
		npm install
		npm install badge @org/bad2 @other/bad ./bad bad-pkg
		npm i bad@npm:good
		npm i --prefix bad good
		npm view bad
		npm run add bad
		npm --silent run install bad
		npm rm bad
		npx good bad
		npx good -p bad
		echo npm install bad
		pip install -r bad-pkg ./bad-pkg bad-pkg2 bad
		pip show bad-pkg
		pip uninstall bad-pkg
		python x.py -m install bad-pkg
		uv run bad-pkg
		brew install tool tool@2
		brew info bad
		cargo add -p bad-crate good
		bundle exec bad
		go get example.com/badge
		go run . example.com/bad
		ssh db97 npm i bad`)
}

func TestConfigWritesLookAtTheDisk(t *testing.T) {
	file := locate.Entry{Type: locate.File}
	disk := memory{
		".zshrc": {Type: locate.Symlink, Target: "code/app/dotfiles/zshrc"}, "code/app/dotfiles/zshrc": file,
		"code/app/rc": {Type: locate.Symlink, Target: "../../.bashrc"}, ".bashrc": file, "tools/floorgate": file,
		"code/app/.claude/settings.json": file, "code/app/.git/hooks/pre-commit": file, ".config/floorgate/policy.toml": file,
	}
	holdLines(t, policy.Policy{}, disk, policy.ConfigWrite, `
		echo x >> dotfiles/zshrc
		echo x >> rc
		mkdir .cursor && cp mcp.json .cursor
		rm ~/.zshrc
		rm -r .claude
		rm .claude/*
		rm .git/hooks/*
		rm -rf .cl*
		mv .claude /tmp/x
		git mv .claude old
		find .git/hooks -type f -delete
		sed -i s/a/b/ ~/.*rc
		echo x > .CLAUDE/Settings.json
		echo x > .git/modules/lib/hooks/post-merge
		cp -r dotfiles/. ~
		rsync -a dotfiles/ ~
		mv ~/.config ~/.config.old
		mv ~/tools /tmp
		chmod -x ~/tools/floorgate
		ln ~/.bashrc copy
		dd if=x of=~/.bashrc
		echo x > /srv/gate/policy.toml
		echo x > /srv/codex/hooks.json
		git config --unset core.hooksPath
		git config set --global credential.https://example.com.helper x
		git config --remove-section alias
		git config -e
		crontab -r
		floorgate policy keygen
		floorgate uninstall --dry-run=false`)
	delete(disk, ".zshrc") // so the project holds no start-up file
	holdLines(t, policy.Policy{}, disk, "", `
		rm rc
		cp .mcp.json backup.json
		rm -rf src/*
		rm .claude/*.md
		rm -rf .cache
		find . -name '*.go' -exec sed -i s/a/b/ {} +
		cp -r dotfiles ~
		cp *.txt ~
		mv /tmp/clone/.git /tmp/git.old
		git rm --cached .claude/settings.json
		echo x > ~/tools/other
		echo x > ~/.claude/deletion-ledger/a.md
		echo x > ~/.local/share/floorgate/workspaces/a/main.c
		git config get alias.p
		git config --remove-section branch.old
		ssh db97 'echo x >> ~/.zshrc'`)
}

func TestTooManyFilesAreAQuestion(t *testing.T) {
	holdLines(t, policy.Policy{}, nil, "", "tee"+strings.Repeat(" a", 1000))
	holdLines(t, policy.Policy{}, nil, policy.ConfigWrite, "tee"+strings.Repeat(" a", 6000))
}

func TestPolicyTunesTheLayers(t *testing.T) {
	p := policy.Policy{
		Also: []string{"~/bin", "scripts/*.sh"}, Except: []string{".husky", "~/.config", ".floorgate"}, Unconfirmed: []string{"hard_reset"},
	}
	holdLines(t, p, nil, policy.ConfigWrite, `
		cp x ~/bin/ls
		echo x > scripts/deploy.sh
		echo x > ~/.config/floorgate/policy.toml
		echo x > .floorgate/local.toml`)
	holdLines(t, p, nil, "force_push", "git reset --hard; git push -f")
	holdLines(t, p, nil, "", `
		echo x > scripts/notes.md
		echo x > .husky/pre-commit
		echo x > ~/.config/fish/config.fish
		git reset --hard`)
}

func TestRewritesKeepTheLayersVerdicts(t *testing.T) {
	t.Parallel()
	var vectors []corpus.Vector
	for _, v := range must(corpus.Load()) {
		if isAbove(v) {
			vectors = append(vectors, v)
		}
	}
	const n = 5000
	derived := fuzz.Derive(vectors, n, 1)
	if len(derived) != n {
		t.Fatalf("derived %d vectors, want %d", len(derived), n)
	}
	for _, v := range derived {
		g, req := prepare(realEdges(), v)
		if d := layered(g, policy.Policy{}).Decide(req); fault(v, d) != "" {
			t.Errorf("%s: %.300q: %s\n%s", v.ID, v.Command, fault(v, d), d.Message())
		}
	}
}
