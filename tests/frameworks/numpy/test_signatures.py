"""No stand-in for NumPy drops an argument."""

# ruff: noqa: E501 (tables)

from pathlib import Path

from tests.support.stand_ins import faults

NO_BEARING = {
    # Where and how an array is kept, and choices that only move values.
    "numpy.*": """subok like device order copy atol rtol equal_nan ddof kind stable kth overwrite_input side sorter
        assume_unique invert optimize refcheck""",
    "numpy.nan_to_num numpy.roll numpy.full_like numpy.linalg.norm": "nan posinf neginf shift fill_value ord",
    "numpy.eye numpy.tri*": "k",
    "numpy.pad": "mode kwargs",
    # What is searched, where only what is sought gives the shape.
    "numpy.searchsorted numpy.digitize numpy.isin numpy.interp": "a bins right left xp period test_elements",
    "numpy.random.multivariate_normal": "cov",
    # The size of these is not known.
    "numpy.setdiff1d numpy.bincount": "ar2 minlength",
    "numpy.frombuffer": "buffer offset",
    # These give a truth value, or write into an array, which keeps its shape.
    """numpy.allclose numpy.array_equal numpy.copyto numpy.put* numpy.place numpy.fill_diagonal numpy.ndarray.fill
        numpy.ndarray.put numpy.ndarray.sort numpy.ndarray.partition""": "*",
    # What is written, and how values are read.
    "numpy.save* numpy.ndarray.tofile": "*",
    "numpy.load numpy.genfromtxt": "mmap_mode allow_pickle fix_imports encoding missing_values filling_values",
    "numpy.ndarray.__init__": "args kwargs",
    # Their methods are the functions of `numpy.random`, and unknown where those are.
    "numpy.random.Generator numpy.random.RandomState": ".*",
}
LEFT_OUT = {
    "numpy.*": "casting signature where initial mean correction weights returned ndmax",
    "numpy.load numpy.loadtxt numpy.fromfile": "max_header_size quotechar sep like",
    "numpy.genfromtxt": """skip_footer converters missing_values filling_values usecols names excludelist deletechars replace_space
        autostrip case_sensitive defaultfmt unpack usemask loose invalid_raise max_rows encoding like""",
    "numpy.matmul": "axes axis keepdims",
    "numpy.arctan2 numpy.copysign numpy.hypot numpy.logaddexp": "dtype",
    "numpy.*take numpy.unique numpy.indices": "mode sorted sparse",
    "numpy.random.* numpy.linalg.* numpy.lib.*": "check_valid tol upper writeable",
}


def test_each_real_parameter_and_member_is_accounted_for():
    assert faults(Path(__file__).with_name("signatures.json"), NO_BEARING, LEFT_OUT) == []
