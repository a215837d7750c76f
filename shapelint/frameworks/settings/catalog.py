"""The modules by which a script gets its settings."""

from shapelint.frameworks.stand_in import StandIn, each

MODELS = {
    **each(
        "native.files ast os.path json yaml toml torchinfo torchsummary",
        StandIn(natives="settings.files"),
    ),
    **each("tomllib tomli", StandIn(natives="settings.files", prefix="toml")),
    **each("os dotenv", StandIn(("stdlib.os",), "settings.files")),
    "native.options": StandIn(natives="settings.options"),
    "native.argparse": StandIn(natives="settings.splitting"),
    "argparse": StandIn(("settings.arguments", "settings.actions")),
    "absl": StandIn(),
    **each(
        "absl.app absl.flags click easydict fire hydra omegaconf typer tyro",
        StandIn(("settings.commands",)),
    ),
}
