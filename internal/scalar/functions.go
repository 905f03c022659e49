package scalar

// Functions is what every worker registers.
var Functions = []Function{}
