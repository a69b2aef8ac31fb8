"""A stand-in for the NooBaa operator. It stores nothing, but has NooBaa's phases, finalizers and ways to fail."""
