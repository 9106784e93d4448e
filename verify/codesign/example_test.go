package codesign_test

import (
	"fmt"
	"log"
	"os"

	"github.com/floorcheck/floorcheck/verify/codesign"
)

// This file is intact and names the right team, but Apple did not certify its signer.
func ExampleVerify() {
	file, err := os.ReadFile("testdata/self-made")
	if err != nil {
		log.Fatal(err)
	}
	slices, err := codesign.Verify(file, codesign.Policy{TeamID: "ABCDE12345"})
	if err != nil {
		fmt.Println("not from this team")
	}
	for _, slice := range slices {
		fmt.Println(slice.Arch, slice.Signer)
	}
	// Output: not from this team
}
