// Package tripwire refuses deletes, even inside the project, until a ledger entry records what they reach
// and that the user was asked.
package tripwire

import (
	"errors"
	"fmt"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// Rule is the layer's one rule.
const Rule = "deletion"

// A Call is a command with its effects.
type Call struct {
	Command    string
	Dir, Home  string
	TempDir    string
	PowerShell bool // it came from a PowerShell tool, which the advice must say
	Effects    *effect.Effects
	Edges      *edges.Edges
	// Brought returns where the things are now that the command moves or links into the reach of these deletes.
	Brought func([]effect.Delete) []string
}

// World is what the tripwire consults. It reads an entry only for a command with a token, and the disk only
// for that and for an exemption.
type World struct {
	Now        time.Time
	Entry      func(id string) (ledger.Entry, error)
	Disk       enumerate.Filesystem
	LedgerFlag string // the ledger's folder, if it is not the default
}

// Judge returns one ruling for a command that trips the wire, and none for any other.
func Judge(c Call, w World) []ruling.Ruling {
	plan := PlanOf(c)
	if plan.What == "" || plan.losesNothing(c, w.Disk) {
		return nil
	}
	r := ruling.Ruling{Layer: ruling.Tripwire, Rule: Rule, Verdict: ruling.Deny, Why: "the deletion tripwire is armed, and the command holds " + plan.What}
	if len(plan.Targets) > 0 {
		r.Why += ", which reaches " + word.Show(plan.Targets[0].Path)
	}
	switch err := approval(c, plan, w); {
	case err == nil:
		return []ruling.Ruling{r.Lifted(ruling.Token)}
	case errors.Is(err, errNoToken):
	default:
		r.Why += ". Its token does not count: " + word.Show(err.Error())
	}
	r.Instead = protocol(c, w)
	return []ruling.Ruling{r}
}

func protocol(c Call, w World) string {
	reading, place := "", ""
	if c.PowerShell {
		reading = " --powershell"
	}
	if w.LedgerFlag != "" {
		place = " --ledger " + quote.Word(word.Show(w.LedgerFlag))
	}
	return fmt.Sprintf(`Moving it aside, with mv or to the trash, can be undone and needs none of this. To delete it:
1. Enumerate, do not predict: floorgate enumerate%[1]s 'COMMAND'
   A link that leaves the target, or a part that cannot be read, is a hard stop to report.
2. Confirm: show the user that manifest and get an explicit yes. If they never asked for a deletion, stop and tell them.
3. Write the ledger entry: floorgate ledger add%[1]s%[2]s --asked 'THEIR WORDS' --confirmed 'THEIR YES' 'COMMAND'
4. Rerun the same command within %.0[3]f minutes, ending in the comment # %[4]s<id>
A token is no bypass and cannot prove consent: never write an entry without the user's answer.
Text that only mentions a delete is refused too. Put it in a file with a file tool, as for git commit -F FILE.`,
		reading, place, Lifetime.Minutes(), ledger.TokenMark)
}
