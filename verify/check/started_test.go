package check

import (
	"os"
	"testing"
)

func TestOnlyAPlainCommandSpeaksForAGatesBytes(t *testing.T) {
	t.Chdir(t.TempDir())
	gate := File{"my guard.py", []byte("pass\n")}
	if err := os.WriteFile(gate.Name, gate.Bytes, 0o600); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		`'./my guard.py'`: true, `python3 "my guard.py" hook`: true, `.venv/bin/python3.12 -I 'my guard.py'`: true, `uv run my\ guard.py`: true,
		`python3 other.py`: false, `python3 other.py 'my guard.py'`: false, `./other 'my guard.py'`: false,
		`STRICT=1 python3 'my guard.py'`: false, `python3 'my guard.py' --strict`: false, `python3 'my guard.py' && ./other`: false,
		`./other # 'my guard.py'`: false, `./other /bin/sh 'my guard.py'`: false, "python3\n'my guard.py'": false,
	} {
		if got := onlyStarts(command, gate); got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
}
