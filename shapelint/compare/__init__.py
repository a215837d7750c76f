"""Where a port or a conversion departs from its original. See docs/diff.md."""
