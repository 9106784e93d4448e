package main

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var policyVerb = command{
	name:  "policy",
	usage: "show | keygen | sign [flags]",
	summary: "Show the policy in force, make a signing key, or sign the policy.\n" +
		"show exits 1 if a policy file exists but is ignored. keygen writes the public key beside the private one, as FILE.pub.",
	example: "floorgate policy keygen --key ~/keys/floorgate\nfloorgate policy sign --key ~/keys/floorgate --days 30\n" +
		"floorgate policy show --policy-key ~/keys/floorgate.pub",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		p := policyCommand{flags: flags}
		p.files.DeclarePolicy(flags)
		flags.StringVar(&p.key, "key", "", "keygen and sign: the private key's `FILE` (default: ~/.config/floorgate/policy.key)")
		flags.IntVar(&p.days, "days", 90, "sign: the signature expires after `N` days (default: 90)")
		return p.run
	},
}

type policyCommand struct {
	flags *flag.FlagSet
	files gateconfig.Layers
	key   string
	days  int
}

// maxDays is the longest life of a signature.
const maxDays = 3650

func (p *policyCommand) run(sys system, args []string) error {
	if len(args) == 0 {
		return usageError("say show, keygen or sign")
	}
	if err := parseFlags(p.flags, args[1:]); err != nil {
		return err
	}
	if err := noArguments(p.flags.Args()); err != nil {
		return err
	}
	if dir := sys.getenv.ConfigDir(); dir != "" {
		p.key = cmp.Or(p.key, filepath.Join(dir, "policy.key"))
	}
	switch src := p.files.PolicySource(sys.getenv); {
	case args[0] == "show":
		return policy.Show(sys.stdout, src, sys.now())
	case args[0] != "keygen" && args[0] != "sign":
		return usageError(fmt.Sprintf("unknown action %q: say show, keygen or sign", args[0]))
	case p.key == "":
		return usageError("there is no home folder: give --key")
	case args[0] == "keygen":
		return p.keygen(sys)
	default:
		return p.sign(sys, src)
	}
}

func (p *policyCommand) keygen(sys system) error {
	if err := policy.CreateKey(p.key); err != nil {
		return err
	}
	fmt.Fprintf(sys.stdout, "Private key: %s\nPublic key:  %[1]s.pub\n", printable(p.key))
	fmt.Fprintln(sys.stdout, "Pin the public key with the hook's --policy-key. Keep the private key where no agent can read it.")
	return nil
}

func (p *policyCommand) sign(sys system, src gateconfig.Source) error {
	if p.days < 1 || p.days > maxDays {
		return usageError(fmt.Sprintf("--days must be from 1 to %d", maxDays))
	}
	expires := sys.now().UTC().AddDate(0, 0, p.days)
	if err := policy.SignFile(src, p.key, expires); err != nil {
		return err
	}
	fmt.Fprintf(sys.stdout, "Wrote %s, which expires at %s.\n", printable(src.SignatureFile()), expires.Format(time.RFC3339))
	return nil
}
