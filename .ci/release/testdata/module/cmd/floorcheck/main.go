package main

import (
	"os"
	"strings"
)

var version, gates string

func main() {
	if os.Args[1] == "completion" {
		os.Stdout.WriteString("completions for " + os.Args[2] + version + gates)
	} else {
		os.Stdout.WriteString("sha256:" + strings.Repeat("a", 64) + "\n")
	}
}
