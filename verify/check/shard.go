package check

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// A Shard is part Index of Count, counting from 1. The zero value is the whole.
type Shard struct{ Index, Count int }

// RoleShard is the role of the input by which a report says which shard it is.
const RoleShard = "shard"

// ParseShard reads the form I/N.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errI := strconv.Atoi(i)
	count, errN := strconv.Atoi(n)
	if errI != nil || errN != nil || index < 1 || index > count {
		return Shard{}, errors.New("write I/N with I from 1 to N, such as 2/4")
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Inputs names the shard and whatever else chose its share of the work, so that
// only shards of one run are merged. A whole run has none.
func (s Shard) Inputs(selection string) []verify.Input {
	if s.Count < 2 {
		return nil
	}
	return []verify.Input{{Role: RoleShard, Name: s.String()}, {Role: "selection", Name: selection}}
}

// keep deals the vectors out in turn, drops those of other shards, and returns
// how many are left.
func (s Shard) keep(batches []batch) (kept int) {
	dealt := 0
	for i, b := range batches {
		batches[i].vectors = nil
		for _, v := range b.vectors {
			if s.Count == 0 || dealt%s.Count == s.Index-1 {
				batches[i].vectors = append(batches[i].vectors, v)
				kept++
			}
			dealt++
		}
	}
	return kept
}
