package main

import (
	"flag"
	"fmt"
	"io"
	"strings"
)

// overview is the help for the whole program.
func overview() string {
	text := "floorgate is a pre-tool hook that refuses catastrophic shell commands from coding agents.\n\nCommands:\n"
	for _, c := range commands {
		if summary, _, _ := strings.Cut(c.summary, "\n"); summary != "" {
			text += fmt.Sprintf("  %-10s %s\n", c.name, summary)
		}
	}
	return text + "\nExample:\n  floorgate install\n  floorgate status\n  floorgate explain 'git push --force'\n" +
		"\nRun \"floorgate help COMMAND\" for flags and an example, or \"floorgate --version\".\n"
}

func (c command) printHelp(w io.Writer, flags *flag.FlagSet) {
	fmt.Fprintf(w, "%s\n\nUsage:\n  floorgate %s %s\n\n", c.summary, c.name, c.usage)
	heading := "Flags:\n"
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(w, "%s  %-22s %s\n", heading, "--"+f.Name+" "+value, usage)
		heading = ""
	})
	if heading == "" {
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "Example:\n  %s\n", strings.ReplaceAll(c.example, "\n", "\n  "))
}
