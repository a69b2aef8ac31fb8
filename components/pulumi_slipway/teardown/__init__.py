"""Looks at a live cluster before and while objects are deleted, so that nothing else is lost or stranded."""
