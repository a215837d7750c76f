"""Lowering a layer to nodes, shared by the Keras and YAML loaders."""
