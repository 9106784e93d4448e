package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// causeOf says in a client's words what a finding's id means. An id may also be listed by its first part.
func causeOf(id string) string {
	family, _, _ := strings.Cut(id, ".")
	for _, key := range []string{id, family + ".*"} {
		for _, c := range causes {
			if slices.Contains(strings.Fields(c.ids), key) {
				return c.words
			}
		}
	}
	return "a check did not hold"
}

var causes = []struct{ ids, words string }{
	{"hook.none", "no gate is set up"},
	{"off.*", "a setting switches the gate off"},
	{"trust.*", "the agent has not been told to trust the gate or the folder"},
	{"trust.path", "the agent's trust in the gate cannot be told from this copy"},
	{"settings.*", "the agent cannot use a settings file"},
	{"settings.unreadable record.unreadable program.unreadable home.unreadable project.unreadable", "some files could not be read"},
	{"settings.moved settings.outranked plugin.* hook.limit hook.repeated hook.shell", "the disk does not show which settings apply"},
	{"settings.writable program.writable", "somebody else can change the gate or its settings"},
	{"hook.*", "the gate is not asked about every command"},
	{"hook.failClosed command.blocks command.input", "the gate's hook blocks or ignores every command"},
	{"hook.fails-open", "commands can run if the gate breaks"},
	{"hook.project-only", "the gate is set up for one project only"},
	{"fail-open", "some commands ran while the gate was broken"},
	{"program.missing", "the gate's program is missing"},
	{"program.stub edges", "another program stands in the gate's place"},
	{"program.*", "the gate's program may not start"},
	{"program.origin sigstore sigstore.* apple checksums page origin", "a signature does not hold"},
	{"command.*", "the gate's answer may not reach the agent"},
	{"canary.* behaviour", "the gate did not pass its tests"},
	{"fingerprint counts shapes tiers vocabularies constants", "the gate differs from its published claims"},
	{"policy.*", "the gate does not apply its policy"},
	{"policy.missing", "the gate has no policy file"},
	{"policy.observe", "the policy only records"},
	{"receipts.*", "the gate's records hold something that they should not"},
	{"bytes.unknown", "nothing shows that the gate works"},
	{"evidence client.version project.unsettled", "nothing shows that the agent obeys the gate"},
	{Admitted, "the gate's page admits failures"},
	{"attested.*", "the gate's attestation has reservations"},
	{"pack.refused", "the pack was refused"},
	{"pack.redacted", "the pack lacks something that the audit needs"},
	{NoAgent, "no coding agent was found"},
}

// isLimit recognises what a result lists as not checked, though that is never why it stays unsettled.
func isLimit(id string) bool {
	return slices.Contains(strings.Fields(`unseen project policy receipts hook.other hook.kind settings.keys settings.import settings.owner page
		sigstore.log apple.notarization apple.revocation apple.identifier attested.unobserved `+CollectorsWord), id)
}

// isConsequence recognises a finding that follows from another beside it.
func isConsequence(id string) bool {
	return id == "hook.none" || id == UnprotectedProject || id == "project.unsettled"
}

// reasons returns the findings that keep a result from a pass, with the causes before their consequences. A gate's
// failed tests, which may be thousands, count as one.
func reasons(r verify.Result) (found []verify.Finding) {
	status := shownStatus(r)
	if status == verify.Pass || isSkipped(r) {
		return nil
	}
	for _, f := range r.Findings {
		if f.Status == status && f.Group == "" && f.Detail != "" && (status == verify.Fail || !isLimit(f.ID)) {
			if f.Failure == verify.Drift { // its own fix is for the gate's maintainer
				f.Fix = "Install the release of the gate that the page is about, or audit with this gate's own --page."
			}
			found = append(found, f)
		}
	}
	if found == nil {
		whole := verify.Finding{ID: string(r.Kind), Status: status, Detail: asSentence(r.Summary)}
		if r.Kind == verify.Behaviour && status == verify.Fail {
			whole.Fix = "Install the gate again. 'floorcheck check' shows each test that fails."
		}
		return []verify.Finding{whole}
	}
	weight := func(f verify.Finding) int { return map[bool]int{true: 1}[isConsequence(f.ID)] }
	slices.SortStableFunc(found, func(a, b verify.Finding) int { return cmp.Compare(weight(a), weight(b)) })
	return found
}

func asSentence(text string) string {
	return capital(strings.TrimSuffix(text, ".") + ".")
}

func capital(text string) string {
	if text != "" && 'a' <= text[0] && text[0] <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
