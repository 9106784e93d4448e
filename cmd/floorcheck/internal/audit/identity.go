package audit

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"howett.net/plist"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// identify names a machine and its system. The files that say so stay out of a pack.
func identify(d *disk.Disk, o Options) pack.Machine {
	read := func(p string) []byte {
		text, _, _ := d.Read(p, agents.MaxFile) // most are absent
		return text
	}
	var mac struct {
		ProductName, ProductVersion string
		System                      struct{ System struct{ ComputerName string } }
	}
	decodePropertyList(read("/System/Library/CoreServices/SystemVersion.plist"), &mac)
	decodePropertyList(read("/Library/Preferences/SystemConfiguration/preferences.plist"), &mac)
	seen := agents.NewMachine(d, nil)
	m := pack.Machine{System: seen.System, Processor: seen.Processor, Release: strings.TrimSpace(mac.ProductName + " " + mac.ProductVersion)}
	if name := prettyName.FindSubmatch(read("/etc/os-release")); name != nil && m.Release == "" {
		m.Release = string(name[1])
	}
	m.Release = cmp.Or(m.Release, map[string]string{"darwin": "macOS", "linux": "Linux", "windows": "Windows"}[m.System], m.System)
	var host string
	if d.IsThisMachine() {
		host, _ = os.Hostname() // it has other names to go by
		m.Release += ", " + runtime.GOARCH
	}
	root, _ := filepath.Abs(o.Root)
	m.Host = cmp.Or(o.Name, mac.System.System.ComputerName, host, string(hostName.Find(read("/etc/hostname"))), filepath.Base(root))
	return m
}

var (
	prettyName = regexp.MustCompile(`(?m)^PRETTY_NAME=["']?([^"'\r\n]{1,100})`)
	hostName   = regexp.MustCompile(`(?m)^[\w.-]{1,100}`)
)

func decodePropertyList(text []byte, into any) {
	defer func() { _ = recover() }() // the library lets a runtime error through on some damaged files
	_, _ = plist.Unmarshal(text, into)
}

// versionOf returns a program's version, if that can be told without running it.
func (v *survey) versionOf(p *program) string {
	switch {
	case p.place.Original != "":
	case slices.Contains(v.options.BuiltWith, p.digest):
		return v.options.Version
	case slices.Contains(v.header.Gates, p.digest):
		return v.header.Tool
	case p.gate != nil:
		if info, err := buildinfo.Read(bytes.NewReader(p.contents)); err == nil && info.Main.Version != "(devel)" {
			return info.Main.Version
		}
	}
	return ""
}
