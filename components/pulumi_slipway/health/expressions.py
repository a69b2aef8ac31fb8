"""CEL, as Flux's healthCheckExprs write it."""
