"""The modules by which a script gets its settings."""

from shapelint.frameworks.stand_in import StandIn, each

_FLAGS = StandIn(("settings.flags",))
_TENSORFLOW = ("tensorflow", "tensorflow.compat.v1")

MODELS = {
    **each(
        "native.files ast os.path shutil json yaml toml torchinfo torchsummary",
        StandIn(natives="settings.files"),
    ),
    "oyaml": StandIn(natives="settings.files", prefix="yaml"),
    **each("tomllib tomli", StandIn(natives="settings.files", prefix="toml")),
    **each("os dotenv", StandIn(("stdlib.os",), "settings.files")),
    "native.annotations": StandIn(natives="settings.annotations"),
    "native.argparse": StandIn(natives="settings.splitting"),
    "native.grammar": StandIn(natives="settings.grammar"),
    "native.hydra": StandIn(natives="settings.composing"),
    "native.options": StandIn(natives="settings.options"),
    **each(
        "native.click native.docopt native.fire native.sacred", StandIn(natives="settings.commands")
    ),
    "argparse": StandIn(("settings.arguments", "settings.actions")),
    **each("absl yacs hydra.core", StandIn()),
    **each("absl.app absl.flags", _FLAGS),
    **{f"{root}.{name}": _FLAGS for root in _TENSORFLOW for name in ("flags", "app.flags")},
    **{f"{root}.app": StandIn(("settings.tf_app",)) for root in _TENSORFLOW},
    **{name: StandIn((f"settings.{name}",)) for name in ("click", "docopt", "fire", "sacred")},
    "typer": StandIn(("settings.typer", "settings.click")),
    **each("tyro transformers.hf_argparser", StandIn(("settings.typed",))),
    **each("easydict yacs.config", StandIn(("settings.tables",))),
    **each(
        "omegaconf omegaconf.omegaconf omegaconf.dictconfig omegaconf.listconfig",
        StandIn(("settings.omegaconf",)),
    ),
    **each("hydra hydra.utils hydra.core.config_store", StandIn(("settings.hydra",))),
}
