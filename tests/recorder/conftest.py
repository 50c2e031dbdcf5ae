from lab import lab, programs  # noqa: F401
