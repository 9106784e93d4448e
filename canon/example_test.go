package canon_test

import (
	"fmt"

	"github.com/floorcheck/floorcheck/canon"
)

func ExampleForm() {
	form, err := canon.Form([]byte(`{"b": [1e2, 9007199254740993], "a": "café <&>"}`))
	fmt.Println(string(form), err)

	_, err = canon.Form([]byte(`{"a": 1, "a": 2}`))
	fmt.Println(err)
	// Output:
	// {"a":"caf\u00e9 <&>","b":[100.0,9007199254740993]} <nil>
	// line 1, column 10: duplicate key "a"
}

func ExampleFingerprint() {
	fmt.Println(canon.Fingerprint([]byte("{ }\r\n")))
	// Output: sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a <nil>
}
