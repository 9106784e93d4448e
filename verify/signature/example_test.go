package signature_test

import (
	"fmt"
	"log"
	"os"

	"github.com/floorcheck/floorcheck/verify/signature"
)

func Example() {
	read := func(name string) []byte {
		content, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		return content
	}
	verifier, err := signature.NewVerifier(signature.Policy{
		IdentityRegexp: `^https://github\.com/floorcheck/floorcheck/\.github/workflows/release\.yml@refs/tags/v`,
		Issuer:         "https://token.actions.githubusercontent.com",
	}, read("testdata/trusted_root.json"))
	if err != nil {
		log.Fatal(err)
	}
	signer, err := verifier.Verify(read("testdata/gate"), read("testdata/gate.sigstore.json"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(signer.Identity)
	// Output: https://github.com/floorcheck/floorcheck/.github/workflows/release.yml@refs/tags/v1.0.0
}
