package published_test

import (
	"fmt"
	"log"

	"github.com/floorcheck/floorcheck/published"
)

func ExampleParse() {
	page, err := published.Parse(published.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Shapes[0].ID, page.Shapes[0].Tiers())
	fmt.Println(page.Makes("mkfs.programs"), page.Makes("mkfs.miracles"))
	// Output:
	// rm_recursive_force [hard_block_protected question_unresolved]
	// true false
}
