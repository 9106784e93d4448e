package rebuild_test

import (
	"context"
	"fmt"
	"log"

	"github.com/floorcheck/floorcheck/verify/rebuild"
)

func ExampleCheck() {
	ctx := context.Background()
	recipe := rebuild.Recipe{Package: "./cmd/tiny", OS: "linux", Arch: "amd64", Version: "v1.0.0"}
	binary, err := recipe.Build(ctx, "testdata/tiny")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rebuild.Check(ctx, "tiny", binary, "testdata/tiny").Status)
	binary[len(binary)/2]++
	fmt.Println(rebuild.Check(ctx, "tiny", binary, "testdata/tiny").Status)
	// Output:
	// pass
	// fail
}
