"""The ranks that onnxruntime takes for inputs that hold parameters, such as axes and bounds."""

from __future__ import annotations

from enum import StrEnum

from shapelint.symbolic import equal, product

from ..analysis import Fault
from ..op import Op
from ..tensor import write_shape
from ..traits import Trait
from .schemas import Parameter


class Form(StrEnum):
    SCALAR = "a scalar"  # on loading, where the rank is known by then; else as SINGLE
    NUMBER = "a scalar, or a vector of one"
    SINGLE = "a single value"  # of any rank
    VECTOR = "a vector"
    SHORT_VECTOR = "a vector of one"
    FLAT = "a scalar or a vector"
    TABLE = "a vector or a matrix"


_RANKS = {
    Form.SCALAR: (0,),
    Form.NUMBER: (0, 1),
    Form.VECTOR: (1,),
    Form.SHORT_VECTOR: (1,),
    Form.FLAT: (0, 1),
    Form.TABLE: (1, 2),
}
_HOLD_ONE_VALUE = (Form.SCALAR, Form.NUMBER, Form.SINGLE, Form.SHORT_VECTOR)
_REDUCTIONS = "L1 L2 LogSum LogSumExp Max Mean Min Prod Sum SumSquare"
_PER_TENSOR = " ".join(f"{x}_{part}" for x in "aABCxXyY" for part in ("scale", "zero_point"))

# For some operators, the names that their schemas give to the inputs of each form.
_FORMS: dict[str, dict[Form, str]] = {
    "AffineGrid": {Form.VECTOR: "size"},
    "BlackmanWindow HammingWindow HannWindow": {Form.SCALAR: "size"},
    "CenterCropPad Reshape": {Form.VECTOR: "shape"},
    "Clip": {Form.NUMBER: "min max"},
    "Col2Im": {Form.VECTOR: "image_shape block_shape"},
    "ConvInteger QGemm QLinearConv QLinearMatMul": {Form.NUMBER: _PER_TENSOR},
    "CumProd CumSum": {Form.NUMBER: "axis"},
    "DFT": {Form.SCALAR: "dft_length axis"},
    "Dropout": {Form.SCALAR: "ratio training_mode"},
    "If Loop": {Form.SINGLE: "M cond"},
    "ImageDecoder": {Form.VECTOR: "encoded_stream"},
    "LinearClassifier LinearRegressor Normalizer SVMClassifier SVMRegressor": {Form.TABLE: "X"},
    "MatMulInteger": {Form.NUMBER: "a_zero_point"},
    "MaxUnpool": {Form.VECTOR: "output_shape"},
    "MelWeightMatrix": {
        Form.SCALAR: "num_mel_bins dft_length",
        Form.SINGLE: "sample_rate lower_edge_hertz upper_edge_hertz",
    },
    "OneHot": {Form.NUMBER: "depth"},
    "Pad": {Form.SINGLE: "constant_value", Form.VECTOR: "pads axes"},
    "QLinearGlobalAveragePool QLinearLeakyRelu QLinearSigmoid": {Form.NUMBER: _PER_TENSOR},
    "QLinearAdd QLinearAveragePool QLinearMul": {Form.SCALAR: _PER_TENSOR},
    "Range": {Form.SCALAR: "start limit delta"},
    " ".join(f"Reduce{kind}" for kind in _REDUCTIONS.split()): {Form.VECTOR: "axes"},
    "STFT": {Form.SINGLE: "frame_step", Form.SCALAR: "frame_length"},
    "Slice": {Form.VECTOR: "starts ends axes steps"},
    "Split": {Form.VECTOR: "split"},
    "Squeeze": {Form.VECTOR: "axes"},
    "TfIdfVectorizer TreeEnsembleClassifier TreeEnsembleRegressor ZipMap": {Form.TABLE: "X"},
    "Tile": {Form.VECTOR: "repeats"},
    "TopK": {Form.SHORT_VECTOR: "K"},
    "Trilu": {Form.NUMBER: "k"},
    "Unsqueeze": {Form.FLAT: "axes"},
}
_FORMS_BY_OPERATOR = {name: forms for names, forms in _FORMS.items() for name in names.split()}


def forms_of(operator: str, inputs: list[Parameter]) -> list[tuple[int, str, Form]]:
    """The position, name and form of each input that has a form."""
    return [
        (index, each.name, form)
        for index, each in enumerate(inputs)
        for form, names in _FORMS_BY_OPERATOR.get(operator, {}).items()
        if each.name in names.split()
    ]


def check_forms(op: Op, forms: list[tuple[int, str, Form]]) -> None:
    for index, name, form in forms:
        tensor = op.inputs[index] if index < len(op.inputs) else None
        if tensor is None or (shape := tensor.shape) is None:
            continue
        if len(shape) == 1 and form is Form.VECTOR:  # by far the commonest case
            continue
        if shape and form is Form.SCALAR and not _is_ranked_on_loading(op, index):
            form = Form.SINGLE
        holds_many = form in _HOLD_ONE_VALUE and op.decide(equal(product(shape), 1)) is False
        if holds_many or len(shape) not in _RANKS.get(form, (len(shape),)):
            gets = {0: "a scalar", 1: f"a vector of {write_shape(shape)}"}.get(len(shape))
            message = f"needs {form} as its {name}, but gets {gets or write_shape(shape)}"
            op.fail(Fault.SHAPE, message)


def _is_ranked_on_loading(op: Op, index: int) -> bool:
    """Whether onnxruntime surely knows an input's rank: it is fed, a literal or a shape."""
    source = op.propagator.producer(op.node.inputs[index])
    return source is None or not source.inputs or Trait.READS_SHAPE in source.traits
