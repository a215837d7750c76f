"""Reading a feature map on a grid, in regions or at offsets."""

from __future__ import annotations

from shapelint.symbolic import product

from ..analysis import Fault
from ..contracts import expect_input, replaced
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Shape
from .convolutions import onnx_convolve
from .reshaping import sizes_for_shape


@shape_rule("GridSample")
def grid_sample(op: Op) -> Result:
    grid = op.input(1).shape
    shape = op.shape(0, rank=len(grid) if grid and len(grid) > 2 else None, min_rank=3)
    spatial_rank = len(shape) - 2
    expect_input(op, 1, "a grid", (shape[0], *[None] * spatial_rank, spatial_rank))
    return shape[:2] + op.shape(1, rank=len(shape))[1:-1]


@shape_rule("AffineGrid")
def affine_grid(op: Op) -> Result:
    size = sizes_for_shape(op, 1)
    if len(size) not in (4, 5):
        op.fail(Fault.SHAPE, f"needs a size of 4 or 5 axes, but gets {len(size)}")
    spatial = size[2:]
    expect_input(op, 0, "matrices", (size[0], len(spatial), len(spatial) + 1))
    return size[0], *spatial, len(spatial)


@shape_rule("RoiAlign")
def roi_align(op: Op) -> Result:
    return pool_regions(op, (op.integer("output_height", 1), op.integer("output_width", 1)))


def pool_regions(op: Op, size: Shape) -> Shape:
    """The regions in input 1, of the images that input 2 names, each pooled to `size`."""
    channels, regions = op.shape(0, rank=4)[1], op.shape(1, rank=2)[0]
    expect_input(op, 1, "regions", (None, 4))
    expect_input(op, 2, "batch indices", (regions,))
    return regions, channels, *size


@shape_rule("MaxRoiPool")
def max_roi_pool(op: Op) -> Result:
    expect_input(op, 1, "regions", (None, 5))
    return op.shape(1, rank=2)[0], op.shape(0, rank=4)[1], *op.integers("pooled_shape")


@shape_rule("DeformConv")
def deformable_conv(op: Op) -> Result:
    shape = onnx_convolve(op, weights=1, bias=3)
    taps = op.integer("offset_group", 1) * product(op.shape(1)[2:])
    expect_input(op, 2, "offsets", (shape[0], taps * (len(shape) - 2), *shape[2:]))
    expect_input(op, 4, "a mask", (shape[0], taps, *shape[2:]))
    return shape


@shape_rule("CenterCropPad")
def center_crop_pad(op: Op) -> Result:
    shape, sizes = op.shape(), sizes_for_shape(op, 1)
    axes = op.axes(op.integers("axes", tuple(range(len(shape)))), len(shape))
    if len(axes) != len(sizes):
        op.fail(Fault.SHAPE, f"has {len(sizes)} sizes for {len(axes)} axes")
    return replaced(shape, dict(zip(axes, sizes, strict=True)))
