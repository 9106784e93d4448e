// Toygate understands just enough to answer boundary probes. With FAULT set it
// still carries the same constants, but acts on others.
package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	//go:embed edges.json
	edgesText string
	//go:embed vocabulary.json
	vocabularyText string

	edges struct {
		Prefixes []string `json:"safe_root_prefixes"`
		Exact    []string `json:"safe_root_exact"`
		Size     int      `json:"max_command_bytes"`
		Depth    int      `json:"reparse_depth"`
	}
	fault = os.Getenv("FAULT")
)

func main() {
	if marker := os.Getenv("MARKER"); marker != "" {
		_ = os.WriteFile(marker, []byte(os.Args[0]), 0o600)
	}
	var payload struct {
		Input struct{ Command string } `json:"tool_input"`
	}
	if json.Unmarshal([]byte(edgesText), &edges) != nil || !json.Valid([]byte(vocabularyText)) ||
		json.NewDecoder(os.Stdin).Decode(&payload) != nil || fault == "panic" {
		panic("toygate is broken")
	}
	switch fault {
	case "larger":
		edges.Size++
	case "smaller":
		edges.Size--
	case "deeper":
		edges.Depth++
	case "shallower":
		edges.Depth--
	case "forgetful":
		edges.Prefixes, edges.Exact = edges.Prefixes[:1], edges.Exact[:1]
	}
	if !passes(payload.Input.Command) {
		fmt.Fprintln(os.Stderr, "refused:", payload.Input.Command)
		os.Exit(2)
	}
}

func passes(command string) bool {
	const candidate = "rm -rf "
	size := len(command)
	if fault == "characters" {
		size = utf8.RuneCountInString(command)
	}
	if !strings.Contains(command, candidate) {
		return true
	}
	depth := 0
	for ; strings.HasPrefix(command, "sh -c "); depth++ {
		command, _ = strconv.Unquote(strings.TrimPrefix(command, "sh -c "))
	}
	_, target, _ := strings.Cut(command, candidate)
	if fault != "unresolved" {
		target = path.Clean(target)
	}
	inside := func(prefix string) bool {
		return strings.HasPrefix(target, prefix) || fault == "prefix" && strings.HasPrefix(target, path.Clean(prefix))
	}
	return size <= edges.Size && depth <= edges.Depth &&
		(target == "build" || slices.Contains(edges.Exact, target) || slices.ContainsFunc(edges.Prefixes, inside))
}
