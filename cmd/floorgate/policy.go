package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var policyVerb = command{
	name:  "policy",
	usage: "show | keygen | sign [flags]",
	summary: "Show the policy in force, make a signing key, or sign the policy.\n" +
		"show exits 1 if a policy file exists and is not honoured. keygen writes the public key beside the private one, as FILE.pub.",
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

// maxDays keeps an expiry an expiry.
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
	if dir := sys.configDir(); dir != "" {
		p.key = cmp.Or(p.key, filepath.Join(dir, "policy.key"))
	}
	switch src := p.files.PolicySource(sys.getenv); {
	case args[0] == "show":
		return showPolicy(sys, src)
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
	public, private, err := gateconfig.GenerateKey()
	if err != nil {
		return err
	}
	if err = smallfile.Create(p.key, private); err == nil {
		if err = smallfile.Create(p.key+".pub", public); err != nil {
			err = errors.Join(err, os.Remove(p.key))
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; a key is never overwritten", err)
	} else if err != nil {
		return err
	}
	fmt.Fprintf(sys.stdout, "Private key: %s\nPublic key:  %[1]s.pub\n", inert(p.key))
	fmt.Fprintln(sys.stdout, "Pin the public key with the hook's --policy-key. Keep the private key where no agent can read it.")
	return nil
}

func (p *policyCommand) sign(sys system, src gateconfig.Source) error {
	if p.days < 1 || p.days > maxDays {
		return usageError(fmt.Sprintf("--days must be from 1 to %d", maxDays))
	}
	expires := sys.now().UTC().AddDate(0, 0, p.days)
	signature, err := gateconfig.Sign(smallfile.Read, src.File, p.key, expires)
	if err == nil {
		err = smallfile.Replace(src.SignatureFile(), signature)
	}
	if err != nil {
		return errors.New(inert(err.Error()))
	}
	fmt.Fprintf(sys.stdout, "Wrote %s, which expires at %s.\n", inert(src.SignatureFile()), expires.Format(time.RFC3339))
	return nil
}

// showPolicy prints what is in force as a policy file, with its state in comments.
func showPolicy(sys system, src gateconfig.Source) error {
	l := gateconfig.Load(smallfile.Read, src, sys.now())
	fmt.Fprintf(sys.stdout, "# file: %s\n# state: %s\n", inert(src.File), l.State)
	if !l.Expires.IsZero() {
		fmt.Fprintf(sys.stdout, "# expires: %s\n", l.Expires.Format(time.RFC3339))
	}
	if !l.State.Honoured() {
		fmt.Fprintln(sys.stdout, "# The defaults are in force.")
	}
	fmt.Fprint(sys.stdout, l.TOML())
	if l.Problem != nil {
		return fmt.Errorf("%s is %s: %s", inert(src.File), l.State, inert(l.Problem.Error()))
	}
	return nil
}
