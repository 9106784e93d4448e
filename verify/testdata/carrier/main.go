// Carrier holds a gate's two documents and does nothing with them. It imports
// nothing, so that it cross-compiles quickly.
package main

const edges = `{
  "safe_root_prefixes": ["/tmp/", "/var/tmp/"],
  "safe_root_exact": ["/tmp"],
  "rm_recursive_force": {"programs": ["rm", "grm"], "note": "a } or a \" in a string"},
  "intrinsic_unconditional": {
    "dd_rawdisk": ["dd"], "mkfs": ["mkfs"], "fork_bomb": {}, "rawdisk_redirect": [], "chmod_777_root": [777]
  },
  "max_command_bytes": 262144,
  "reparse_depth": 5
}`

const vocabulary = `{
  "gate_vocabulary": 1,
  "shapes": {
    "rm_recursive_force": ["question_unresolved", "hard_block_protected"], "dd_rawdisk": ["hard_block"],
    "mkfs": ["hard_block"], "fork_bomb": ["hard_block_unconditional"], "rawdisk_redirect": ["hard_block"],
    "chmod_777_root": ["hard_block"]
  },
  "parse_confidence": ["candidate_error", "guard_confirmed", "guard_error", "oversize", "reparse"],
  "ask_classes": ["destructive_rm_unresolved", "executable_config_write"],
  "added_classes": ["added"],
  "receipt_fields": {"verdict": ["pass", "deny"]}
}`

// spare is room in the mapped data, which tests overwrite.
const (
	room  = "................................................................"
	spare = "SPARE" + room + room + room + room + room + room + room + room + room + room
)

func main() { println(edges, vocabulary, spare) }
