package policy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// CreateKey writes a new private key to a file, and its public key beside it with the suffix .pub.
func CreateKey(file string) error {
	public, private, err := gateconfig.GenerateKey()
	if err != nil {
		return err
	}
	if err = smallfile.Create(file, private); err == nil {
		if err = smallfile.Create(file+".pub", public); err != nil {
			err = errors.Join(err, os.Remove(file))
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; a key is never overwritten", err)
	}
	return err
}

// SignFile writes the signature of a policy beside it.
func SignFile(src gateconfig.Source, privateKeyFile string, expires time.Time) error {
	signature, err := gateconfig.Sign(smallfile.Read, src.File, privateKeyFile, expires)
	if err != nil {
		return errors.New(quote.Printable(err.Error()))
	}
	return smallfile.Replace(src.SignatureFile(), signature)
}

// Load reads the policy from this machine's disk.
func Load(src gateconfig.Source, now time.Time) gateconfig.Loaded {
	return gateconfig.Load(func(path string, limit int) ([]byte, error) {
		data, err := smallfile.Read(path, limit)
		if errors.Is(err, fs.ErrNotExist) && (isBrokenLink(path) || isBrokenLink(filepath.Dir(path))) {
			return nil, gateconfig.ErrBrokenLink
		}
		return data, err
	}, src, now)
}

func isBrokenLink(path string) bool {
	if _, err := os.Readlink(path); err != nil {
		return false
	}
	_, err := os.Stat(path)
	return err != nil
}

// Show prints the settings in force as a policy file, with its state in comments. It returns why a file that
// exists is not honoured.
func Show(w io.Writer, src gateconfig.Source, now time.Time) error {
	l := Load(src, now)
	fmt.Fprintf(w, "# file: %s\n# state: %s\n", quote.Printable(src.File), l.State)
	if !l.Expires.IsZero() {
		fmt.Fprintf(w, "# expires: %s\n", l.Expires.Format(time.RFC3339))
	}
	if !l.State.Honoured() {
		fmt.Fprintln(w, "# The defaults are in force.")
	}
	fmt.Fprint(w, l.TOML())
	if l.Problem != nil {
		return errors.New(quote.Printable(fmt.Sprintf("%s is %s: %v", src.File, l.State, l.Problem)))
	}
	return nil
}
