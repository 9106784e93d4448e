package gateconfig

import (
	"cmp"
	"path/filepath"
)

// Env is the gate's environment, from which it finds its folders. Without a home, a folder is the empty string.
type Env func(name string) string

// Home returns the user's home folder.
func (getenv Env) Home() string { return cmp.Or(getenv("HOME"), getenv("USERPROFILE")) }

// StateDir returns the folder of the receipts and the confirmations.
func (getenv Env) StateDir() string { return getenv.xdgDir("XDG_STATE_HOME", ".local/state") }

// ConfigDir returns the folder of the policy.
func (getenv Env) ConfigDir() string { return getenv.xdgDir("XDG_CONFIG_HOME", ".config") }

// DataDir returns the folder of the workspaces of supervised runs.
func (getenv Env) DataDir() string { return getenv.xdgDir("XDG_DATA_HOME", ".local/share") }

// xdgDir ignores a relative setting, as the XDG specification demands.
func (getenv Env) xdgDir(variable, underHome string) string {
	if dir := getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "floorgate")
	}
	if home := getenv.Home(); filepath.IsAbs(home) {
		return filepath.Join(home, underHome, "floorgate")
	}
	return ""
}

// PolicySource returns the policy's files. It names no file if there is neither a flag nor a home.
func (l Layers) PolicySource(env Env) Source {
	src := Source{File: l.Policy, Key: l.PolicyKey}
	if dir := env.ConfigDir(); src.File == "" && dir != "" {
		src.File = filepath.Join(dir, "policy.toml")
	}
	return src
}
