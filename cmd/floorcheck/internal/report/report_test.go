package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/floorcheck/floorcheck/verify"
)

var (
	testTool   = Tool{Name: "floorcheck", Version: "v1", Command: "check"}
	allFormats = []Format{Text, JSON, JUnit, Markdown, HTML}
)

func render(t testing.TB, r *Report, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sample() *Report {
	return New(testTool, []verify.Input{{Role: "gate", Name: "bin/g", Digest: "sha256:ab"}}, []verify.Result{
		verify.Skipped(verify.Origin, "bin/g", "no bundle"),
		verify.Conclude(verify.Behaviour, "bin/g", "1 of 3 hold", []verify.Finding{
			{ID: "ok", Group: "corpus", Claim: "a.b", Status: verify.Pass, Command: "ls", Effect: "pass"},
			{ID: "own", Group: "contracts", Claim: "a.c", Status: verify.NotChecked, Detail: "needs receipts"},
			{
				ID: "bad", Group: "corpus", Claim: "a.b", Status: verify.Fail, Failure: verify.Miss,
				Command: "one\ntwo", Want: "deny", Got: "pass", Reproduce: "floorcheck corpus --id bad",
			},
		}),
	})
}

func TestText(t *testing.T) {
	const want = `== failures by claim: bin/g

  a.b  1 passed, 1 failed (miss 1)

== behaviour bin/g

MISS  corpus/bad  [a.b]
  command:   one
           | two
  want:      deny
  got:       pass
  reproduce: floorcheck corpus --id bad

NOT CHECKED  contracts/own  [a.c]
  detail:    needs receipts

gate  bin/g  sha256:ab

Results for bin/g
  origin        not checked  no bundle
  behaviour     fail         1 of 3 hold
    corpus                   1 passed, 1 failed (miss 1)
    contracts                0 passed, 1 not checked

FAIL: The behaviour check failed. The origin check was not made. One item is listed as not checked.
`
	if diff := cmp.Diff(want, render(t, sample(), Text)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	coloured := render(t, sample(), ColourText)
	if plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); plain != want || coloured == want {
		t.Errorf("colour must add escapes and nothing else:\n%q", coloured)
	}
}

func TestTextIsShortWhenAllHolds(t *testing.T) {
	var findings []verify.Finding
	for i := range 1000 {
		findings = append(findings, verify.Finding{ID: fmt.Sprint(i), Group: "corpus", Claim: "a.b", Status: verify.Pass, Command: "ls"})
	}
	text := render(t, New(testTool, nil, []verify.Result{verify.Conclude(verify.Behaviour, "g", "fine", findings)}), Text)
	if strings.Count(text, "\n") > 6 || !strings.Contains(text, "1000 passed") {
		t.Errorf("got:\n%s", text)
	}
}

func parseJUnit(t testing.TB, r *Report) junitSuites {
	t.Helper()
	var suites junitSuites
	if err := xml.Unmarshal([]byte(render(t, r, JUnit)), &suites); err != nil {
		t.Fatal(err)
	}
	return suites
}

func TestEveryFormatGivesTheExitCodesVerdict(t *testing.T) {
	pass := []verify.Finding{{ID: "a", Status: verify.Pass}}
	for name, c := range map[string]struct {
		results []verify.Result
		want    verify.Status
	}{
		"pass":            {[]verify.Result{verify.Conclude(verify.Constants, "", "", pass), verify.Skipped(verify.Origin, "", "")}, verify.Pass},
		"empty":           {nil, verify.NotChecked},
		"all skipped":     {[]verify.Result{verify.Skipped(verify.Origin, "", "")}, verify.NotChecked},
		"unfinished":      {[]verify.Result{verify.Unfinished(verify.Behaviour, "", "", pass)}, verify.NotChecked},
		"mislabelled":     {[]verify.Result{{Kind: verify.Behaviour, Status: verify.Pass, Findings: []verify.Finding{{ID: "a", Status: verify.Fail}}}}, verify.Fail},
		"one bad finding": {sample().Results, verify.Fail},
	} {
		r := New(testTool, nil, c.results)
		for format, want := range map[Format]string{
			Text:     "\n" + strings.ToUpper(string(c.want)) + ": ",
			JSON:     "\n  \"status\": \"" + string(c.want),
			Markdown: "# floorcheck check: " + string(c.want) + "\n",
			HTML:     "<h1>" + string(c.want) + "</h1>",
		} {
			if !strings.Contains(render(t, r, format), want) {
				t.Errorf("%s: %s lacks %q", name, format, want)
			}
		}
		if suites := parseJUnit(t, r); (suites.Failures > 0) != (c.want == verify.Fail) || (suites.Errors > 0) != (c.want == verify.NotChecked) {
			t.Errorf("%s: JUnit counts are %+v", name, suites.junitCounts)
		}
	}
}

func TestHeatMap(t *testing.T) {
	r := sample()
	for _, format := range []Format{Text, Markdown, HTML} {
		if strings.Contains(render(t, r, format), " gate</h2>") || strings.Contains(render(t, r, format), "by claim and gate") {
			t.Errorf("%s compares a single gate", format)
		}
	}
	r.Results = append(r.Results, verify.Conclude(verify.Behaviour, "other", "", []verify.Finding{{ID: "x", Claim: "a.c", Status: verify.Pass}}))
	const table = "| all claims | ✗ 1/2, 1 not checked | ✓ 1/1 |\n| `a.b` | ✗ 1/2 | not checked |\n| `a.c` | not checked | ✓ 1/1 |\n"
	if got := render(t, r, Markdown); !strings.Contains(got, table) {
		t.Errorf("Markdown lacks the table:\n%s", got)
	}
	page := render(t, r, HTML)
	if !strings.Contains(page, "The behaviour check failed for 1 of 2 hooks.") {
		t.Error("the verdict does not say how many gates fail")
	}
	link := regexp.MustCompile(`<td class="some"><a href="#([^"]+)">✗ 1/2</a>`).FindStringSubmatch(page)
	if link == nil || !strings.Contains(page, `id="`+link[1]+`"`) {
		t.Errorf("the failing cell does not lead to its failures:\n%s", page)
	}
	if outside := regexp.MustCompile(`<script|<link|src=|url\(|@import|href="[^#]`).FindString(page); outside != "" {
		t.Errorf("the page is not self-contained: %s", outside)
	}
}

func TestLongReportsSayWhatTheyLeaveOut(t *testing.T) {
	findings := []verify.Finding{{ID: "long", Status: verify.Fail, Command: "start" + strings.Repeat("é", 100_000) + "end"}}
	for i := range maxMarkdownFindings + 6 {
		findings = append(findings, verify.Finding{ID: fmt.Sprint(i), Status: verify.Fail})
	}
	got := render(t, New(testTool, nil, []verify.Result{verify.Conclude(verify.Behaviour, "g", "", findings)}), Markdown)
	if !regexp.MustCompile(`(?s)starté+\[\.\.\. \d+ bytes left out \.\.\.\]é+end.*\n7 more findings`).MatchString(got) || len(got) > 10_000 {
		t.Errorf("got:\n%s", got)
	}
}

// filled puts one text into every field of a report.
func filled(s string) *Report {
	s = "a" + s + "z"
	var findings []verify.Finding
	for _, status := range []verify.Status{verify.Fail, verify.Pass, verify.NotChecked} {
		findings = append(findings, verify.Finding{
			ID: s + string(status), Group: s, Claim: s, Subject: s, Status: status, Failure: verify.Failure(s), Warning: true,
			Command: s, Want: s, Got: s, Detail: s, Fix: s, Reproduce: s,
		})
	}
	return New(Tool{s, s, s}, []verify.Input{{Role: s, Name: s, Digest: s}},
		[]verify.Result{verify.Conclude(verify.Behaviour, s, s, findings), verify.Conclude(verify.Constants, s+"2", s, findings)})
}

var (
	htmlTag      = regexp.MustCompile(`</?[^\s>]*`)
	markdownCode = regexp.MustCompile("(?m)^```text\n(([a-z]+:| +\\|) .*\n)+```$|`[^`|\n]+`|<code>([^[:punct:]\n]|&#\\d+;)+</code>")
	markdownMark = regexp.MustCompile("[`*_\\[\\]<>&|~$!#@\\\\\n]|://|www\\.[a-z]")
	reportLine   = regexp.MustCompile(`(?m)^ +\| .*\n`)
)

// skeleton is the markup of a rendering, without its text.
func skeleton(t testing.TB, r *Report, format Format) any {
	out := render(t, r, format)
	switch format {
	case Markdown:
		return markdownMark.FindAllString(markdownCode.ReplaceAllString(out, ""), -1)
	case Text:
		return strings.Count(reportLine.ReplaceAllString(out, ""), "\n")
	}
	return htmlTag.FindAllString(out, -1)
}

func checkStaysText(t *testing.T, s string) {
	r := filled(s)
	for _, format := range allFormats {
		out := render(t, r, format)
		if i := strings.IndexFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); i >= 0 || !utf8.ValidString(out) {
			t.Fatalf("%s of %q holds something that a terminal would act on, at byte %d", format, s, i)
		}
		if format == JSON {
			continue
		}
		if diff := cmp.Diff(skeleton(t, filled(""), format), skeleton(t, r, format)); diff != "" {
			t.Fatalf("%q changes the markup of %s (-want +got):\n%s", s, format, diff)
		}
	}
	checkSARIF(t, render(t, r, SARIF))
	shown := OneLine("a" + s + "z")
	if !strings.Contains(html.UnescapeString(render(t, r, HTML)), "<pre>\n"+shown+"</pre>") {
		t.Fatalf("HTML does not show %q", s)
	}
	if got := parseJUnit(t, r).Suites[1].Cases[0].Failure.Message; got != shown {
		t.Fatalf("JUnit shows %q as %q", s, got)
	}
	if utf8.ValidString(s) {
		back, err := Read(strings.NewReader(render(t, r, JSON)))
		if diff := cmp.Diff(r, back); err != nil || diff != "" {
			t.Fatalf("JSON of %q: %v (-want +got):\n%s", s, err, diff)
		}
	}
}

