// Package origin answers who built a file, from the signatures that the user's policy asks for.
package origin

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/codesign"
	"github.com/floorcheck/floorcheck/verify/signature"
)

// A File is bytes that have been read once. Its path only leads to the signatures beside it.
type File struct {
	Path  string
	Bytes []byte
	// Disk is where the path lies, if not on this machine.
	Disk Disk
}

// Trust is what the user asks of a file. When both kinds of signature are
// asked for, both must hold. The zero value asks for nothing.
type Trust struct {
	Sigstore *Sigstore
	Apple    *codesign.Policy
}

// Sigstore is a policy and the places where its evidence lies.
type Sigstore struct {
	// Verifier is called once there is a bundle, since it may need the network.
	Verifier func(context.Context) (*signature.Verifier, error)
	// Bundle and Checksums are looked for beside the file when they are empty.
	Bundle, Checksums string
	// Attestations are files of bundles that say how a gate behaves.
	Attestations []string
	// Key is the path of the signer's key, if the policy has one.
	Key    string
	Source SourcePolicy
	// PredicateType, if set, is the type of attestation that has to vouch for a file.
	PredicateType string

	// foundOn is the disk on which the bundle was found beside a file.
	foundOn Disk
}

// Asked reports whether there is anything to check.
func (t Trust) Asked() bool { return t.Sigstore != nil || t.Apple != nil }

// Check returns the origin of file, and the further files that it read. If a
// claims page is given, it must be the one that was released with the file.
func (t Trust) Check(ctx context.Context, file File, page *File) (verify.Result, []verify.Input) {
	if !t.Asked() {
		return verify.Skipped(verify.Origin, file.Path, "No signer was named. Use --certificate-identity, --key or --team-id."), nil
	}
	var e evidence
	var released checksums
	if t.Sigstore != nil {
		released = e.sigstore(ctx, *t.Sigstore, file, page)
	}
	if t.Apple != nil {
		e.apple(*t.Apple, file)
	}
	if page != nil && len(e.faults) == 0 {
		e.page(released, *page)
	}
	return e.conclude(verify.Origin, file.Path, "The file is ", "The origin is not established: "), e.inputs
}

// MayRun reports whether a file with this origin may be started: either its
// origin holds, or nobody asked. A check that could not finish forbids it.
func MayRun(r verify.Result) bool {
	return !r.Incomplete && (r.Status == verify.Pass || r.Status == verify.NotChecked)
}

// evidence gathers the findings about one file.
type evidence struct {
	findings []verify.Finding
	inputs   []verify.Input
	// established and faults are the clauses of the summary.
	established, faults []string
	unfinished          bool
	// pageAttested says that the signer checked the file against the page in hand.
	pageAttested bool
}

func (e *evidence) pass(f verify.Finding, summary string) {
	f.Status = verify.Pass
	e.findings = append(e.findings, f)
	if !slices.Contains(e.established, summary) {
		e.established = append(e.established, summary)
	}
}

// leaveOut records something that a pass does not vouch for.
func (e *evidence) leaveOut(id, detail string) {
	e.findings = append(e.findings, verify.Finding{ID: id, Status: verify.NotChecked, Detail: detail})
}

func (e *evidence) fail(id, summary string, cause error, fix string) {
	e.findings = append(e.findings, verify.Finding{ID: id, Status: verify.Fail, Failure: verify.Violation, Detail: cause.Error(), Fix: fix})
	e.faults = append(e.faults, summary)
}

// giveUp records that something which was asked for could not be judged.
func (e *evidence) giveUp(id, summary string, cause error, fix string) {
	e.findings = append(e.findings, verify.Finding{ID: id, Status: verify.NotChecked, Detail: cause.Error(), Fix: fix})
	e.faults, e.unfinished = append(e.faults, summary), true
}

// conclude begins the summary with one of two openings.
func (e *evidence) conclude(kind verify.Kind, subject, ifHeld, ifNot string) verify.Result {
	summary := ifHeld + strings.Join(e.established, ", and ") + "."
	if len(e.faults) > 0 {
		summary = ifNot + strings.Join(e.faults, "; ") + "."
	}
	conclude := verify.Conclude
	if e.unfinished {
		conclude = verify.Unfinished
	}
	return conclude(kind, subject, summary, e.findings)
}

func (e *evidence) apple(policy codesign.Policy, file File) {
	verified, err := codesign.Verify(file.Bytes, policy)
	switch {
	case errors.Is(err, codesign.ErrUnsupported):
		e.giveUp("apple", "this form of Apple signature cannot be judged", err, "On a Mac, run codesign --verify --strict on the file.")
	case errors.Is(err, codesign.ErrAdHoc):
		e.fail("apple", "the code is intact, but signed ad hoc, by nobody", err, "Anyone can sign ad hoc. Get a build with a Developer ID signature, or verify a Sigstore bundle instead.")
	case err != nil:
		e.fail("apple", "there is no valid Apple signature of team "+policy.TeamID, err, "")
	default:
		var identifiers []string
		for _, s := range verified {
			identifiers = append(identifiers, s.Identifier)
			e.pass(verify.Finding{ID: "apple." + s.Arch, Detail: describeSlice(s)}, "signed by "+s.Signer)
		}
		e.leaveOut("apple.notarization", "Whether Apple notarized the file is not checked.")
		e.leaveOut("apple.revocation", "Whether Apple revoked the certificate is not checked.")
		if len(policy.Identifiers) == 0 {
			e.leaveOut("apple.identifier", "Any program of this team would pass. Pin this one with --identifier, once for each of: "+
				strings.Join(slices.Compact(identifiers), ", "))
		}
	}
}

func describeSlice(s codesign.Slice) string {
	return describe("signer", s.Signer, "identifier", s.Identifier, "cdhash", s.CDHash, "timestamp", date(s.Timestamp))
}
