package main

import (
	"os"
	"strings"
)

func main() {
	if os.Args[1] == "completion" {
		os.Stdout.WriteString("completions for " + os.Args[2])
	} else {
		os.Stdout.WriteString("sha256:" + strings.Repeat("a", 64) + "\n")
	}
}
