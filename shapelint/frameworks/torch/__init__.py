"""PyTorch, with einops."""
