package dep

const Name = "gate"
