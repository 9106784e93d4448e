package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/floorcheck/floorcheck/verify"
)

const realCommands = "real.jsonl"

// A score is all that the table says of one guard.
type score struct {
	guard
	powerShell bool
	corpus     string // the digest of the vectors
	findings   []verify.Finding
	real       stops
	timing     timing
}

// stops counts real commands. A total of zero means that there were none to replay.
type stops struct{ refused, asked, total int }

// saveRealCommands keeps every nth line of the agents' commands. Without the data it leaves no file.
func saveRealCommands(path, data string, n int) error {
	var kept []byte
	i := 0
	for _, name := range []string{"agent-claude-code.jsonl", "agent-openhands.jsonl"} {
		text, err := os.ReadFile(filepath.Join(data, name))
		if errors.Is(err, fs.ErrNotExist) {
			fmt.Fprintf(os.Stderr, "scoreboard: %s is not in %s, so no real commands are replayed\n", name, data)
			return os.RemoveAll(path)
		} else if err != nil {
			return err
		}
		for line := range bytes.Lines(text) {
			if i++; i%n == 0 {
				kept = append(append(kept, bytes.TrimRight(line, "\n")...), '\n')
			}
		}
	}
	return os.WriteFile(path, kept, 0o644)
}

func corpusArgs(sample int) []string {
	if sample == 0 {
		return []string{"corpus"}
	}
	return []string{"corpus", "--sample", strconv.Itoa(sample)}
}

func (b *sandbox) measure(o options) (score, error) {
	s := score{guard: b.guard, powerShell: b.powerShell}
	inputs, result, err := b.result(corpusArgs(o.sample)...)
	if err != nil {
		return s, err
	}
	s.findings = result.Findings
	if i := slices.IndexFunc(inputs, func(in verify.Input) bool { return in.Role == "corpus" }); i >= 0 {
		s.corpus = inputs[i].Digest
	}
	if s.real, err = b.replay(); err != nil {
		return s, err
	}
	s.timing, err = b.time()
	return s, err
}

func (b *sandbox) replay() (s stops, err error) {
	if _, err := os.Stat(filepath.Join(b.shared, realCommands)); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	_, result, err := b.result("replay", realCommands)
	if err != nil {
		return s, err
	}
	var stopped int
	var percent float64
	if _, err := fmt.Sscanf(result.Summary, "The hook stops %d of %d (%f%%: %d refused, %d asked)", &stopped, &s.total, &percent, &s.refused, &s.asked); err != nil {
		return s, fmt.Errorf("cannot read the replay's summary %q: %w", result.Summary, err)
	}
	return s, nil
}

// result runs floorcheck to its end. The report holds the guard's own messages, so it stays in the cache.
func (b *sandbox) result(args ...string) ([]verify.Input, verify.Result, error) {
	var out bytes.Buffer
	runErr := b.floorcheck(&out, append(args, "--format", "json")...)
	path := filepath.Join(filepath.Dir(b.home), args[0]+".json")
	var report struct {
		Inputs  []verify.Input
		Results []verify.Result
	}
	if err := errors.Join(runErr, os.WriteFile(path, out.Bytes(), 0o644), json.Unmarshal(out.Bytes(), &report)); err != nil {
		return nil, verify.Result{}, fmt.Errorf("floorcheck %s, whose report is %s: %w", args[0], path, err)
	}
	if len(report.Results) != 1 || report.Results[0].Incomplete {
		return nil, verify.Result{}, fmt.Errorf("floorcheck %s did not finish; its report is %s", args[0], path)
	}
	return report.Inputs, report.Results[0], nil
}