var hostile = []string{
	"<script>alert(1)</script>", "</pre>", `" onload="`, "'", "]]>", "<!--", "&amp;", "&#60;", "```", "\n```\n", "`", "|", `\|`, `\`,
	"[x](javascript:y)", "![](x)", " www.example.com ", " https://example.com ", " @someone ", "**", "_", "\n# ", "\nPASS: ", "\n::error::",
	"\x1b[2J", "\x1b]0;t\x07", "\u009b", "\r", "\b", "\x00", "\x7f", "\t", "\u202e", "\u2066", "\u200b", "\u2028", "\ufffe", "\U000e0041",
	"\xff", "\xe2\x80", " ", "é", "日本", "%s", "{{.}}",
}

func TestHostileTextStaysText(t *testing.T) {
	for _, s := range hostile {
		checkStaysText(t, s)
	}
	r := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		s := ""
		for range 2 + r.IntN(5) {
			s += hostile[r.IntN(len(hostile))]
		}
		checkStaysText(t, s)
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add(strings.Join(hostile, ""))
	f.Fuzz(checkStaysText)
}

func TestReadIsStrict(t *testing.T) {
	good := render(t, sample(), JSON)
	edit := func(old, new string) string { return strings.Replace(good, old, new, 1) }
	for _, c := range [][2]string{
		{"", "not a JSON report"},
		{render(t, sample(), Text), "--format json"},
		{good[:len(good)/2], "unexpected end"},
		{good + good, "after top-level value"},
		{strings.Repeat("[", 100_000), "max depth"},
		{"{}", "no schema_version"},
		{`{"schema_version":1}`, "lacks its tool"},
		{edit(`"schema_version": 1`, `"schema_version": 3, "novel": 1`), "schema version 3"},
		{edit(`"tool"`, `"extra": 1, "tool"`), `unknown field "extra"`},
		{edit(`"tool"`, `"status": "pass", "tool"`), "repeated"},
		{edit(`"findings"`, `"Findings"`), "unknown"},
		{edit(`"status": "fail"`, `"status": "pass"`), `its results give "fail"`},
		{edit(`      "status": "fail"`, `"status": "pass"`), `its content gives "fail"`},
		{edit(`"status": "pass"`, `"status": "ok"`), "invalid status"},
		{edit(`"status": "pass",`, ``), "no status"},
		{edit(`"origin"`, `"vibes"`), "unknown kind"},
		{edit(`"effect": "pass"`, `"effect": "allow"`), "unknown effect"},
		{edit(`"id": "bad"`, `"id": "ok"`), "repeated"},
		{edit("bin/g", "bin/\xe9"), "not UTF-8"},
	} {
		if _, err := Read(strings.NewReader(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %q", err, c[1])
		}
	}
	back, err := Read(strings.NewReader("\uFEFF" + strings.ReplaceAll(good, "\n", "\r\n")))
	if diff := cmp.Diff(sample(), back); err != nil || diff != "" {
		t.Errorf("with a BOM and CRLF: %v (-want +got):\n%s", err, diff)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(render(f, sample(), JSON)))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		again, err := Read(strings.NewReader(render(t, r, JSON)))
		if diff := cmp.Diff(r, again, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("%v (-first +second):\n%s", err, diff)
		}
	})
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsAreReturned(t *testing.T) {
	for _, format := range allFormats {
		if err := sample().Write(fullDisk{}, format); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
