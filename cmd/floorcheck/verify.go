package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/verify"
)

func init() { register(newVerifyCommand) }

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Verify who signed a file",
		Long: `Verify a file's Sigstore bundle, its Apple Developer ID signature, or both. The
file is never run. Your flags choose whose signature counts; a bundle cannot.

The bundle is FILE.sigstore.json. Without one, FILE must be listed in a signed
checksums.txt, in its own folder or the one above.

Only Sigstore's public trusted root is ever fetched. With --trusted-root, with
--key and --insecure-ignore-tlog, or with --team-id alone, nothing is.`,
		Example: `  floorcheck verify floorgate \
    --certificate-identity https://github.com/floorcheck/floorcheck/.github/workflows/release.yml@refs/tags/v1.0.0 \
    --certificate-oidc-issuer https://token.actions.githubusercontent.com
  floorcheck verify floorgate --key cosign.pub --insecure-ignore-tlog
  floorcheck verify floorgate --team-id ABCDE12345 --identifier floorgate`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("verify takes one file, and got %d", len(args))
			}
			return nil
		},
	}
	flags, out := addTrustFlags(cmd), addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		trust, trustInputs, err := flags.load()
		if err != nil {
			return err
		}
		if !trust.Asked() {
			return errors.New(signerHint)
		}
		subject, err := loadFile("file", args[0], verify.MaxBinary)
		if err != nil {
			return err
		}
		result, evidence := trust.Check(cmd.Context(), subject.signed(), nil)
		inputs := slices.Concat([]verify.Input{subject.Input}, trustInputs, evidence)
		return out.report(cmd, inputs, []verify.Result{result})
	}
	return cmd
}
