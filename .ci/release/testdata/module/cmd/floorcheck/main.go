package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
)

var version, gates string

func main() {
	if os.Args[1] == "completion" {
		os.Stdout.WriteString("completions for " + os.Args[2] + version + gates)
	} else if os.Args[1] == "check" {
		gate, _ := os.ReadFile(os.Args[3])
		if os.Getenv("GATE_FAILS") != "" {
			os.Exit(1)
		}
		os.WriteFile(os.Args[7], fmt.Appendf(nil, `{"_type":"https://in-toto.io/Statement/v1","subject":[{"name":"gate","digest":{"sha256":"%x"}}],
			"predicateType":"https://in-toto.io/attestation/test-result/v0.1","predicate":{"result":"PASSED"}}`, sha256.Sum256(gate)), 0o600)
	} else {
		os.Stdout.WriteString("sha256:" + strings.Repeat("a", 64) + "\n")
	}
}
