"""The language server. Only `shapelint server` imports it. See docs/editors.md."""
