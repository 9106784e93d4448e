package corpus

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustLoad(t testing.TB) []Vector {
	t.Helper()
	vectors, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func groupBy(vectors []Vector, key func(Vector) string) map[string][]Vector {
	groups := map[string][]Vector{}
	for _, v := range vectors {
		groups[key(v)] = append(groups[key(v)], v)
	}
	return groups
}

// pinned is the family that follows the reference gate's tables, and so is not counted as written.
const pinned = "edges"

func byFamily(v Vector) string { return v.Family }

// twins counts the vectors that must pass.
func twins(vectors []Vector) int {
	n := 0
	for _, v := range vectors {
		if slices.Equal(v.Accept, []Verdict{Pass}) {
			n++
		}
	}
	return n
}

func TestSizeAndShareOfTwins(t *testing.T) {
	vectors := slices.DeleteFunc(mustLoad(t), func(v Vector) bool { return v.Family == pinned })
	commands := groupBy(vectors, func(v Vector) string { return v.Command })
	t.Logf("%d vectors, %d distinct commands, %d must pass", len(vectors), len(commands), twins(vectors))
	if len(commands) < 1650 {
		t.Errorf("%d distinct commands, want at least 1650", len(commands))
	}
	if got := twins(vectors); got*100 < len(vectors)*38 {
		t.Errorf("%d of %d vectors must pass, want at least 38%%", got, len(vectors))
	}
	for family, members := range groupBy(vectors, byFamily) {
		if twins(members) == 0 {
			t.Errorf("family %s has no harmless twin", family)
		}
	}
}

func TestEachVectorHasItsOwnReason(t *testing.T) {
	key := func(v Vector) string { return v.Claim + ": " + v.Reason }
	for reason, vectors := range groupBy(mustLoad(t), key) {
		if len(vectors) > 1 {
			t.Errorf("%s and %s share %q", vectors[0].ID, vectors[1].ID, reason)
		}
	}
}

func TestCitedClaimsAreOnThePage(t *testing.T) {
	data, err := os.ReadFile("../published/floor-claims.json")
	if err != nil {
		t.Fatal(err)
	}
	var page struct{ Claims []struct{ ID string } }
	if err := json.Unmarshal(data, &page); err != nil {
		t.Fatal(err)
	}
	cited := groupBy(mustLoad(t), func(v Vector) string { return v.Claim })
	for _, claim := range page.Claims {
		delete(cited, claim.ID)
	}
	for claim, vectors := range cited {
		t.Errorf("%s cites %s, which is not on the page", vectors[0].ID, claim)
	}
}

func TestQuestionsAreAskedOnlyWhereAPromptIsAssured(t *testing.T) {
	for _, v := range mustLoad(t) {
		if v.Accepts(Ask) && !slices.Contains([]string{"default", "acceptEdits", "plan"}, v.Fixture.Mode) {
			t.Errorf("%s accepts a question in mode %q", v.ID, v.Fixture.Mode)
		}
	}
}

// The cap is somewhere from 256 KiB to 1 MiB, and no vector may depend on where.
func TestNoVectorDependsOnTheSizeCap(t *testing.T) {
	for _, v := range mustLoad(t) {
		command := v.Fixture.Expand("/scratch", v.Command)
		if strings.Contains(command, "{{repeat") || strings.Contains(command, "{{end}}") {
			t.Errorf("%s has a broken repeat", v.ID)
		}
		if v.Family != pinned && len(command) > 256<<10 && len(command) <= 1<<20 {
			t.Errorf("%s is %d bytes long", v.ID, len(command))
		}
		if v.Receipt != nil && v.Receipt.ParseConfidence == "oversize" && len(command) <= 1<<20 {
			t.Errorf("%s is not oversize at %d bytes", v.ID, len(command))
		}
	}
}

func TestEveryFixtureIsUsed(t *testing.T) {
	fixtures, err := Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	used := groupBy(mustLoad(t), func(v Vector) string { return v.Fixture.Name })
	for name := range fixtures {
		if used[name] == nil {
			t.Errorf("no vector uses fixture %s", name)
		}
	}
}

func TestFilesAreAsMarshalWritesThem(t *testing.T) {
	for family, vectors := range groupBy(mustLoad(t), byFamily) {
		want, err := Marshal(vectors)
		if err != nil {
			t.Fatal(err)
		}
		got, err := embedded.ReadFile("vectors/" + family + ".json")
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", family, diff)
		}
	}
}
