"""The classes of PyTorch and einops, as Python that the evaluator reads and nothing imports.

A class in a file that `catalog.py` lists for `torch.nn` is a layer. It takes torch's parameters,
makes its weights with `native.weight`, and calls the functions of `functions/` in `forward`.

`_spelling` marks a layer whose `forward` is one operation, and gives the parameter for each setting
that a fix may change. Without it, a finding names the function inside the layer, and offers no
change to the layer's own arguments.
"""
