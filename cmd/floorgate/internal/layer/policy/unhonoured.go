package policy

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// NotHonoured is the rule that asks in place of a policy that exists and is not in force.
const NotHonoured = "policy_not_honoured"

// AskInPlaceOf returns the question about something that the policy might stop. It names why the policy is not in force.
func AskInPlaceOf(p gateconfig.Loaded, might string) ruling.Ruling {
	return ruling.Ruling{
		Layer: ruling.Policy, Rule: NotHonoured, Verdict: ruling.Ask, Class: ruling.PolicyNotHonoured,
		Why:     "the policy is not in force (" + word.Show(p.Problem.Error()) + "), and " + might,
		Instead: "Tell the user. These questions end once the policy is corrected, signed again or removed.",
	}
}

// AskAboutInstalls returns a question for each package that a command names, since the policy might refuse it.
func AskAboutInstalls(effects *effect.Effects, p gateconfig.Loaded) (questions []ruling.Ruling) {
	for _, c := range effects.Calls {
		program, args := longForm(strings.TrimSuffix(c.Name, ".exe"), c.Args)
		m, ok := managerNamed(program)
		if !ok || c.Runs != effect.Here {
			continue
		}
		for _, spec := range m.requested(args) {
			if name := packageName(m.registry, spec); name != "" && !isLocal(spec) {
				questions = ruling.Add(questions, AskInPlaceOf(p, "it may refuse the "+string(m.registry)+" package "+word.Show(name)))
			}
		}
	}
	return questions
}

// isLocal reports whether an argument is source code on this machine, which has no name in a registry.
func isLocal(spec string) bool {
	return (strings.HasPrefix(spec, ".") || strings.HasPrefix(spec, "/")) && !strings.HasSuffix(spec, ".whl") || strings.HasSuffix(spec, ".go")
}
