//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A manualPage is the README or a page under docs.
type manualPage struct {
	path   string
	prose  string // all but the code blocks
	blocks []codeBlock
}

type codeBlock struct{ language, text string }

var (
	fencePattern   = regexp.MustCompile("(?ms)^( *)```(\\w*)\n(.*?)^ *```$")
	spanPattern    = regexp.MustCompile("`[^`]+`")
	linkPattern    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor    = regexp.MustCompile(`[^\pL\pN _-]`)
)

func readManualPage(t *testing.T, path string) manualPage {
	text := string(contentsOf(t, path))
	page := manualPage{path: path, prose: fencePattern.ReplaceAllString(text, "")}
	for _, m := range fencePattern.FindAllStringSubmatch(text, -1) {
		page.blocks = append(page.blocks, codeBlock{m[2], strings.ReplaceAll("\n"+m[3], "\n"+m[1], "\n")[1:]})
	}
	return page
}

// manualPages returns the README first.
func manualPages(t *testing.T) (pages []manualPage) {
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no page was found: %v", err)
	}
	for _, path := range append([]string{"../../README.md"}, paths...) {
		pages = append(pages, readManualPage(t, path))
	}
	return pages
}

// anchors returns the names that GitHub gives to the headings.
func (p manualPage) anchors() (names []string) {
	for _, m := range headingPattern.FindAllStringSubmatch(p.prose, -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

func (p manualPage) brokenLinks(t *testing.T) (broken []string) {
	for _, m := range linkPattern.FindAllStringSubmatch(spanPattern.ReplaceAllString(p.prose, ""), -1) {
		if strings.Contains(m[1], "://") {
			continue
		}
		file, anchor, anchored := strings.Cut(m[1], "#")
		target := p.path
		if file != "" {
			target = filepath.Join(filepath.Dir(p.path), file)
		}
		if _, err := os.Stat(target); err != nil || anchored && !slices.Contains(readManualPage(t, target).anchors(), anchor) {
			broken = append(broken, m[1])
		}
	}
	return broken
}

func TestManualLinksResolve(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, link := range page.brokenLinks(t) {
			t.Errorf("%s: the link %s leads nowhere", page.path, link)
		}
	}
	planted := readManualPage(t, saveAs(t, "page.md", []byte("# The `first` step\n[a](#the-first-step) [b](page.md#last) [c](gone.md)\n")))
	if diff := cmp.Diff([]string{"page.md#last", "gone.md"}, planted.brokenLinks(t)); diff != "" {
		t.Errorf("planted links (-want +got):\n%s", diff)
	}
}

// exampleArrays are the variables of an example: HOME, and the arrays that it assigns.
type exampleArrays map[string][]string

func (a exampleArrays) Each(func(string, expand.Variable) bool) {}

func (a exampleArrays) Get(name string) expand.Variable {
	if name == "HOME" {
		return expand.Variable{Set: true, Kind: expand.String, Str: os.Getenv(name)}
	}
	if list, ok := a[name]; ok {
		return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	}
	return expand.Variable{}
}

// exampleCalls splits shell text into the words of each simple command. It only parses: nothing is run, no
// glob is matched, and a command substitution is an error.
func exampleCalls(t *testing.T, text string) (calls [][]string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	arrays := exampleArrays{}
	split := func(words ...*syntax.Word) []string {
		fields, err := expand.Fields(&expand.Config{Env: arrays}, words...)
		if err != nil {
			t.Fatalf("%s\n%v", text, err)
		}
		return fields
	}
	for node := range syntax.Preorder(file) {
		if assign, ok := node.(*syntax.Assign); ok && assign.Array != nil {
			for _, element := range assign.Array.Elems { // appended, so that each alternative reaches the later calls
				arrays[assign.Name.Value] = append(arrays[assign.Name.Value], split(element.Value)...)
			}
		}
		if call, ok := node.(*syntax.CallExpr); ok {
			if words := split(call.Args...); len(words) > 0 {
				calls = append(calls, words)
			}
		}
	}
	return calls
}

// A consoleStep is a line after a prompt, with the output that is shown for it.
type consoleStep struct{ line, output string }

func (b codeBlock) steps() (steps []consoleStep) {
	if b.language != "console" {
		return nil
	}
	for _, step := range strings.Split("\n"+strings.TrimSpace(b.text), "\n$ ")[1:] {
		line, output, _ := strings.Cut(step, "\n")
		steps = append(steps, consoleStep{line, output})
	}
	return steps
}

// commandLines returns the shell text in the page's code blocks, and the code spans that start one of our programs.
func (p manualPage) commandLines() (lines []string) {
	lines = []string{""} // the sh blocks are one script, since a later one may use a variable of an earlier one
	for _, block := range p.blocks {
		if block.language == "sh" {
			lines[0] += block.text
		}
		for _, step := range block.steps() {
			lines = append(lines, step.line)
		}
	}
	for _, span := range spanPattern.FindAllString(p.prose, -1) {
		if strings.HasPrefix(span, "`floorcheck ") || strings.HasPrefix(span, "`floorgate ") {
			lines = append(lines, strings.NewReplacer("`", "", "\n", " ", `\|`, "|").Replace(span))
		}
	}
	return lines
}
