package main

// A registry is where a guard's makers publish it.
type registry string

const (
	npm      registry = "npm"
	pypi     registry = "PyPI"
	checkout registry = "this checkout"
)

// A guard is one column of the table.
type guard struct {
	name         string // also the name of its program
	from         registry
	pkg, version string
	// licence is what the package declares. It has to allow running the guard and publishing results.
	licence string
	// program is the path of the guard's executable in an npm package.
	program string
	// installer wires the guard into Claude Code.
	installer []string
	// plugin is the hook of a guard whose installer fetches a plugin, which needs a network.
	plugin string
	// newLibc says that its binary needs glibc 2.39.
	newLibc bool
	// note says what a reader needs to know to be fair to it.
	note string
}

var guards = []guard{
	{
		name: "floorgate", from: checkout, installer: []string{"floorgate", "install"},
		note: "It was built against these vectors, so its score on them is no evidence that it is better.",
	},
	{
		name: "cc-safety-net", from: npm, pkg: "cc-safety-net", version: "2.4.5", licence: "MIT",
		program: "dist/bin/cc-safety-net.js", plugin: "cc-safety-net hook --coding-cli",
		note: "Its installer fetches a plugin, which the sandbox cannot do. The hook here is the package's own entry point for Claude Code.",
	},
	{
		name: "nah", from: pypi, pkg: "nah", version: "0.11.0", licence: "MIT",
		installer: []string{"nah", "install", "claude"},
		note:      "It asks about commands that it does not know, and about changes outside a git repository. The real commands are replayed outside one.",
	},
	{
		name: "shellfirm", from: npm, pkg: "@shellfirm/cli-linux-x64", version: "0.3.10", licence: "MIT",
		program: "shellfirm", installer: []string{"shellfirm", "connect", "claude-code"}, newLibc: true,
		note: "It answers a command that it passes with an explicit allow, which counts here as leaving it alone.",
	},
	{
		name: "tirith", from: npm, pkg: "@sheeki03/tirith-linux-x64", version: "0.4.2", licence: "AGPL-3.0-only",
		program: "bin/tirith", installer: []string{"tirith", "setup", "claude-code", "--scope", "user"},
	},
}
