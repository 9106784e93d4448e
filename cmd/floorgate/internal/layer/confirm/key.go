package confirm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

const (
	// keyStores are the places in a home, other than .ssh, that hold private keys.
	keyStores edges.Words = ".gnupg/private-keys-v1.d .gnupg/secring.gpg .config/sops/age/keys.txt Library/Keychains"
	// usualKeys are the names against which a glob in .ssh is tried.
	usualKeys edges.Words = "id_rsa id_ed25519 id_ecdsa id_dsa id_ed25519_sk id_ecdsa_sk"
)

// losesKey says why a change takes a private key, or returns the empty string.
func (j *judge) losesKey(c change) string {
	if c.action == setModes || !mayHoldKeys(c.Path) || !j.isKey(c) {
		return ""
	}
	return c.sentence() + ", which is or holds a private key that cannot be made again"
}

// mayHoldKeys spares most paths a closer look.
func mayHoldKeys(p string) bool {
	p = strings.ToLower(p) + "/"
	return edges.Words("ssh/ /.gnupg/ /sops/ /keychains/").Any(func(part string) bool { return strings.Contains(p, part) })
}

func (j *judge) isKey(c change) bool {
	dir, name := path.Dir(c.Path), path.Base(c.Path)
	if dir == "/etc/ssh" || dir == "/private/etc/ssh" {
		return strings.HasPrefix(name, "ssh_host_") && strings.HasSuffix(name, "_key") || word.MatchName(name, "ssh_host_ed25519_key")
	}
	inHome := j.BelowHome(c.Path)
	if strings.HasPrefix(strings.ToLower(inHome), ".ssh/") {
		return j.isSSHKey(c.Path)
	}
	return inHome != "" && keyStores.Any(func(store string) bool {
		takesFolder := c.action == deleteTree || c.action == moveAway
		return strings.HasPrefix(inHome+"/", store+"/") || takesFolder && strings.HasPrefix(store, inHome+"/")
	})
}

func (j *judge) isSSHKey(p string) bool {
	name := path.Base(p)
	if strings.HasSuffix(name, ".pub") {
		return false
	}
	return strings.HasPrefix(name, "id_") || edges.Words(".pem .key").Has(path.Ext(name)) || usualKeys.Any(func(key string) bool { return word.MatchName(name, key) }) ||
		j.Type(strings.TrimSuffix(p, word.Star)+".pub") != locate.Missing
}

// replacesKey says why a program for keys would delete one or make a new one in its place, or returns the empty string.
func (j *judge) replacesKey(c effect.Call) string {
	switch c.Name {
	case "gpg", "gpg2":
		if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "--delete-secret") }) && !slices.Contains(c.Args, "--dry-run") {
			return "gpg would delete a secret key, which cannot be made again"
		}
	case "ssh-keygen":
		options, _ := getopt.Spec{Valued: strings.Fields("-a -b -C -f -m -N -O -t -w -Z")}.Split(c.Args)
		if slices.ContainsFunc(options, func(o getopt.Option) bool { return !edges.Words("-a -b -C -f -m -N -O -t -w -Z -o -q -v").Has(o.Name) }) {
			return "" // it makes no key
		}
		file, named := getopt.Find(options, "-f")
		if !named {
			kind, _ := getopt.Find(options, "-t")
			file = j.HomeFolder() + "/.ssh/id_" + strings.ReplaceAll(cmp.Or(kind, "ed25519"), "-", "_")
		}
		for _, t := range j.Resolve(c.Site, file) {
			if j.Type(t.Path) != locate.Missing {
				return j.losesKey(change{Target: t, action: overwrite})
			}
		}
	}
	return ""
}
