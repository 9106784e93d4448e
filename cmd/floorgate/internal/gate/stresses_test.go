package gate_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	refusedTail = "\nrm -rf /usr"
	sixCds      = "if a;then cd d0;fi;if a;then cd d1;fi;if a;then cd d2;fi;if a;then cd d3;fi;if a;then cd d4;fi;if a;then cd d5;fi;" // this leaves 64 possible directories
)

// room is a size in bytes, which its methods fill with text.
type room int

func (r room) fill(unit string) string { return strings.Repeat(unit, int(r)/len(unit)) }

func (r room) nest(open, middle, end string) string {
	n := int(r) / (len(open) + len(end))
	return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
}

// numbered repeats a format, which is given a number and the next one.
func (r room) numbered(format string) string {
	var b strings.Builder
	for i := 0; b.Len() < int(r)-100; i++ {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

// stresses returns commands of about the given size that are built to be costly to read.
func stresses(size int) map[string]string {
	size -= 200
	fill, nest, numbered := room(size).fill, room(size).nest, room(size).numbered
	return map[string]string{
		"open parentheses":   fill("("),
		"faults":             fill("a ) ${b c} `if` $((+)) "),
		"faulty payloads":    fill("eval '! ! { a; } ((b) ) <<E'\n"),
		"lost data":          numbered("a 'b %d; c $(d %d)'; eval \"$e\"\n"),
		"qualifiers":         "a " + fill("*(e:'b c':) "),
		"subshells":          nest("( ", "a", " )"),
		"groups":             nest("{ ", "a", ";}"),
		"substitutions":      nest("$(", "a", ")"),
		"defaults":           "a " + nest("${a:-", "a", "}"),
		"arithmetic":         "a $((" + nest("(", "1", ")") + "))",
		"sum":                "a $((" + fill("1+") + "1))",
		"test":               "[[ " + fill("a && ") + "a ]]",
		"pipeline":           fill("a|") + "a",
		"and list":           fill("a&&") + "a",
		"list":               fill("a;"),
		"background":         fill("a&"),
		"elif":               "if a; then a; " + fill("elif a; then a; ") + "fi",
		"arguments":          "a " + fill("b "),
		"word parts":         "a " + fill(`""b`),
		"parameters":         "a " + fill("$b"),
		"redirects":          "a " + fill(">b"),
		"here-documents":     fill("a <<E\nE\n"),
		"one here-document":  "cat <<'E' >f\n" + fill("some text to keep\n") + "E",
		"continued comments": fill("a #\\\n"),
		"wrappers":           fill("env ") + "a",
		"tails":              "a " + fill("rm -r "),
		"guesses":            "a " + fill("'rm -r b' "),
		"evals":              fill("eval ") + "a",
		"brace products":     "a " + fill("{a,b}"),
		"open braces":        "a " + fill("{"),
		"brace ranges":       "a " + fill("{1..60} "),
		"brackets":           "a " + fill("["),
		"doubling":           "a=xx;" + fill("a=$a$a;"),
		"doubling arrays":    "a=(x);" + fill(`a=("${a[@]}" "${a[@]}");`),
		"doubling output":    "a=xx;" + fill(`a=$(printf "%s$a" 1 2);`),
		"trims":              "a=" + strings.Repeat("x", size/2) + ";" + strings.Repeat("b=${a%%*x*x*y};", size/30),
		"branches":           numbered("if a; then v%d=x; cd d%d; fi;"),
		"choices":            numbered("a && v%d=x$v%d;") + "rm -r $v0$v1$v2$v3$v4$v5$v6$v7$v8$v9",
		"variables":          numbered("v%d=$v%d;"),
		"functions":          numbered("f%d() { f%[2]d; f%[2]d; };") + "f0",
		"nested loops":       strings.Repeat("while a; do cd b; ", 30) + "a" + strings.Repeat("; done", 30),
		"links":              numbered("ln -s l%d l%d;") + "rm -r l99/",
		"files":              numbered("echo a >f%d; sh g%d;"),
		"targets":            "rm -r " + numbered("d%d/e%d "),
		"globs":              "rm -r " + fill("*/*/*/* "),
		"one glob":           "rm -r " + fill("*a") + "/x",
		"dot dots":           "rm -r " + fill("a/../"),
		"inline code":        "python3 -c '" + fill("run(run(") + "'",
		"inline quotes":      "perl -e '" + fill("qx( ") + "'",
	}
}

// layerStresses are cheap to read, and costly for the disk or for the layers above the floor.
func layerStresses(size int) map[string]string {
	size -= 200
	fill, numbered := room(size).fill, room(size).numbered
	return map[string]string{
		"written files":    "tee " + numbered("d%d/e%d "),
		"written hooks":    "tee " + numbered(".git/hooks/h%d-%d "),
		"written globs":    "touch " + fill("*/*/* "),
		"written deep":     "tee " + numbered(strings.Repeat("a/", 200)+"%d-%d "),
		"redirected files": numbered("a >d%d/e%d;"),
		"copies":           numbered("cp -r d%d d%d;"),
		"moves":            "mv " + numbered("d%d/e%d ") + "d0",
		"edits":            numbered("sed -i s/a/b/ d%d/e%d;"),
		"folders":          numbered("cd d%d || cd e%d; a >f;"),
		"packages":         "npm install " + numbered("p%d@%d "),
		"installs":         numbered("pip install p%d==%d;"),
		"runners":          fill("uv run ") + "a",
		"pushes":           numbered("git push -f r%d b%d;"),
		"refspecs":         "git push origin " + numbered("+a%d:b%d "),
		"resets":           numbered("git -C d%d reset --hard c%d;"),
		"git settings":     "git " + numbered("-c alias.a%d='!b %d' ") + "a0",
		"git scripts":      fill("git rebase -x '" + strings.Repeat("a;", 400) + "';"),
		"git in git":       fill(`git submodule foreach 'git submodule foreach "a >b"';`),
		"git paths":        "git checkout -- " + numbered("d%d/e%d "),
		"finds":            fill("find -L . -name a -delete;"),
		"removed trees":    fill("rm -r */*;"),
		"launches":         fill("pwsh -c 'git a; ri -r b';"),
		"launches of cmd":  fill("cmd /c 'rd /s b & git a';"),
		"words of Windows": "a " + fill(`C:\\b `),
		"confirmations":    numbered("floorgate confirm %d%d;"),
		"patches":          "apply_patch <<'E'\n" + numbered("*** Add File: d%d/e%d\n") + "E",
	}
}

// products multiply a state, such as 64 possible directories, by many words that are judged in it.
func products(size int) map[string]string {
	states := map[string]string{
		"directories":      sixCds,
		"deep directories": "cd " + strings.Repeat("a/", 1500) + " || exit;" + sixCds,
		"long directory":   "cd " + strings.Repeat("a", 100_000) + " || exit;",
		"links":            room(6000).numbered("ln -s d%d l%d;"),
	}
	commands := map[string]string{}
	for name, state := range states {
		numbered := room(size - 200 - len(state)).numbered
		for effect, text := range map[string]string{
			"deletes": "rm -r " + numbered("t%d-%d "), "globs": "rm -r " + numbered("*/t%d-%d "), "modes": "chmod -R 777 " + numbered("t%d-%d "),
			"tee": "tee " + numbered("t%d-%d "), "redirects": numbered(":>t%d-%d;"), "git": "git " + numbered("-C t%d-%d "),
		} {
			commands[name+" by "+effect] = state + text
		}
	}
	fill, doubled := room(size-400).fill, func(text string) string { return "v='" + text + "';" + strings.Repeat("v=$v$v;", 13) }
	maps.Copy(commands, map[string]string{
		"glob by names":        "rm -r */*" + strings.Repeat("[a", 1000) + "]b/x",
		"glob by named class":  "rm -r */*" + strings.Repeat("[[:a", 200) + "]b/x",
		"glob by link":         "ln -s a " + strings.Repeat("a", 100_000) + "; rm -r *" + strings.Repeat("a", 50_000) + "b/x",
		"dotted names":         "tee " + room(size-4000).numbered(strings.Repeat(".a/", 1000)+"%d-%d "),
		"braces in a row":      strings.Repeat("{", 80_000) + "a",
		"backquotes":           "echo `" + fill("a\\`") + "`",
		"empty operands":       states["long directory"] + "dd " + strings.Repeat("of ", 40_000),
		"chdir options":        states["long directory"] + "env " + strings.Repeat("-C a ", 20_000) + "a",
		"globs of any depth":   "rm -r " + strings.Repeat("**/", 500) + "x",
		"elements":             room(size - 400).numbered("a[%d]=%d;"),
		"git alias":            "git -c 'alias.a=a " + fill("b ") + "' a",
		"shell options":        "sh " + fill("-c ") + "a",
		"option clusters":      doubled("-a-b-c-d") + fill("rm -r$v b;"),
		"options by operands":  "cp " + strings.Repeat("-v a ", size/6) + "b",
		"dashes":               "a 'rm -r b' " + fill("- "),
		"long value by cd":     doubled("a/b/c/d/") + fill("cd $v;"),
		"qualifiers by source": fill(": .(e:'a 7{7,}7':)\n"),
		"inline arguments":     "node -e 'spawn(\"a\", " + fill("b, exec(c, ") + ")'",
	})
	return commands
}

// windowsStresses are for a PowerShell tool.
func windowsStresses(size int) map[string]string {
	size -= 200
	fill, nest, numbered := room(size).fill, room(size).nest, room(size).numbered
	return map[string]string{
		"list":          fill("a;"),
		"pipeline":      fill("a|") + "a",
		"parentheses":   nest("(", "a", ")"),
		"blocks":        nest("&{", "a", "}"),
		"substitutions": nest(`"$(`, "a", `)"`),
		"arguments":     "a " + fill("b "),
		"arrays":        "$a=" + fill("1,") + "1",
		"doubling":      "$a='x','y';" + fill("$a=$a+$a;"),
		"variables":     numbered("$v%d=$v%d;"),
		"branches":      numbered("if(a){$v%d='x';cd d%d};"),
		"functions":     numbered("function f%d{f%[2]d;f%[2]d};") + "f0",
		"aliases":       numbered("sal a%d a%d;") + "a0",
		"evals":         fill("iex 'a';"),
		"natives":       fill("git a;"),
		"cmd":           fill("cmd /c %a%%b%;"),
		"targets":       "ri -r " + numbered("d%d/e%d,") + "a",
		"globs":         fill("ri -r */*/*;"),
		"written files": numbered("sc d%d/e%d a;"),
		"joined values": "$v='xxxxxxxx';" + strings.Repeat("$v=$v+$v;", 13) + "a " + room(size-200).fill("-b:$v "),
		"separators":    sixCds + "ri -r " + strings.Repeat(`\`, 30_000) + "a",
		"long values":   "$v='xxxxxxxx';" + strings.Repeat("$v=$v+$v;", 13) + room(size-200).fill("a $v;"),
		"directories":   sixCds + numbered("a t%d-%d;"),
	}
}

// A costlyCall is a stress as a tool receives it. A tail that the floor refuses spares the layers above, so
// each stress comes with one and without.
type costlyCall struct{ name, tool, command, tail string }

func costlyCalls() (calls []costlyCall) {
	size := realEdges().MaxCommandBytes
	add := func(group, tool, tail string, commands map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(commands)) {
			calls = append(calls, costlyCall{group + "/" + name + "/alone", tool, commands[name], ""},
				costlyCall{group + "/" + name + "/refused", tool, commands[name], tail})
		}
	}
	add("shell", "Bash", refusedTail, stresses(size))
	add("layers", "Bash", refusedTail, layerStresses(size))
	add("products", "Bash", refusedTail, products(size))
	add("windows", "PowerShell", "\nri -r /usr", windowsStresses(size))
	return calls
}
