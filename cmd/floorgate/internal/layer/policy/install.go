package policy

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// A manager describes the command line of a package manager.
type manager struct {
	registry gateconfig.Registry
	groups   edges.Words // words that may come before the verb
	installs edges.Words // verbs whose operands are all packages
	runs     edges.Words // verbs that fetch their first operand and run it
	creates  edges.Words // verbs that do so with the package create-OPERAND
	valued   edges.Words // options whose value is no package
	packages edges.Words // options whose value is one
}

const (
	nodeValued   edges.Words = "--prefix --registry --tag --workspace --filter --cwd --dir --cache --omit --include --loglevel --userconfig -C -F"
	pythonValued edges.Words = "-r -c -t -i -f -p --requirement --constraint --target --prefix --root --index-url --extra-index-url --index " +
		"--find-links --python --only-binary --no-binary --platform --group --optional --extra --package --directory --project --cache-dir"
)

func managerNamed(program string) (m manager, ok bool) {
	node := manager{registry: gateconfig.NPM, creates: "create", valued: nodeValued, packages: "-p --package"}
	python := manager{registry: gateconfig.PyPI, valued: pythonValued, packages: "-e -w --editable --with --from --spec"}
	switch program {
	case "npm":
		m = node
		m.installs = "install i in ins inst insta instal isnt isnta isntal isntall add install-test it update up upgrade udpate link ln"
		m.runs, m.creates, m.valued, m.packages = "exec x", "create init innit", nodeValued+" -w", "--package"
	case "pnpm", "yarn", "yarnpkg", "bun":
		m = node
		m.groups, m.installs, m.runs = "global workspace recursive", "add a install i update up upgrade", "dlx x"
	case "pip", "pipenv", "poetry", "pdm":
		m, m.installs = python, "install add"
	case "pipx":
		m, m.installs, m.runs = python, "install inject upgrade reinstall", "run"
	case "uv":
		m, m.groups, m.installs, m.runs = python, "pip tool", "add install upgrade", "run"
	case "brew":
		m = manager{registry: gateconfig.Brew, groups: "cask", installs: "install instal reinstall upgrade"}
	case "cargo":
		m = manager{registry: gateconfig.Cargo, installs: "install add binstall", valued: "-p -F --package --features --rename --bin --root --path --version --branch --tag"}
	case "gem", "bundle":
		m = manager{registry: gateconfig.Gem, installs: "install i in ins inst insta instal update add", runs: "exec", valued: "-v -i -n -s --version --source --group"}
		if program == "bundle" {
			m.runs = "" // its exec fetches nothing
		}
	case "go":
		m = manager{registry: gateconfig.Go, installs: "get install", runs: "run", valued: "-C -tags -ldflags -gcflags -mod -modfile -exec"}
	}
	return m, m.registry != ""
}

// longForm turns a shorthand, such as npx or python -m pip, into a manager's name and arguments.
func longForm(program string, args []string) (string, []string) {
	switch program = strings.TrimRight(strings.TrimSuffix(program, ".cmd"), "0123456789."); program {
	case "npx", "pnpx", "bunx":
		return "pnpm", slices.Concat([]string{"dlx"}, args)
	case "uvx":
		return "uv", slices.Concat([]string{"tool", "run"}, args)
	case "corepack":
		if len(args) > 0 {
			return longForm(before(args[0], "@"), args[1:])
		}
	case "python", "py", "pypy":
		options, _ := getopt.Spec{Valued: []string{"-m", "-c", "-W", "-X"}}.Split(args)
		if i := slices.IndexFunc(options, func(o getopt.Option) bool { return o.Name == "-m" }); i >= 0 {
			module := options[i].Value
			return module, args[1+slices.IndexFunc(args, func(arg string) bool { return strings.HasSuffix(arg, module) }):]
		}
	}
	return program, args
}

// verb returns the first word that is a verb, and the arguments after it. Not every option that takes a
// value is known, so any word after an option may be its value.
func (m manager) verb(args []string) (verb string, rest []string) {
	for i, arg := range args {
		previous := ""
		if i > 0 {
			previous = args[i-1]
		}
		switch {
		case m.valued.Has(previous) || previous == "workspace":
		case m.installs.Has(arg) || m.runs.Has(arg) || m.creates.Has(arg):
			return arg, args[i+1:]
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") || m.groups.Has(arg):
		case !strings.HasPrefix(previous, "-") || arg == "run":
			return "", nil
		}
	}
	return "", nil
}

// requested returns the arguments that name packages to fetch.
func (m manager) requested(args []string) []string {
	verb, rest := m.verb(args)
	options, operands := m.split(rest, m.installs.Has(verb))
	var specs []string
	for _, o := range options {
		if m.packages.Has(o.Name) {
			specs = append(specs, strings.Split(o.Value, ",")...)
		}
	}
	switch {
	case m.installs.Has(verb):
		return append(specs, operands...)
	case len(operands) == 0:
		return specs
	case m.creates.Has(verb):
		return append(specs, initializer(operands[0]))
	case verb == "run" && m.groups.Has("tool") && !slices.Contains(args[:len(args)-len(rest)], "tool"):
		return specs // uv run starts a program that is there already
	}
	return append(specs, operands[0])
}

// split matches options exactly, since one that is taken for an abbreviation could swallow a package.
func (m manager) split(args []string, permute bool) (options []getopt.Option, operands []string) {
	for i := 0; i < len(args) && (permute || len(operands) == 0); i++ {
		if !strings.HasPrefix(args[i], "-") {
			operands = append(operands, args[i])
			continue
		}
		name, value, attached := strings.Cut(args[i], "=")
		if !attached && i+1 < len(args) && (m.valued.Has(name) || m.packages.Has(name)) {
			i++
			value = args[i]
		}
		options = append(options, getopt.Option{Name: name, Value: value})
	}
	return options, operands
}

// initializer returns the package that npm create runs for a name.
func initializer(spec string) string {
	name := npmName(spec)
	if !strings.HasPrefix(name, "@") {
		return "create-" + name
	}
	if scope, name, ok := strings.Cut(name, "/"); ok {
		return scope + "/create-" + name
	}
	return name + "/create"
}

func (j *judge) install(program string, args []string) {
	if len(j.policy.Refused) == 0 {
		return
	}
	program, args = longForm(program, args)
	m, ok := managerNamed(program)
	if !ok {
		return
	}
	for _, spec := range m.requested(args) {
		name := packageName(m.registry, spec)
		if j.refuses(m.registry, name) {
			j.rule(ruling.Ruling{
				Rule: NamedInstall, Verdict: ruling.Deny,
				Why:     "the policy refuses the " + string(m.registry) + " package " + word.Show(name),
				Instead: "Use another package, or ask the user to change the policy.",
			})
		}
	}
}

// refuses indexes a registry's plain entries once, so that many packages against a long list stay cheap.
func (j *judge) refuses(r gateconfig.Registry, name string) bool {
	index, ok := j.refused[r]
	if !ok {
		index = newNameIndex(r, j.policy.Refused[r])
		if j.refused == nil {
			j.refused = map[gateconfig.Registry]nameIndex{}
		}
		j.refused[r] = index
	}
	return slices.ContainsFunc(coveringNames(r, name), index.has)
}
