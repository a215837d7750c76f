"""BVLC Caffe."""
