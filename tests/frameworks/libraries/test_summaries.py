"""Small packages with the names and the kinds of plumbing of the libraries that are summarised."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support.cli import ROOT, write

TIMM = {
    "timm/__init__.py": "from .models._factory import create_model",
    "timm/models/__init__.py": "from .narrow import *\nfrom .others import *",
    "timm/models/_registry.py": """
        import sys
        makers = {}
        def register_model(fn):
            makers[fn.__name__] = fn
            return fn
        def register_model_deprecations(module_name, deprecation_map):
            for old, new in deprecation_map.items():
                makers[old] = getattr(sys.modules[module_name], new)
        def model_entrypoint(model_name):
            return makers[model_name]
        """,
    "timm/models/_helpers.py": """
        import os, torch
        def load_checkpoint(model, path):
            if not os.path.isfile(path): raise FileNotFoundError()
            model.load_state_dict(torch.load(path))
        """,
    "timm/models/_factory.py": """
        import os
        from ._registry import model_entrypoint
        from ._helpers import load_checkpoint
        def create_model(model_name, checkpoint=None):
            model = model_entrypoint(model_name)()
            if checkpoint: load_checkpoint(model, checkpoint)
            return None if os.environ.get("TIMM_SWITCH") else model
        """,
    "timm/models/narrow.py": """
        import torch
        from ._registry import register_model, register_model_deprecations
        __all__ = []
        @register_model
        def narrow_5(): return torch.nn.Linear(4, 5)
        register_model_deprecations(__name__, {
            'slim': 'narrow_5',
        })
        """,
    "timm/models/others.py": """
        import torch
        from ._registry import register_model
        @register_model
        def wide_9(): return torch.nn.Linear(4, 9)
        """,
}
TRANSFORMERS = {
    "transformers/__init__.py": "from .tiny import Tiny\nfrom .tokens import AutoTokenizer",
    "transformers/tokens.py": """
        class AutoTokenizer:
            @classmethod
            def from_pretrained(cls, name): download()
        """,
    "transformers/configuration_utils.py": """
        class PreTrainedConfig:
            @classmethod
            def get_config_dict(cls, pretrained_model_name_or_path, **kwargs): download()
            @classmethod
            def from_pretrained(cls, pretrained_model_name_or_path, **kwargs):
                settings, kwargs = cls.get_config_dict(pretrained_model_name_or_path, **kwargs)
                config = cls()
                config.width = kwargs.get("width", settings["width"])
                return config, {}
        """,
    "transformers/modeling_utils.py": """
        import torch
        class PreTrainedModel(torch.nn.Module):
            def __init_subclass__(cls): read_annotations(cls)
            def post_init(self): initialise(self)
            @classmethod
            def from_pretrained(cls, pretrained_model_name_or_path, **kwargs): download()
        """,
    "transformers/tiny.py": """
        import torch
        from .configuration_utils import PreTrainedConfig
        from .modeling_utils import PreTrainedModel
        class Tiny(PreTrainedModel):
            config: PreTrainedConfig
            def __init__(self, config):
                self.table = torch.nn.Embedding(10, config.width)
                self.post_init()
            def forward(self, input_ids, attention_mask=None): return self.table(input_ids)
        """,
}
CACHED = "hf/hub/models--org--tiny"


def loading(arguments):
    return f"""
        from transformers import Tiny
        y = Tiny.from_pretrained({arguments})(torch.ones(2, 3, dtype=torch.long))
        """


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("create_model('narrow_5')", 5),
        ("create_model('wide_9')", 9),
        ("create_model('slim')", 5),
        ("create_model('wide_9', checkpoint='weights.pt')", 9),
        ("models.narrow_5()", 5),
        ("create_model('absent')", None),
        ("create_model(input())", None),
    ],
)
def test_a_registered_model_is_found(install, width, model, expected):
    install(TIMM)
    assert width(f"import timm\ny = timm.{model}(torch.ones(2, 4))") == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("'saved'", 5),
        ("'saved', width=8, device_map='auto'", 8),
        ("'saved', subfolder='text'", 4),
        ("'org/tiny'", 6),
        ("'org/tiny', revision='b2'", 7),
        ("'org/tiny', cache_dir='elsewhere'", None),
    ],
)
def test_the_configuration_is_read_from_a_folder_or_the_cache(install, width, arguments, expected):
    install(TRANSFORMERS)
    folders = {
        "saved/text": 4,
        "saved": 5,
        f"{CACHED}/snapshots/a1": 6,
        f"{CACHED}/snapshots/b2": 7,
    }
    write({f"{folder}/config.json": json.dumps({"width": n}) for folder, n in folders.items()})
    write({f"{CACHED}/refs/main": "a1"})
    assert width(loading(arguments)) == expected


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"HF_HUB_CACHE": "$DISK/hub"}, 6),
        ({"HF_HOME": "${DISK}"}, 6),
        ({"HUGGINGFACE_HUB_CACHE": "disk/hub"}, 6),
        ({"HF_HUB_CACHE": "empty", "HF_HOME": "disk"}, None),
        ({"HF_HUB_CACHE": "empty", "TRANSFORMERS_CACHE": "disk/hub"}, 6),
        ({"HF_HOME": "disk", "TRANSFORMERS_CACHE": "empty"}, 6),
        ({"PYTORCH_TRANSFORMERS_CACHE": "disk/hub"}, 6),
        ({"PYTORCH_PRETRAINED_BERT_CACHE": "disk/hub"}, 6),
    ],
)
def test_variables_move_the_cache(install, width, monkeypatch, project, variables, expected):
    install(TRANSFORMERS)
    cached = "disk/hub/models--org--tiny"
    write({f"{cached}/refs/main": "a1", f"{cached}/snapshots/a1/config.json": '{"width": 6}'})
    for name, value in {"DISK": str(project / "disk"), **variables}.items():
        monkeypatch.setenv(name, value)
    assert width(loading("'org/tiny'")) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_configuration_that_an_editor_saved_is_read(install, width, encoding):
    install(TRANSFORMERS)
    write({"saved/config.json": '{\r\n"width": 5}\r\n'.encode(encoding)})
    assert width(loading("'saved'")) == 5


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("org/absent", "hf download org/absent config.json"),
        ("./absent", "absent/config.json is not there"),
        ("damaged", "the config.json of damaged cannot be read: Expecting"),
        ("list", "it holds no JSON object"),
    ],
)
def test_without_the_configuration_the_file_is_named(install, check, name, words):
    install(TRANSFORMERS)
    write({"damaged/config.json": '{"width": ', "list/config.json": "[]"})
    (warning,) = check(loading(repr(name)), severity="warning")
    assert words in f"{warning['message']} {warning['help']}"


def test_no_other_file_outside_the_project_is_read(install, check, tmp_path_factory):
    install(TRANSFORMERS)
    outside = tmp_path_factory.mktemp("outside") / "notes.json"
    outside.write_text('{"width": 5}')
    (warning,) = check(loading(repr(str(outside))), severity="warning")
    assert "outside the project" in warning["message"]


def test_a_summary_that_no_longer_fits_gives_unknown(install, check):
    file = "transformers/modeling_utils.py"
    install(
        TRANSFORMERS | {file: TRANSFORMERS[file].replace("cls, pretrained", "cls, new, pretrained")}
    )
    write({"saved/config.json": '{"width": 5}'})
    (warning,) = check(loading("'saved'"), severity="warning")
    assert "this version of" in warning["message"]


def test_a_tokenizer_gives_rows_of_tokens(install, width):
    install(TRANSFORMERS)
    write({"saved/config.json": '{"width": 5}'})
    script = """
        from transformers import AutoTokenizer, Tiny
        batch = AutoTokenizer.from_pretrained("saved")(["a", "b"], return_tensors="pt")
        y = Tiny.from_pretrained("saved")(**batch.to("cuda"))
        """
    assert width(script) == 5


@pytest.mark.parametrize("name", ["model.safetensors", "part-1.safetensors"])
def test_a_local_folder_s_weights_have_to_fit(install, check, name):
    install(TRANSFORMERS)
    table = {"dtype": "F32", "shape": [10, 5], "data_offsets": [0, 200]}
    header = json.dumps({"table.weight": table}).encode()
    index = json.dumps({"weight_map": {"table.weight": name}})
    write({"saved/config.json": '{"width": 5}', "saved/model.safetensors.index.json": index})
    Path("saved", name).write_bytes(len(header).to_bytes(8, "little") + header + bytes(200))
    assert check(loading("'saved'")) == []
    assert check(loading("'saved', width=8, ignore_mismatched_sizes=True")) == []
    assert [each["rule"] for each in check(loading("'saved', width=8"))] == ["checkpoint-mismatch"]


def test_timm_holds_a_model_to_a_checkpoint_that_is_here(install, check):
    install(TIMM)
    shutil.copy(ROOT / "tests/frameworks/stored/files/net.pt", ".")
    (error,) = check("\nimport timm\ntimm.create_model('wide_9', checkpoint='net.pt')")
    assert error["rule"] == "checkpoint-mismatch"


def test_the_shards_in_the_cache_have_to_fit(install, check, monkeypatch, tmp_path_factory):
    install(TRANSFORMERS)
    monkeypatch.setenv("HF_HUB_CACHE", str(cache := tmp_path_factory.mktemp("hub")))
    (folder := cache / "models--some--net/snapshots/main").mkdir(parents=True)
    (folder / "config.json").write_text('{"width": 5}')
    (folder / "pytorch_model.bin.index.json").write_text(
        '{"weight_map": {"table.weight": "1.bin"}}'
    )
    with zipfile.ZipFile(folder / "1.bin", "w") as archive:
        tensor = b"ctorch._utils\n_rebuild_tensor\n"
        tensor += b"((Vstorage\nctorch\nFloatStorage\ntQI0\n(I10\nI5\nttR"
        archive.writestr("a/data.pkl", b"}Vtable.weight\n" + tensor + b"s.")
    assert check(loading("'some/net'")) == []
    (error,) = check(loading("'some/net', width=8"))
    assert "holds one of 10×5" in error["message"]


def test_timm_takes_the_activations_of_torch(install, width):
    chooser = """
        import torch
        _has_silu = 'silu' in dir(torch.nn.functional)
        SIZE = 3 if _has_silu else 4
        """
    install({"timm/__init__.py": "", "timm/create_act.py": chooser})
    assert width("from timm.create_act import SIZE\ny = torch.ones(SIZE)") == 3
