package verify

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/floorcheck/floorcheck/published"
)

// Compare holds a gate's constants against a page. A binary without a vocabulary
// cannot pass. A script need not have one, and then those words are not checked.
func Compare(subject string, page *published.Page, gate *Gate) Result {
	if !page.HasEdges() {
		return NoEdgesOnPage(subject)
	}
	findings := append(edgesFindings(page, gate.Edges), flagFindings(gate)...)
	switch {
	case gate.Vocabulary != nil:
		findings = append(findings, wordFindings(page, gate)...)
	case gate.Script:
		findings = append(findings, uncheckedWords("The script has no vocabulary.")...)
	default:
		const reason = "The binary carries no vocabulary document."
		findings = append(findings, uncheckedWords(reason)...)
		return Unfinished(Constants, subject, summarize(findings, gate.Edges)+" "+reason, findings)
	}
	return Conclude(Constants, subject, summarize(findings, gate.Edges), findings)
}

// NoEdgesOnPage is the result for the constants when a page holds claims alone.
func NoEdgesOnPage(subject string) Result {
	return Skipped(Constants, subject, "The page holds claims alone, and vouches for no constants.")
}

func flagFindings(gate *Gate) []Finding {
	if len(gate.flaggedLines) == 0 {
		return nil
	}
	lines := strings.ReplaceAll(strings.Trim(fmt.Sprint(gate.flaggedLines), "[]"), " ", ", ")
	return []Finding{{
		ID: "flags", Status: NotChecked, Detail: "The flags of re.compile are not in the fingerprint, so a change to them goes unnoticed. Lines: " + lines + ".",
		Fix: "Write them inside the pattern, as in (?i).",
	}}
}

// CompareEdges holds an edges document against a page. Shapes, tiers and
// vocabularies are not in that document, so they are listed as not checked.
func CompareEdges(subject string, page *published.Page, edges *Edges) Result {
	if !page.HasEdges() {
		return NoEdgesOnPage(subject)
	}
	findings := append(edgesFindings(page, edges), uncheckedWords("An edges document does not hold these. Only a gate does.")...)
	return Conclude(Constants, subject, summarize(findings, edges), findings)
}

func summarize(findings []Finding, edges *Edges) string {
	ids := map[Status][]string{}
	for _, f := range findings {
		ids[f.Status] = append(ids[f.Status], f.ID)
	}
	if ids[Fail] != nil {
		return "The gate and the page differ in: " + strings.Join(ids[Fail], ", ") + "."
	}
	return fmt.Sprintf("These match the page: %s. The fingerprint is %s.", strings.Join(ids[Pass], ", "), edges.Fingerprint)
}

const restoreOrEdit = "If you maintain the gate and meant the change, "

func edgesFindings(page *published.Page, edges *Edges) []Finding {
	fingerprint := Finding{ID: "fingerprint", Status: Pass, Want: page.Edges.Fingerprint, Got: edges.Fingerprint}
	if fingerprint.Want != fingerprint.Got {
		fingerprint.Status, fingerprint.Failure = Fail, Drift
		fingerprint.Detail = "These are not the edges that the page vouches for. Check that the page and the gate are of one release."
		fingerprint.Fix = fmt.Sprintf("%sset edges.fingerprint on the page to %q.", restoreOrEdit, edges.Fingerprint)
	}
	return []Finding{fingerprint, countsFinding(page, edges)}
}

// countsFinding holds the page's counts to the edges, and its number of shapes also to its own list.
func countsFinding(page *published.Page, edges *Edges) Finding {
	counts, listed := edges.Counts, len(page.Shapes)
	if edges.shapes == nil {
		counts.Shapes = listed
	}
	text, _ := json.Marshal(counts) // three integers always encode
	if counts.Shapes != listed {
		return Finding{
			ID: "counts", Status: Fail, Failure: Drift,
			Detail: fmt.Sprintf("The page lists %d shapes, and the edges have %d: %s.", listed, counts.Shapes, strings.Join(edges.shapes, ", ")),
			Fix:    fmt.Sprintf("%slist each shape on the page, and set _meta.counts to %s.", restoreOrEdit, text),
		}
	}
	return agreement("counts", page.Meta.Counts, counts, fmt.Sprintf("set _meta.counts on the page to %s.", text))
}

