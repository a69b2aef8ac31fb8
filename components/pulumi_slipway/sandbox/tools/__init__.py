"""The programs that the sandbox needs, fetched at pinned versions into the user's cache."""
