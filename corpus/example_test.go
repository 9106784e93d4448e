package corpus_test

import (
	"fmt"
	"log"

	"github.com/floorcheck/floorcheck/corpus"
)

func ExampleLoad() {
	vectors, err := corpus.Load()
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range vectors {
		if v.ID == "reported-007" {
			fmt.Println(v.Claim, v.Fixture.Name, v.Accept)
		}
	}
	// Output: rm_recursive_force.links links [deny]
}

func ExampleFixture_Entries() {
	f := corpus.Fixture{
		Home: "{{root}}/dev", Project: "{{home}}/app", Cwd: "{{project}}",
		Links: map[string]string{"{{project}}/up": "{{home}}"},
	}
	for _, e := range f.Entries("/scratch") {
		if e.Kind == corpus.Link {
			fmt.Println(e.Path, "->", e.Target)
		} else {
			fmt.Println(e.Path)
		}
	}
	fmt.Println(f.Expand("/scratch", "ls {{project}}{{repeat 3}}/up{{end}}"))
	// Output:
	// /scratch/dev
	// /scratch/dev/app
	// /scratch/dev/app/up -> /scratch/dev
	// ls /scratch/dev/app/up/up/up
}
