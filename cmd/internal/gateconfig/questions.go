package gateconfig

// The rules that ask before a loss. Each is a key of the policy's confirm table.
const (
	ForcePush            = "force_push"
	HardReset            = "hard_reset"
	ForcedBranchDelete   = "forced_branch_delete"
	GitFolderDelete      = "git_folder_delete"
	ForcedClean          = "forced_clean"
	DiscardChanges       = "discard_changes"
	StashDrop            = "stash_drop"
	ForcedWorktreeRemove = "forced_worktree_remove"
	HistoryPurge         = "history_purge"
	GitFolderDamage      = "git_folder_damage"
	ProjectEmptying      = "project_emptying"
	RepositoryDelete     = "repository_delete"
	MoveAway             = "move_away"
	PrivateKey           = "private_key"
	RecursivePermissions = "recursive_permissions"
)

// Questions returns the rules that a policy can switch off.
func Questions() []string {
	return append(RunGates(), ForcedClean, DiscardChanges, StashDrop, ForcedWorktreeRemove, HistoryPurge, GitFolderDamage,
		ProjectEmptying, RepositoryDelete, MoveAway, PrivateKey, RecursivePermissions)
}

// RunGates returns the questions among which the variant of a supervised run chooses. A run always asks the others.
func RunGates() []string { return []string{ForcePush, HardReset, ForcedBranchDelete, GitFolderDelete} }
