package check_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

func read(path string) check.File {
	contents, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return check.File{Name: path, Bytes: contents}
}

// This checks an edges document. Give a Gate in its place, and the binary is also run.
func ExampleRun() {
	pageFile := read("../../cmd/floorcheck/testdata/toygate/page.json")
	page, err := published.Parse(pageFile.Bytes)
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := check.Run(context.Background(), check.Config{
		Edges:   read("../../cmd/floorcheck/testdata/toygate/edges.json"),
		Options: check.Options{Page: page, PageFile: pageFile},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range outcome.Results {
		fmt.Printf("%s: %s\n", result.Kind, result.Status)
	}
	fmt.Println("exit code", verify.ExitCode(outcome.Results))
	// Output:
	// origin: not checked
	// constants: pass
	// behaviour: not checked
	// installation: not checked
	// rebuild: not checked
	// exit code 0
}
