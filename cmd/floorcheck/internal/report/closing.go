package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// closing returns the sentences that follow the overall status. A pass says what it leaves out.
func closing(results []verify.Result) string {
	sentences := slices.Concat(
		opening(results),
		sentencesAbout(results, "failed", "failed", func(r verify.Result) bool { return shownStatus(r) == verify.Fail }),
		sentencesAbout(results, "could not be finished", "could not be finished", isUnfinished),
		sentencesAbout(results, "was not made", "were not made", isSkipped),
	)
	unchecked := tally(results).NotChecked
	switch {
	case unchecked == 1:
		sentences = append(sentences, "One item is listed as not checked.")
	case unchecked > 1:
		sentences = append(sentences, fmt.Sprintf("%d items are listed as not checked.", unchecked))
	}
	return strings.Join(sentences, " ")
}

func opening(results []verify.Result) []string {
	switch {
	case !slices.ContainsFunc(results, func(r verify.Result) bool { return !isSkipped(r) }):
		return []string{"Nothing was checked."}
	case overall(results) != verify.Pass:
		return nil
	case !slices.ContainsFunc(results, func(r verify.Result) bool { return r.Kind != KindReplay }):
		return []string{"Every command was answered. A replay measures a hook and verifies no claim."}
	}
	if tally(results).Known > 0 {
		return []string{"Everything that was checked holds, apart from the failures that the page lists."}
	}
	return []string{"Everything that was checked holds."}
}

func tally(results []verify.Result) (sum verify.Tally) {
	for _, r := range results {
		t := verify.Count(r.Findings)
		sum.Known, sum.NotChecked = sum.Known+t.Known, sum.NotChecked+t.NotChecked
	}
	return sum
}

// caveats follow every closing, so that no command's own words can hide them.
func caveats(results []verify.Result) (text string) {
	if known := tally(results).Known; known > 0 {
		text += fmt.Sprintf(" Known failures: %d.", known)
	}
	if slices.ContainsFunc(results, func(r verify.Result) bool { return r.Sample }) {
		text += " This was a sample: only a run without --sample shows that the claims hold."
	}
	return text
}

func isSkipped(r verify.Result) bool {
	return shownStatus(r) == verify.NotChecked && r.Status == verify.NotChecked && !r.Incomplete
}

func isUnfinished(r verify.Result) bool { return shownStatus(r) == verify.NotChecked && !isSkipped(r) }

// sentencesAbout says of the matching results that their check, or checks, did
// what the verb says. Where only some results of a kind match, it says how many.
func sentencesAbout(results []verify.Result, verb, pluralVerb string, matches func(verify.Result) bool) (sentences []string) {
	var kinds, whole []string
	all, matching := map[string]int{}, map[string]int{}
	for _, r := range results {
		kind := string(r.Kind)
		if all[kind]++; matches(r) {
			kinds = appendNew(kinds, kind)
			matching[kind]++
		}
	}
	for _, kind := range kinds {
		if matching[kind] == all[kind] {
			whole = append(whole, kind)
		} else {
			sentences = append(sentences, fmt.Sprintf("The %s check %s for %d of %d %s.", kind, verb, matching[kind], all[kind], subjectsOf(verify.Kind(kind))))
		}
	}
	switch last := len(whole) - 1; {
	case last == 0:
		sentences = append(sentences, fmt.Sprintf("The %s check %s.", whole[0], verb))
	case last > 0:
		sentences = append(sentences, fmt.Sprintf("The %s and %s checks %s.", strings.Join(whole[:last], ", "), whole[last], pluralVerb))
	}
	return sentences
}

func subjectsOf(kind verify.Kind) string {
	switch kind {
	case verify.Behaviour, KindReplay:
		return "hooks"
	case verify.Installation:
		return "agents"
	}
	return "files"
}
