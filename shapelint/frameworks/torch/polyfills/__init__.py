"""The classes of PyTorch and einops. Their functions are in `functions/`."""
