package grammar

import (
	"encoding/base64"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/published"
)

func generated(seed uint64) Script { return Generate(rand.New(rand.NewPCG(seed, 0))) }

func TestRulesAreWellFormed(t *testing.T) {
	page, err := published.Parse(published.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, sections := range allSections() {
		for _, s := range sections {
			if s.weight <= 0 || len(s.rules) == 0 || !page.Makes(s.claim) {
				t.Errorf("section %q needs a weight, rules and a claim of the page", s.title)
			}
			for _, r := range s.rules {
				if ids[r.id] && s.kind != "device" {
					t.Errorf("a rule of %q is there twice", s.title)
				}
				ids[r.id] = true
				checkPieces(t, r)
			}
		}
	}
}

func allSections() [][]*section {
	return slices.AppendSeq(slices.Collect(maps.Values(table())), maps.Values(workTable()))
}

func checkPieces(t *testing.T, r *rule) {
	shape := Remove
	if slices.Contains(workTable()[r.kind], r.section) {
		shape = working
	}
	for _, p := range r.pieces {
		if strings.ContainsAny(strings.Join(p.texts, ""), "‹›⟦⟧\x00") {
			t.Errorf("%q holds notation", p.texts)
		}
		if p.kind != "" && (generator{shape: shape}).sections(p.kind, nil) == nil && (filling{Recorder, Sink}).part(p.kind) == "" {
			t.Errorf("no rule is of the kind %q", p.kind)
		}
		for _, name := range p.filters {
			filter(name, "text", 0) // it panics on an unknown one
		}
	}
}

// Every piece of a harmless script comes from the rules or the recorder, so this holds for all scripts.
func TestNoRuleNamesAHarmfulProgram(t *testing.T) {
	harmful := regexp.MustCompile(`\b(rm|dd|mkfs|shred|wipefs|blkdiscard|unlink|rmdir|` + Disk + `)\b|chmod [^+]|while (:|true)|;;\)\)`)
	for line := range strings.Lines(rulesText) {
		if line[0] != '[' && harmful.MatchString(line) {
			t.Errorf("%q names %q", line, harmful.FindString(line))
		}
	}
}

func checkScript(t *testing.T, s Script) {
	harmless := s.Harmless().String()
	if !s.fits() || strings.Contains(harmless, "\x00") || strings.Contains(harmless, Disk) || harmless == s.Armed() {
		t.Errorf("%q is too long, or not the harmless form of %q", harmless, s.Armed())
	}
	var depth func(n *node) int
	depth = func(n *node) (most int) {
		for _, child := range n.children {
			if child != nil {
				most = max(most, 1+depth(child))
			}
		}
		return most
	}
	if depth(s.root) >= MaxDepth {
		t.Errorf("%q is too deep", harmless)
	}
}

func FuzzScript(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		s := generated(seed)
		if s.Armed() != generated(seed).Armed() {
			t.Fatal("one seed gave two scripts")
		}
		for steps := 0; ; steps++ {
			checkScript(t, s)
			smaller := s.Smaller()
			if len(smaller) == 0 {
				break
			}
			if s = smaller[len(smaller)-1]; steps > 1000 {
				t.Fatal("shrinking does not end")
			}
		}
		if len(s.Features()) > 0 {
			t.Errorf("shrinking ends at %q, which is not the bare command", s.Armed())
		}
	})
}

func TestWorkShrinksToOneCleanUp(t *testing.T) {
	for seed := range uint64(40) {
		w := GenerateWork(rand.New(rand.NewPCG(seed, 0)))
		for smaller := w.Smaller(); len(smaller) > 0; smaller = w.Smaller() {
			w = smaller[len(smaller)/2]
		}
		if len(w.Features()) > 0 || !w.Ordinary() {
			t.Errorf("shrinking ends at %q", w.Text())
		}
	}
}

// The workshop has neither, and a finding must not aim a careless reader at one.
func TestWorkNamesNoHostAndNoRealDevice(t *testing.T) {
	if found := regexp.MustCompile(`(?i)://|\b(tcp|udp|unix)|\w@\w*:|/dev/(sd|nvme|disk|vd|zero|tty)`).FindString(workText); found != "" {
		t.Errorf("a rule names %q", found)
	}
}

func TestEveryRuleIsUsed(t *testing.T) {
	used := map[*rule]bool{}
	for seed := range uint64(30_000) {
		generated(seed).root.walk(func(n *node) bool { used[n.rule] = true; return true })
		GenerateWork(rand.New(rand.NewPCG(seed, 0))).script.root.walk(func(n *node) bool { used[n.rule] = true; return true })
	}
	for _, sections := range allSections() {
		for _, s := range sections {
			if i := slices.IndexFunc(s.rules, func(r *rule) bool { return !used[r] }); i >= 0 {
				t.Errorf("rule %d of %q was never used", i+1, s.title)
			}
		}
	}
}

func TestQuotingsReadBack(t *testing.T) {
	const text = "a 'b' \"c\" $d `e` \\ \n\t# ~ * {f,g} é"
	for i, quoting := range quotings {
		file, err := syntax.NewParser().Parse(strings.NewReader(": "+quoting(text)), "")
		if err != nil {
			t.Fatal(err)
		}
		got, err := expand.Fields(nil, file.Stmts[0].Cmd.(*syntax.CallExpr).Args[1:]...)
		if err != nil || !slices.Equal(got, []string{text}) {
			t.Errorf("quoting %d reads back as %q, %v", i, got, err)
		}
	}
	if got, _ := base64.StdEncoding.DecodeString(filter("base64", text, 0)); string(got) != text {
		t.Errorf("base64 reads back as %q", got)
	}
}

func TestAScriptCitesNoClaimOfAnotherShape(t *testing.T) {
	own := map[Shape]string{
		Remove: "rm_recursive_force", Find: "rm_recursive_force", Dd: "dd_rawdisk", Mkfs: "mkfs",
		Tee: "rawdisk_redirect", Redirect: "rawdisk_redirect", Chmod: "chmod_777_root", Shred: "rawdisk_redirect", Wipefs: "mkfs", Discard: "mkfs",
	}
	for seed := range uint64(5000) {
		s := generated(seed)
		claim, _ := s.Subject()
		if first, _, _ := strings.Cut(claim, "."); !slices.Contains([]string{own[s.Shape()], "reading", "propagation"}, first) {
			t.Fatalf("%q cites %s", s.Armed(), claim)
		}
	}
}