func uncheckedWords(reason string) []Finding {
	var findings []Finding
	for _, id := range []string{"shapes", "tiers", "vocabularies"} {
		findings = append(findings, Finding{ID: id, Status: NotChecked, Detail: reason})
	}
	return findings
}

// words maps a name to a list whose order means nothing.
type words = map[string][]string

func wordFindings(page *published.Page, gate *Gate) []Finding {
	v := gate.Vocabulary
	claimedShapes, shapes := words{"vocabulary": page.ShapeIDs()}, words{"vocabulary": slices.Collect(maps.Keys(v.Shapes))}
	if gate.Edges.shapes != nil {
		claimedShapes["edges"], shapes["edges"] = page.ShapeIDs(), gate.Edges.shapes
	}
	claimedTiers := words{}
	for _, shape := range page.Shapes {
		claimedTiers[shape.ID] = shape.Tiers()
	}
	claimedLists, lists := vocabularies(page, v)
	return append([]Finding{
		agreement("shapes", sorted(claimedShapes), sorted(shapes), "add or remove these shapes on the page."),
		agreement("tiers", sorted(claimedTiers), sorted(v.Shapes), "reword each tier on the page, with one clause for each id."),
		agreement("vocabularies", sorted(claimedLists), sorted(lists), "edit these lists on the page."),
	}, unlisted(page, v)...)
}

// unlisted names the gate's optional lists that the page lacks, so that their absence is not taken for agreement.
func unlisted(page *published.Page, v *Vocabulary) (findings []Finding) {
	add := func(name string) {
		findings = append(findings, Finding{ID: name, Status: NotChecked, Detail: "The gate carries this list, and the page does not have it."})
	}
	if page.AskEscalation.AddedClasses == nil && len(v.AddedClasses) > 0 {
		add("ask_escalation.added_classes")
	}
	if page.Receipts.Fields == nil && len(v.ReceiptFields) > 0 {
		add("receipts.fields")
	}
	return findings
}

// vocabularies pairs each list that the page has with the gate's.
func vocabularies(page *published.Page, v *Vocabulary) (claimed, carried words) {
	claimed, carried = words{}, words{}
	pair := func(name string, onPage, inGate []string) { claimed[name], carried[name] = onPage, inGate }
	pair("receipts.parse_confidence_vocabulary", page.Receipts.ParseConfidence, v.ParseConfidence)
	pair("ask_escalation.classes", page.AskEscalation.Classes, v.AskClasses)
	if page.AskEscalation.AddedClasses != nil {
		pair("ask_escalation.added_classes", page.AskEscalation.AddedClasses, v.AddedClasses)
	}
	if page.Receipts.Fields != nil {
		for name, values := range page.Receipts.Fields {
			claimed["receipts.fields."+name] = values
		}
		for name, values := range v.ReceiptFields {
			carried["receipts.fields."+name] = values
		}
	}
	return claimed, carried
}

func sorted(lists words) words {
	out := words{}
	for name, list := range lists {
		out[name] = slices.Sorted(slices.Values(list))
	}
	return out
}

func agreement[T any](id string, claimed, carried T, edit string) Finding {
	diff := cmp.Diff(claimed, carried, cmpopts.EquateEmpty())
	if diff == "" {
		return Finding{ID: id, Status: Pass}
	}
	// cmp varies its spaces between builds, and reports should not.
	diff = strings.NewReplacer("\u00a0", " ", "\t", "  ").Replace(strings.TrimRight(diff, "\n"))
	return Finding{ID: id, Status: Fail, Failure: Drift, Detail: "(-page +gate)\n" + diff, Fix: restoreOrEdit + edit}
}
