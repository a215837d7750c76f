"""The modules by which a script gets its settings."""

from shapelint.frameworks.stand_in import StandIn, each

MODELS = {
    **each(
        "native.files os os.path json yaml toml torchinfo torchsummary",
        StandIn(natives="settings.files"),
    ),
    **each("tomllib tomli", StandIn(natives="settings.files", prefix="toml")),
    "argparse": StandIn(("settings.arguments",)),
    "absl": StandIn(),
    **each(
        "absl.app absl.flags click easydict fire hydra omegaconf typer tyro",
        StandIn(("settings.commands",)),
    ),
}
