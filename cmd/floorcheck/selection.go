package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

const maxDerived = 1_000_000

// selection holds the flags that choose vectors.
type selection struct {
	pagePath, vectorsPath pathFlag
	claims, ids           []string
	shard                 shardFlag
	derived               int
	seed                  uint64
}

func (s *selection) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&s.pagePath, "page", "run only what this claims page promises")
	flags.Var(&s.vectorsPath, "vectors", "your own vectors, a file or a folder, in place of the built-in ones")
	flags.StringArrayVar(&s.claims, "claim", nil, "run only the claim with this `id`, or all under a first segment such as mkfs")
	flags.StringArrayVar(&s.ids, "id", nil, "run only the vector or boundary probe with this `id`")
	flags.Var(&s.shard, "shard", "run only part I of N, counting from 1")
	flags.IntVar(&s.derived, "derived", 0, "also run `N` meaning-preserving rewrites of the chosen vectors")
	flags.Uint64Var(&s.seed, "seed", 1, "the seed of the rewrites")
}

// A choice is what a selection comes to.
type choice struct {
	batches []batch
	input   verify.Input
	left    omitted
	// holes are the claims of a --page that nothing tests.
	holes []verify.Finding
}

// choose applies the flags. gate may be nil.
func (s *selection) choose(page *published.Page, gate *verify.Gate) (choice, error) {
	if s.derived < 0 || s.derived > maxDerived {
		return choice{}, fmt.Errorf("--derived must be from 0 to %d", maxDerived)
	}
	all, args, err := s.load()
	if err != nil {
		return choice{}, err
	}
	written := all
	if s.pagePath != "" {
		written = claimedBy(page, all)
	}
	c := choice{left: omitted{unclaimed: len(all) - len(written)}}
	if c.holes, err = s.holes(page, all); err != nil {
		return choice{}, err
	}
	if c.input, err = describeVectors(cmp.Or(string(s.vectorsPath), builtIn), all); err != nil {
		return choice{}, err
	}
	if written, err = s.ofClaims(written); err != nil {
		return choice{}, err
	}
	c.batches = []batch{{verify.GroupCorpus, written, args}, s.rewrites(written, args)}
	if len(s.ids) > 0 {
		if c.batches, err = s.ofIDs(c.batches, gate); err != nil {
			return choice{}, err
		}
	}
	if s.shard.keep(c.batches) == 0 {
		return choice{}, errors.New("no vector is left to run")
	}
	c.left.unchosen = len(all) - c.left.unclaimed - len(c.batches[0].vectors)
	return c, nil
}

// holes is for a page that alone chooses from the built-in vectors. It may make
// fewer claims than its prose does, but a claim with a mistyped id is no pass.
func (s *selection) holes(page *published.Page, vectors []corpus.Vector) ([]verify.Finding, error) {
	if s.pagePath == "" || s.vectorsPath != "" || len(s.claims)+len(s.ids) > 0 {
		return nil, nil
	}
	contracts, err := testscript.Load()
	return suite{vectors, contracts}.unknownClaims(page), err
}

func (s *selection) load() (vectors []corpus.Vector, args []string, err error) {
	if s.vectorsPath == "" {
		vectors, err = corpus.Load()
		return vectors, nil, err
	}
	vectors, err = corpus.LoadPath(string(s.vectorsPath))
	return vectors, []string{"--vectors", string(s.vectorsPath)}, err
}

func (s *selection) ofClaims(vectors []corpus.Vector) ([]corpus.Vector, error) {
	if len(s.claims) == 0 {
		return vectors, nil
	}
	for _, claim := range s.claims {
		if !slices.ContainsFunc(vectors, func(v corpus.Vector) bool { return fallsUnder(v.Claim, claim) }) {
			return nil, fmt.Errorf("no vector tests the claim %q\nthe ids are in the claims list of the page", claim)
		}
	}
	return slices.DeleteFunc(slices.Clone(vectors), func(v corpus.Vector) bool {
		return !slices.ContainsFunc(s.claims, func(claim string) bool { return fallsUnder(v.Claim, claim) })
	}), nil
}

// fallsUnder reports whether topic is the claim's id, or its first segments.
func fallsUnder(claim, topic string) bool { return strings.HasPrefix(claim+".", topic+".") }

// rewrites depend on all that chose their sources, so its args repeat those flags.
func (s *selection) rewrites(written []corpus.Vector, args []string) batch {
	args = slices.Concat(args, []string{"--derived", strconv.Itoa(s.derived), "--seed", strconv.FormatUint(s.seed, 10)})
	for _, claim := range s.claims {
		args = append(args, "--claim", claim)
	}
	return batch{verify.GroupDerived, fuzz.Derive(written, s.derived, s.seed), args}
}

// ofIDs keeps the named vectors, and can also name a gate's boundary probes.
func (s *selection) ofIDs(batches []batch, gate *verify.Gate) ([]batch, error) {
	if gate != nil && slices.ContainsFunc(s.ids, func(id string) bool { return strings.HasPrefix(id, probe.BoundaryFamily+".") }) {
		probes, err := probe.Boundary(gate.Edges)
		if err != nil {
			return nil, err
		}
		batches = append(batches, batch{group: verify.GroupBoundary, vectors: probes})
	}
	found := map[string]bool{}
	for i, b := range batches {
		batches[i].vectors = slices.DeleteFunc(slices.Clone(b.vectors), func(v corpus.Vector) bool {
			found[v.ID] = true
			return !slices.Contains(s.ids, v.ID)
		})
	}
	for _, id := range s.ids {
		if !found[id] {
			return nil, fmt.Errorf("none of the chosen vectors has the id %q", id)
		}
	}
	return batches, nil
}

// A shardFlag is part index of count. Its zero value is the whole.
type shardFlag struct{ index, count int }

func (s *shardFlag) Type() string { return "I/N" }

func (s *shardFlag) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

func (s *shardFlag) Set(text string) error {
	i, n, _ := strings.Cut(text, "/")
	index, errI := strconv.Atoi(i)
	count, errN := strconv.Atoi(n)
	if errI != nil || errN != nil || index < 1 || index > count {
		return errors.New("write I/N with I from 1 to N, such as 2/4")
	}
	*s = shardFlag{index, count}
	return nil
}

// keep deals the vectors out in turn, drops those of other shards, and returns
// how many are left.
func (s *shardFlag) keep(batches []batch) (kept int) {
	dealt := 0
	for i, b := range batches {
		batches[i].vectors = nil
		for _, v := range b.vectors {
			if s.count == 0 || dealt%s.count == s.index-1 {
				batches[i].vectors = append(batches[i].vectors, v)
				kept++
			}
			dealt++
		}
	}
	return kept
}
