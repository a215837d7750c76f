"""Record what real PyTorch does with each architecture of a library, on the meta device.

Run it with a Python that has the libraries: `python record.py OUT.jsonl [LIBRARY...]`.
It appends, and passes over what OUT has already, so it may be stopped and started again.
With `--weights` it records each `state_dict()`, and runs no model.
"""

from __future__ import annotations

import argparse
import dataclasses
import inspect
import json
import logging
import os
import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

os.environ["HF_HUB_OFFLINE"] = "1"

import by_hand
import torch

# How the names of the inputs of integers end.
WHOLE = ("input_ids", "mask", "labels", "timestep", "timesteps", "index", "batch", "edge_type")
Inputs = dict[str, list[int]]
Case = tuple[str, str, str]  # the library, the architecture, and the script that builds it


def script(imports: str, expression: str) -> str:
    return f"import {imports}\n\n\ndef build():\n    return {expression}.eval()\n"


def in_turns(groups: list[list[Case]]) -> list[Case]:
    """One of each group first, so that a part of the recording is a fair sample."""
    return [case for case in chain.from_iterable(zip_longest(*groups)) if case]


def timm_cases() -> list[Case]:
    import timm

    return in_turns(
        [
            [
                ("timm", name, script("timm", f"timm.create_model({name!r})"))
                for name in timm.list_models(module=module)
            ]
            for module in timm.list_modules()
        ]
    )


def timm_features_cases() -> list[Case]:
    """The first architecture of each of timm's files, as a backbone."""
    import timm

    names = [n for m in timm.list_modules() for n in timm.list_models(module=m)[:1]]
    calls = {name: f"timm.create_model({name!r}, features_only=True)" for name in names}
    return [("timm_features", name, script("timm", call)) for name, call in calls.items()]


def torchvision_cases() -> list[Case]:
    from torchvision import models

    groups: dict[str, list[Case]] = {}
    for name in models.list_models():
        builder = models.get_model_builder(name)
        bare = ", weights_backbone=None" * (
            "weights_backbone" in inspect.signature(builder).parameters
        )
        call = f"torchvision.models.get_model({name!r}{bare})"
        groups.setdefault(builder.__module__, []).append(
            ("torchvision", name, script("torchvision", call))
        )
    return in_turns(list(groups.values()))


def transformers_cases() -> list[Case]:
    from transformers.models.auto.configuration_auto import CONFIG_MAPPING_NAMES as CONFIGS
    from transformers.models.auto.modeling_auto import MODEL_MAPPING_NAMES as MODELS

    first = {kind: name if isinstance(name, str) else name[0] for kind, name in MODELS.items()}
    return [
        ("transformers", kind, script("transformers as t", f"t.{name}(t.{CONFIGS[kind]}())"))
        for kind, name in first.items()
        if kind in CONFIGS
    ]


def ultralytics_cases() -> list[Case]:
    """Each file that the package ships at its first scale, and the plain detectors at all."""
    import ultralytics

    names = []
    for file in sorted(Path(ultralytics.__file__).parent.glob("cfg/models/*/*.yaml")):
        names += [] if "TorchVision" in file.read_text() else [file.name]  # which downloads
        if re.fullmatch(r"yolov?(8|11|12|26)", file.stem):
            names += [f"{file.stem}{scale}.yaml" for scale in "smlx"]
    calls = {name: f"u.{'RTDETR' if 'rtdetr' in name else 'YOLO'}({name!r})" for name in names}
    return [("ultralytics", k, script("ultralytics as u", f"{v}.model")) for k, v in calls.items()]


def cases_by_hand(library: str) -> list[Case]:
    imports, models = by_hand.LIBRARIES[library]
    names = [call.partition("(")[0].rpartition(".")[2] for call in models]
    return [
        (library, f"{name}-{at}", script(imports, call))
        for at, (name, call) in enumerate(zip(names, models, strict=True))
    ]


