package main

import "example.com/dep"

var version = "dev"

func main() { println(dep.Name, version) }
