package gate_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// An unattended agent is one whose user sees no prompt.
type unattended struct {
	*testing.T
	policy policy.Policy
	store  confirm.Store
	now    time.Time
}

func newUnattended(t *testing.T) *unattended {
	return &unattended{T: t, store: confirm.Store{Dir: t.TempDir()}, now: time.Now()}
}

func (u *unattended) try(command string) gate.Decision {
	g, req := under(u.policy, command)
	g.Layers.Confirmations, g.Layers.Now, req.CanAsk = u.store, func() time.Time { return u.now }, false
	return g.Settle(req, g.Decide(req))
}

func (u *unattended) want(want ruling.Verdict, command string) gate.Decision {
	u.Helper()
	d := u.try(command)
	if d.Verdict != want {
		u.Errorf("%s: got %v, want %v\n%s", command, d.Verdict, want, d.Message())
	}
	return d
}

var offer = regexp.MustCompile(`floorgate confirm ([0-9a-f]{12})`)

func (u *unattended) confirm(command string) {
	u.Helper()
	d := u.want(ruling.Deny, command)
	id := offer.FindStringSubmatch(d.Message())
	if id == nil {
		u.Fatalf("%s: no id in %q", command, d.Message())
	}
	if err := u.store.Grant(must(u.store.Find(id[1], u.now)), u.now); err != nil {
		u.Fatal(err)
	}
}

func TestAConfirmationServesOnce(t *testing.T) {
	for _, command := range []string{
		"git push -f", "echo x >> ~/.zshrc; git reset --hard", "ssh db97 rm -rf /usr", "task-runner --then 'rm -rf /etc'",
	} {
		u := newUnattended(t)
		for range 2 {
			u.confirm(command)
			u.want(ruling.Deny, command+" ")
			for _, r := range u.want(ruling.Pass, command).Receipts("claude") {
				if r.LiftedBy != "confirmation" || r.Escalated {
					t.Errorf("%s: got the receipt %+v", command, r)
				}
			}
			u.want(ruling.Deny, command)
			u.now = u.now.Add(time.Second)
		}
	}
}

func TestAConfirmationExpires(t *testing.T) {
	for after, want := range map[time.Duration]ruling.Verdict{
		15*time.Minute - time.Second: ruling.Pass, 15 * time.Minute: ruling.Deny, -time.Minute: ruling.Deny,
	} {
		u := newUnattended(t)
		u.confirm("git push -f")
		u.now = u.now.Add(after)
		u.want(want, "git push -f")
	}
}

func TestSomeCallsCannotBeConfirmed(t *testing.T) {
	for _, command := range []string{
		"rm -rf ~/Documents", `rm -rf "$X"`, `"$X" -rf /etc`, "floorgate confirm 3fa85c0d91be", "# " + strings.Repeat("x", confirm.MaxCallBytes),
	} {
		if d := newUnattended(t).want(ruling.Deny, "git push -f; "+command); offer.MatchString(d.Message()) {
			t.Errorf("%.50s: got %q, want no id", command, d.Message())
		}
	}
}

func TestAConfirmationCoversOnlyWhatWasShown(t *testing.T) {
	const command = "git push -f; npm i bad; cp x ~/bin/ls"
	u := newUnattended(t)
	u.confirm(command)
	for _, u.policy = range []policy.Policy{{Refused: map[gateconfig.Registry][]string{gateconfig.NPM: {"bad"}}}, {Also: []string{"~/bin"}}} {
		u.want(ruling.Deny, command)
	}
	u.policy = policy.Policy{}
	u.want(ruling.Pass, command) // the refusals did not spend it
}

func TestAFloorRefusalReadsNoConfiguration(t *testing.T) {
	g, req := under(policy.Policy{}, "git push -f; rm -rf ~/Documents")
	g.Layers = &gate.Layers{} // any use of it panics
	if d := g.Settle(req, g.Decide(req)); d.Verdict != ruling.Deny || len(d.Receipts("claude")) != 1 {
		t.Errorf("got %+v, want the floor's refusal alone", d)
	}
}

func TestAnUnresolvedDeleteSaysHowToRewriteIt(t *testing.T) {
	if got := newUnattended(t).want(ruling.Deny, `rm -rf "$X"`).Message(); !strings.Contains(got, "1. Print the target") {
		t.Errorf("got %q", got)
	}
}
