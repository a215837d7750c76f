"""MONAI: its optional imports, its tests of versions, and its data."""

from typing import Any

from ...intrinsics import native, np, torch
from . import monai_data, monai_transforms
from .common import gives, itself, replaces


@replaces("monai.utils.module", "optional_import")
def _import(module: str, *args: Any, name: str = "", **options: Any) -> Any:
    """What a model needs is taken to be installed. If it is not, that is where sight is lost."""
    found = native.import_module(module)
    return getattr(found, name) if name else found, True


@replaces("monai.utils.module", "pytorch_after")
def _is_recent(*args: Any, **kwargs: Any) -> bool:
    return True


@replaces("monai.networks.utils", "has_nvfuser_instance_norm")
def _no(*args: Any, **kwargs: Any) -> bool:
    return False


@replaces("monai.utils.deprecate_utils", "deprecated", "deprecated_arg_default")
@replaces("monai.utils.module", "export", "require_pkg")
@replaces("monai.utils.aliases", "alias")
def _decorator(*args: Any, **kwargs: Any) -> Any:
    return itself


@replaces("monai.utils.deprecate_utils", "deprecated_arg")
def _deprecated_argument(name: str, *args: Any, new_name: Any = None, **options: Any) -> Any:
    def decorate(function: Any) -> Any:
        def call(*args: Any, **kwargs: Any) -> Any:
            if name in kwargs and new_name is not None:
                return native.unknown(f"the deprecated argument {name} is not followed")
            return function(*args, **kwargs)

        call.__wrapped__ = function  # type: ignore[attr-defined]
        return call

    return decorate


@replaces("monai.data.*", "*Dataset", "*DataLoader")
@replaces("monai.transforms.*", "Compose", "LoadImage*", "SaveImage*")
@replaces("monai.engines.*", "*Trainer", "*Evaluator")
def _not_read(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("this part of MONAI is not read", object)


@gives("monai.transforms", "[A-Z]*")
@gives("monai.transforms.compose", "Compose")
@gives("monai.transforms.transform", "MapTransform", "Randomizable*", "Transform")
def _transform(name: str) -> Any:
    return monai_transforms.named(name)


@gives("monai.data", "Dataset", "ArrayDataset", "CacheDataset", "ImageDataset", "LMDBDataset")
@gives("monai.data", "PersistentDataset", "DataLoader", "ThreadDataLoader")
@gives("monai.data", "decollate_batch", "list_data_collate", "load_decathlon_datalist")
@gives("monai.apps", "DecathlonDataset")
def _data(name: str) -> Any:
    return getattr(monai_data, name)


@replaces("monai.inferers.utils", "sliding_window_inference")
def _in_windows(
    inputs: Any, roi_size: Any, sw_batch_size: Any, predictor: Any, *args: Any, **options: Any
) -> Any:
    """One batch of windows goes through the model."""
    is_plain = len(args) < 10 and options.keys() <= _WINDOW_OPTIONS
    if not is_plain:
        native.may_call(predictor)
        return native.unknown("the windows of an image are not known", object)
    window = monai_transforms.resized(roi_size)(inputs[0])
    count = native.varies("the last batch may be short", int)
    windows = window.new_empty(count, *window.shape) if native.is_known(window) else window
    result = predictor(windows)
    if native.is_known(result) and torch.is_tensor(result):
        is_alike = result.shape[2:] == windows.shape[2:]
        if native.is_fixed(is_alike) and is_alike:
            sizes = [inputs.shape[axis] for axis in range(2, result.dim())]
            return result.new_empty(len(inputs), result.shape[1], *sizes)
    return native.unknown("how the windows are joined is not known", object)


@replaces("monai.data.synthetic", "create_test_image_2d")
def _test_picture(height: Any, width: Any, /, *args: Any, **options: Any) -> Any:
    return _test_image((height, width), args, options)


@replaces("monai.data.synthetic", "create_test_image_3d")
def _test_volume(height: Any, width: Any, depth: Any, /, *args: Any, **options: Any) -> Any:
    return _test_image((height, width, depth), args, options)


def _test_image(sizes: Any, args: Any, options: Any) -> Any:
    axis = args[5] if len(args) > 5 else options.get("channel_dim")
    if axis is not None:
        sizes = (1, *sizes) if axis == 0 else (*sizes, 1)
    return tuple(np.random.random(sizes).astype(kind) for kind in _TEST_TYPES)


_TEST_TYPES = native.unknown("it depends on the version"), "int32"
_WINDOW_OPTIONS = {"cval", "device", "mode", "overlap", "padding_mode", "progress", "sw_device"}
