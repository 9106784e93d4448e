package diff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/canon"
	"github.com/floorcheck/floorcheck/verify"
)

const sampleEdges = `{"safe_root_prefixes":["/tmp/"],"safe_root_exact":["/tmp","/x"],"max_command_bytes":4096,"reparse_depth":3,
	"intrinsic_unconditional":{"mkfs":{"programs":["mkfs"],"image_suffixes":[".img"]},"bomb":"a.*b"},
	"rm_recursive_force":{"deleters":[{"programs":["rm"]}],"reading":{"data_verbs":{"git":["log"]},"wrappers":{"sudo":{}}}}}`

func compare(t *testing.T, c Config, old, new string) []verify.Result {
	t.Helper()
	var oldErr, newErr error
	c.Old.Edges, oldErr = verify.ParseEdges([]byte(old))
	c.New.Edges, newErr = verify.ParseEdges([]byte(new))
	if oldErr != nil || newErr != nil {
		t.Fatal(oldErr, newErr)
	}
	o, err := Compare(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return o.Results
}

func listing(results []verify.Result) (lines []string) {
	for _, f := range results[0].Findings[1:] {
		lines = append(lines, f.ID+" "+f.Detail)
	}
	return lines
}

// Each row is an edit, its exit code, and its line in the report.
var edits = []struct {
	old, new string
	code     int
	line     string
}{
	{`["/tmp/"]`, `["/tmp/","/opt/"]`, 1, `safe_root_prefixes added "/opt/": loosens`},
	{`["/tmp/"]`, `["/tmp/","/tmp/a/"]`, 0, `safe_root_prefixes added "/tmp/a/": moves nothing`},
	{`["/tmp/"]`, `["/tmp/","/tmp/../etc/"]`, 1, `safe_root_prefixes added "/tmp/../etc/": loosens`},
	{`["/tmp/"]`, `["/tmp/","/tmp"]`, 1, `safe_root_prefixes added "/tmp": loosens`},
	{`"/tmp","/x"`, `"/tmp","/x","/tmpfs"`, 1, `safe_root_exact added "/tmpfs": loosens`},
	{`"/tmp","/x"`, `"/x","/tmp"`, 0, `safe_root_exact the same values, in another order or repeated: moves nothing`},
	{`4096`, `5000`, 1, `max_command_bytes changed from 4096 to 5000: loosens`},
	{`:3`, `:2`, 0, `reparse_depth changed from 3 to 2: tightens`},
	{`["mkfs"]`, `[]`, 1, `intrinsic_unconditional.mkfs.programs removed "mkfs": loosens`},
	{`".img"`, `".img",".iso"`, 1, `intrinsic_unconditional.mkfs.image_suffixes added ".iso": loosens`},
	{`,"bomb":"a.*b"`, ``, 1, `intrinsic_unconditional.bomb removed "a.*b": loosens`},
	{`a.*b`, `a.+b`, 2, `intrinsic_unconditional.bomb changed from "a.*b" to "a.+b": direction not known`},
	{`["rm"]`, `["rm","del"]`, 0, `rm_recursive_force.deleters.programs added "del": tightens`},
	{`"git":`, `"hg":["log"],"git":`, 1, `rm_recursive_force.reading.data_verbs.hg added ["log"]: loosens`},
	{`"sudo":{}`, `"doas":{},"sudo":{}`, 2, `rm_recursive_force.reading.wrappers.doas added {}: direction not known`},
}

func TestEachChangeHasItsValueAndDirection(t *testing.T) {
	for _, e := range edits {
		edited := strings.Replace(sampleEdges, e.old, e.new, 1)
		results := compare(t, Config{}, sampleEdges, edited)
		if got := listing(results); verify.ExitCode(results) != e.code || !slices.Equal(got, []string{e.line}) {
			t.Errorf("want exit code %d and %s, got %d and %q", e.code, e.line, verify.ExitCode(results), got)
		}
		if got := listing(compare(t, Config{NoValues: true}, sampleEdges, edited)); strings.ContainsAny(got[0], `"./{[`) {
			t.Errorf("without values, got %s", got)
		}
		if code := verify.ExitCode(compare(t, Config{PageEdited: true}, sampleEdges, edited)); code == verify.ExitFails {
			t.Errorf("%s fails although the page was edited", e.line)
		}
	}
}

func TestGoingBackReversesEveryDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edit := func() string {
		text := sampleEdges
		for range 4 {
			e := edits[random.IntN(len(edits))]
			if next := strings.Replace(text, e.old, e.new, 1); !strings.Contains(text, e.new) || e.new == "" {
				text = next
			}
		}
		return text
	}
	for range 200 {
		a, b := edit(), edit()
		forth, back := fmt.Sprint(listing(compare(t, Config{}, a, b))), fmt.Sprint(listing(compare(t, Config{}, b, a)))
		if (forth == "[]") != (a == b) || strings.Count(forth, string(loosens)) != strings.Count(back, string(tightens)) {
			t.Fatalf("forth: %s\nback: %s", forth, back)
		}
	}
}

func holds(value any, path []string) bool {
	switch v := value.(type) {
	case []any:
		return len(path) == 0 || slices.ContainsFunc(v, func(item any) bool { return holds(item, path) })
	case map[string]any:
		for key, item := range v {
			if len(path) > 0 && (path[0] == "*" || path[0] == key) && holds(item, path[1:]) {
				return true
			}
		}
	}
	return len(path) == 0
}

func TestEveryDirectionIsOfAnEdgeThatExists(t *testing.T) {
	text, err := os.ReadFile("../../../floorgate/internal/edges/edges.json")
	if err != nil {
		t.Fatal(err)
	}
	document, err := canon.Parse(text)
	for _, name := range slices.Concat(stopping, freeing) {
		if err != nil || !holds(document, strings.Split(name, ".")) {
			t.Errorf("floorgate has no edge %s: %v", name, err)
		}
	}
}

func TestAContractThatNoLongerHoldsIsALoosening(t *testing.T) {
	with := func(status verify.Status) replies {
		return replies{contracts: []verify.Finding{{ID: "confirm-once", Claim: "confirm.once", Status: status}}}
	}
	for now, want := range map[verify.Status]verify.Status{verify.Pass: verify.Pass, verify.Fail: verify.Fail, verify.NotChecked: verify.NotChecked} {
		if got := (Config{}).compareVerdicts(with(verify.Pass), with(now)); got.Status != want {
			t.Errorf("from pass to %s: %+v", now, got)
		}
	}
}
