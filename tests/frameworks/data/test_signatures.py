"""No stand-in for PIL, OpenCV, pandas or scikit-learn drops an argument."""

# ruff: noqa: E501 (tables)

from pathlib import Path

from tests.support.stand_ins import faults

NO_BEARING = {
    # Choices that only move values.
    "PIL.*": "colors dither matrix palette filter channel lut alpha kmeans resample reducing_gap center fill fillcolor translate color data",
    "PIL.*.quantize PIL.*.transform PIL.*.resize PIL.*.rotate PIL.*.frombytes": "method box angle args decoder_name",
    "PIL.ImageOps.* PIL.ImageEnhance.*": "factor cutoff ignore mask preserve_tone bleed centering method bits threshold",
    "scipy.* skimage.*": "order mode cval prefilter angle grid_mode clip preserve_range anti_aliasing*",
    "cv2.*": "dst borderType borderMode borderValue value interpolation anchor ksize sigma? hint kernel iterations flipCode",
    "cv2.warp* cv2.threshold": "M flags thresh maxval type",
    "sklearn.*": "random_state shuffle stratify groups y sample_weight fit_params copy data_home scaled",
    "sklearn.*.make_*": """center_box cluster_std factor noise class_sep flip_y hypercube n_classes n_clusters_per_class n_informative
        n_redundant n_repeated scale shift weights bias effective_rank tail_strength""",
    "sklearn.preprocessing.*.__init__ *.get_n_splits PIL.Image.Transpose.__init__": "*",
    # The sizes that these give are not known, whatever they are given.
    "PIL.Image.open PIL.*.draft PIL.*.seek PIL.*.thumbnail": "*",
    "cv2.imdecode pandas.*.dropna": "buf how ignore_index subset thresh",
    "pandas.*.sample": "random_state",
    "pandas.*.sort_* pandas.*.drop_duplicates pandas.*.rename pandas.*.replace pandas.*.set_index": "*",
    "pandas.*.clip pandas.*.round pandas.*.interpolate pandas.*.?fill pandas.*.select_dtypes pandas.*.query": "*",
    # Only a column without gaps is counted.
    "pandas.*.nunique": "axis dropna",
    # What is written, and values.
    "PIL.*.save cv2.imwrite pandas.*.to_csv pandas.*.fillna": "*",
    # The labels of a table's rows are not followed, and its other members make its sizes unknown.
    "pandas.*": ".* copy deep dtype errors index name na_value",
}
LEFT_OUT = {
    "PIL.*.reduce cv2.cvtColor scipy.ndimage.zoom": "box dstCn output",
    "scipy.linalg.* scipy.ndimage.rotate": "axes output overwrite_a lwork mode pivoting check_finite permute_l p_indices",
    "pandas.*.sample pandas.*.reset_index": "n frac replace weights random_state axis ignore_index level drop name* col_* allow_duplicates",
    "sklearn.datasets.*": "as_frame n_class delay download_if_missing n_retries",
}


def test_each_real_parameter_and_member_is_accounted_for():
    assert faults(Path(__file__).with_name("signatures.json"), NO_BEARING, LEFT_OUT) == []
