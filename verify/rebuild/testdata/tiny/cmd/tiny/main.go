package main

var version = "dev"

// decoy looks like a version and is not the one that the linker sets.
var decoy = "v9.9.9"

func main() { println("tiny", version, decoy) }
