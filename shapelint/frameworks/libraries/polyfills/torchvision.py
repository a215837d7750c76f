"""torchvision: its registry, and its weights."""

from typing import Any

from ...intrinsics import native, plumbing
from .common import adapts, replaces

_PACKAGES = ("", ".segmentation", ".video", ".detection", ".optical_flow")


@adapts("torchvision.models._api", "get_model_builder")
def _after_registering(original: Any) -> Any:
    def get_model_builder(name: Any) -> Any:
        if not native.is_known(name):
            return name
        function = name.lower().removeprefix("quantized_")
        for package in _PACKAGES if function == name.lower() else (".quantization",):
            text = f"\ndef {function}("
            for module in plumbing.modules_with(f"torchvision.models{package}", text, function):
                getattr(module, function)
                return original(name)
        return original(name)

    return get_model_builder


@replaces("torchvision.models._api", "list_models", "get_weight", "get_model_weights")
def _from_all_models(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("the list of torchvision's models is not read", object)


@replaces("torchvision.models._api", "WeightsEnum.get_state_dict")
def _weights(*args: Any, **kwargs: Any) -> Any:
    return native.in_file("weights are not read", object)


@replaces("torchvision.extension", "_assert_has_ops")
def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("torchvision.models.feature_extraction", "create_feature_extractor", "get_graph_node_*")
def _traced(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("a graph that torch.fx traces is not followed", object)