def candidates(library: str, source: str, model: Any) -> Iterator[Inputs]:
    """Inputs that the model may take, the likeliest first."""
    parameters = list(inspect.signature(model.forward).parameters)
    if library in by_hand.LIBRARIES:
        yield next(v for k, v in by_hand.LIBRARIES[library][1].items() if f" {k}.eval" in source)
    elif library.startswith("timm"):
        yield {parameters[0]: [2, *model.pretrained_cfg.get("input_size", (3, 224, 224))]}
    elif library == "ultralytics":
        yield {parameters[0]: [2, 3, 128, 192]}
    elif library == "torchvision":
        for shape in ([2, 3, 224, 224], [2, 3, 16, 224, 224]):
            yield dict.fromkeys(parameters[: 1 + ("image2" in parameters)], shape)
    else:
        config = getattr(model.config, "vision_config", None) or model.config
        size, channels = (
            getattr(config, "image_size", None) or 224,
            getattr(config, "num_channels", 3),
        )
        image = [2, channels, *(size if isinstance(size, list | tuple) else (size, size))]
        bins = getattr(config, "num_mel_bins", 80)
        text = {"input_ids": [2, 9]}
        for given in (
            text,
            {"pixel_values": image},
            {**text, "pixel_values": image},
            {"pixel_values": [2, getattr(config, "num_frames", 16), *image[1:]]},
            {"input_values": [2, 4000]},
            {"input_values": [2, 1, 4000]},
            {"input_features": [2, bins, 3000]},
            {"input_features": [2, 100, bins]},
        ):
            if set(given) <= set(parameters):
                yield given | (
                    {"decoder_input_ids": [2, 5]} if "decoder_input_ids" in parameters else {}
                )


def shapes_in(value: Any, seen: set[int] | None = None) -> Iterator[list[int]]:
    """A list that occurs twice counts once, as in shapelint's results."""
    seen = set() if seen is None else seen
    if isinstance(value, torch.Tensor):
        yield list(value.shape)
    elif isinstance(value, dict | list | tuple) and id(value) not in seen:
        seen.add(id(value))
        for each in value.values() if isinstance(value, dict) else value:
            yield from shapes_in(each, seen)
    elif dataclasses.is_dataclass(value) and not isinstance(value, dict):
        yield from shapes_in(vars(value), seen)


def built(source: str, device: str) -> Any:
    scope: dict[str, Any] = {}
    exec(source, scope)
    # Some of torchvision's compute their widths with tensors, which needs real ones.
    with torch.device("cpu" if "get_model('regnet" in source else device):
        return scope["build"]().to(device)


def record_weights(library: str, source: str) -> dict[str, Any]:
    state = built(source, "meta").state_dict()
    return {"weights": {k: list(v.shape) for k, v in state.items() if torch.is_tensor(v)}}


def record_shapes(library: str, source: str) -> dict[str, Any]:
    """Raises whatever the model does, if it runs at none of the inputs."""
    device = "cpu" if library in (*by_hand.LIBRARIES, "ultralytics") else "meta"
    model = built(source, device)
    # The grouped product of a mixture of experts takes no other type on the meta device.
    has_experts = device == "meta" and any(n.endswith("experts") for n, _ in model.named_modules())
    floats = torch.bfloat16 if has_experts else torch.float32
    model = model.to(floats)
    modules: dict[str, list[int] | None] = {}

    def note(path: str, result: Any) -> None:
        modules.setdefault(path, next(shapes_in(result), None))

    for path, module in list(model.named_modules())[1:]:
        module.register_forward_hook(lambda _, __, result, path=path: note(path, result))
    failure: Exception = LookupError("no input is known for it")
    for inputs in candidates(library, source, model):
        modules.clear()
        tensors = {
            name: torch.ones(
                shape, dtype=torch.long if name.endswith(WHOLE) else floats, device=device
            )
            for name, shape in inputs.items()
        }
        try:
            with torch.no_grad():
                outputs = list(shapes_in(model(**tensors)))
        except Exception as error:
            failure = error
        else:
            known = {path: shape for path, shape in modules.items() if shape is not None}
            return {"inputs": inputs, "modules": known, "outputs": outputs}
    raise failure


def main(out: Path, libraries: list[str], record: Callable[[str, str], dict[str, Any]]) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    out.touch()
    done = {
        (each["library"], each["name"]) for each in map(json.loads, out.read_text().splitlines())
    }
    for library, name, source in in_turns([LIBRARIES[each]() for each in libraries or LIBRARIES]):
        if (library, name) in done:
            continue
        try:
            result = record(library, source)
        except Exception as error:  # it needs real data, or another input, or a download
            result = {"skipped": f"{type(error).__name__}: {error}"[:200]}
        with out.open("a") as file:
            print(
                json.dumps({"library": library, "name": name, "script": source, **result}),
                file=file,
            )


LIBRARIES = {
    "timm": timm_cases,
    "timm_features": timm_features_cases,
    "torchvision": torchvision_cases,
    "transformers": transformers_cases,
    "ultralytics": ultralytics_cases,
    **{name: partial(cases_by_hand, name) for name in by_hand.LIBRARIES},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("libraries", nargs="*")
    parser.add_argument("--weights", action="store_true")
    options = parser.parse_args()
    main(options.out, options.libraries, record_weights if options.weights else record_shapes)
