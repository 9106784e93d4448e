// Command test runs go test with its arguments and names each test that was skipped, with the reason,
// which go test shows only among all the rest. With NO_SKIPS set, a skip is a failure.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

type event struct{ Action, Package, Test, Output string }

type tally struct {
	passed, failed int
	skipped        []string
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "test:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	cmd := exec.Command("go", append([]string{"test", "-json"}, args...)...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	t, readErr := report(events, os.Stdout)
	_, _ = io.Copy(io.Discard, events)
	err = errors.Join(readErr, cmd.Wait())
	fmt.Print(strings.Join(t.skipped, ""))
	fmt.Printf("%d passed, %d failed, %d skipped\n", t.passed, t.failed, len(t.skipped))
	if err == nil && len(t.skipped) > 0 && os.Getenv("NO_SKIPS") != "" {
		return errors.New("tests were skipped, and NO_SKIPS is set")
	}
	return err
}

// report prints each package's last line and the output of whatever failed. It counts top-level tests.
func report(events io.Reader, w io.Writer) (t tally, err error) {
	output := map[string]map[string][]string{} // by package, then by test
	for d := json.NewDecoder(events); d.More(); {
		var e event
		if err := d.Decode(&e); err != nil {
			return t, err
		}
		if output[e.Package] == nil {
			output[e.Package] = map[string][]string{}
		}
		tests := output[e.Package]
		lines, top := tests[e.Test], e.Test != "" && !strings.Contains(e.Test, "/")
		switch e.Action {
		case "build-output":
			fmt.Fprint(w, e.Output)
		case "output":
			if !strings.HasPrefix(e.Output, "=== ") && !strings.Contains(e.Output, "--- SKIP") {
				tests[e.Test] = append(lines, e.Output)
			}
		case "pass", "skip":
			switch delete(tests, e.Test); {
			case e.Test == "" && e.Action == "pass":
				fmt.Fprint(w, last(lines))
			case e.Test != "" && e.Action == "skip":
				t.skipped = append(t.skipped, fmt.Sprintf("skipped %s: %s\n", e.Test, strings.TrimSpace(last(lines))))
			case top:
				t.passed++
			}
		case "fail":
			if delete(tests, e.Test); top {
				t.failed++
			}
			if e.Test == "" { // a crash or a timeout leaves its account with a test that never ended
				for _, unfinished := range tests {
					fmt.Fprint(w, strings.Join(unfinished, ""))
				}
			}
			fmt.Fprint(w, strings.Join(lines, ""))
		}
	}
	return t, nil
}

func last(lines []string) string { return strings.Join(lines[max(0, len(lines)-1):], "") }
