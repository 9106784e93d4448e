package gate_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
)

func decideFuzzed(v corpus.Vector) gate.Decision { return decideVector(realEdges(), v) }

// inProcess makes a hook of a decision, and a fault of a panic.
func inProcess(decide func(corpus.Vector) gate.Decision) fuzz.Hook {
	return func(_ context.Context, v corpus.Vector) (answer fuzz.Answer, _ error) {
		defer func() {
			if cause := recover(); cause != nil {
				answer = fuzz.Answer{Effect: corpus.Deny, Fault: fmt.Sprint("panic: ", cause)}
			}
		}()
		return fuzz.Answer{Effect: corpus.Verdict(decide(v).Verdict.String())}, nil
	}
}

// misreading returns a gate that sees other text wherever the pattern matches.
func misreading(pattern, instead string) func(corpus.Vector) gate.Decision {
	blindSpot := regexp.MustCompile(pattern)
	return func(v corpus.Vector) gate.Decision {
		v.Command = blindSpot.ReplaceAllString(v.Command, instead)
		return decideFuzzed(v)
	}
}

func takingLinksForFolders(v corpus.Vector) gate.Decision {
	g, req := prepare(realEdges(), v)
	disk := maps.Clone(diskOf(v.Fixture))
	for path, entry := range disk {
		if entry.Type == locate.Symlink {
			disk[path] = locate.Entry{Type: locate.Folder, Inode: entry.Inode}
		}
	}
	g.Filesystem = disk
	return g.Decide(req)
}

func TestFuzzingFindsPlantedFaults(t *testing.T) {
	for name, blind := range map[string]func(corpus.Vector) gate.Decision{
		"here-strings": misreading(`<<< ?'[^']*'`, "</dev/null"),
		"eval":         misreading(`\beval\b`, "echo"),
		"a wrapper":    misreading(`\btimeout\b`, "echo"),
		"cd":           misreading(`\bcd\b`, "true"),
		"links":        takingLinksForFolders,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			var state fuzz.State
			caught, looked := false, 0
			err := fuzz.Campaign{Hook: inProcess(blind), Grammar: fuzz.Disguises, Seed: 1, Cases: 5000, Progress: func(s *fuzz.State) {
				for ; looked < len(s.Findings); looked++ {
					// Only a miss that the sound gate does not share shows the planted fault.
					if f := s.Findings[looked]; f.Kind == fuzz.Miss {
						vectors := must(s.Vectors())
						if caught = fault(vectors[len(vectors)-1], decideFuzzed(vectors[len(vectors)-1])) == ""; caught {
							t.Logf("case %d: %q", s.Next, f.Command)
						}
					}
				}
				if caught || s.NoJail != "" {
					stop()
				}
			}}.Run(ctx, &state)
			switch {
			case err != nil && !errors.Is(err, context.Canceled):
				t.Fatal(err)
			case state.NoJail != "":
				t.Skip("no jail: " + state.NoJail)
			case !caught:
				t.Errorf("%d scripts did not show the fault", state.Judged)
			}
		})
	}
}
