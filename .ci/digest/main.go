// Command digest prints a file's SHA-256 as floorcheck spells it, so that a build needs only Go and make.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: digest FILE")
	}
	contents, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("sha256:%x\n", sha256.Sum256(contents))
}
