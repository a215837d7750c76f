"""Records what a release promises, through its public surface alone.

`released.json` is this script's output at commit 02dfec1. To make it again, install that commit
and run `python tests/release/record.py`.
"""

import inspect
import json
import os
import re
import subprocess
import sys
from enum import Enum
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import onnx.parser

import shapelint
import shapelint.plugin
import shapelint.testing

HERE = Path(__file__).parent
STORED = HERE / "stored"

# Types that are not exported, but that the docs let a user reach. Only these attributes are public.
DOCUMENTED = {
    "node": ["op", "domain", "type", "attributes"],
    "restriction": ["step", "symbols", "text", "only"],
    "coverage": ["known", "total"],
}
# What each command prints as JSON, for the stored files.
DOCUMENTS = {
    "check": ["check", "broken.yaml"],
    "shapes": ["shapes", "dynamic.yaml"],
    "sizes": ["sizes", "halving.yaml", "--dim", "H=8..10"],
    "diff": ["diff", "dynamic.yaml", "port.yaml"],
    "pad": ["pad", "--size", "5", "--kernel", "2"],
    "rules": ["rules"],
}
# Runs over the stored configuration, baseline and plugin.
RUNS = {
    "spec": ["broken.yaml"],
    "configuration": ["dynamic.yaml", "halving.yaml", "port.yaml"],
    "search": ["."],
    "baseline": ["broken.yaml", "--baseline", "baseline.json"],
    "plugin": ["custom.json"],
}


def parameters(function):
    """Each as [name, kind, default]; a required one has no default."""
    return [
        [each.name, each.kind.name, *([] if each.default is each.empty else [plain(each.default)])]
        for each in inspect.signature(function).parameters.values()
    ]


def plain(default):
    return json.loads(json.dumps(default, default=repr))


def members(name, kind, attributes):
    found = {}
    for attribute in attributes:
        if not attribute.startswith("_") and not hasattr(tuple, attribute):
            member = getattr(kind, attribute, None)
            found[f"{name}.{attribute}"] = (
                parameters(member) if inspect.isfunction(member) else None
            )
    return found


def exports():
    """Every public name and attribute. The value is its parameters, its value or None."""
    instances = live_instances()
    found = {}
    for module in (shapelint, shapelint.plugin, shapelint.testing):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = None
            if inspect.isfunction(value):
                found[path] = parameters(value)
            elif inspect.isclass(value) and issubclass(value, Enum):
                found |= {f"{path}.{each.name}": each.value for each in value}
                found |= members(path, value, [n for n in vars(value) if not n.isupper()])
            elif inspect.isclass(value) and issubclass(value, Exception):
                bases = value.__mro__[1:]
                found |= {f"{path} is a {base.__name__}": None for base in bases}
                found |= members(path, value, vars(value("cause")))
            elif inspect.isclass(value):
                if issubclass(value, tuple):
                    found[path] = parameters(value)
                found |= members(path, value, dir(instances.get(name, value)))
    for name, attributes in DOCUMENTED.items():
        found |= {f"{name}.{each}": None for each in attributes if hasattr(instances[name], each)}
    found.pop("shapelint.plugin.Op.propagator", None)  # undocumented, and of a private type
    return found


def live_instances():
    """The objects that users are handed, since some attributes exist only on an instance."""
    plugin, seen = shapelint.plugin, {}

    @plugin.rule("probe", plugin.Severity.NOTE)
    def probe(model):
        seen.update(Model=model, Step=model.steps[0], node=model.steps[0].node)
        seen.update(("Failure", each) for each in model.failures(*plugin.Fault))
        seen.update(("restriction", each) for each in model.restrictions())
        return []

    for name in ("broken.yaml", "halving.yaml"):
        shapelint.testing.run_rule(probe, (STORED / name).read_text(encoding="utf-8"))

    @plugin.shape_rule("Probe", domain="release.probe")
    def probed(op):
        seen["Op"] = op
        return op.shape(0)

    header = '<ir_version: 8, opset_import: ["release.probe": 1]>'
    body = "net (float[2] x) => (float[2] y) { y = release.probe.Probe(x) }"
    report = shapelint.check(onnx.parser.parse_model(header + body))
    return seen | {"Report": report, "coverage": report.coverage}


def run(*arguments, folder=STORED):
    """The command's exit status and output, with the stored plugin installed."""
    path = os.pathsep.join([str(STORED / "site"), *filter(None, [os.getenv("PYTHONPATH")])])
    done = subprocess.run(
        [sys.executable, "-B", "-m", "shapelint", *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": path, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stdout


def flags():
    """`check --format`, `check --format sarif` and so on, from each command's help."""
    found = []
    commands = re.findall(r"^  (\w+)  ", run("--help")[1].partition("Commands:")[2], re.MULTILINE)
    for command in ["", *commands]:
        text = run(*command.split(), "--help")[1]
        options = re.findall(r"^  (?:(-\w), )?(--[\w-]+)(?: \[([\w|]+)\])?", text, re.MULTILINE)
        for short, long, choices in options:
            words = [short, long, *(f"{long} {each}" for each in choices.split("|") if each)]
            found += [f"{command} {each}".strip() for each in words if each]
    return found


def json_keys():
    def keys(value, path):
        if isinstance(value, list):
            for each in value:
                yield from keys(each, f"{path}[]")
        elif isinstance(value, dict):
            for key, each in value.items():
                yield f"{path}.{key}"
                yield from keys(each, f"{path}.{key}")

    documents = {name: json.loads(run(*DOCUMENTS[name], "--format=json")[1]) for name in DOCUMENTS}
    return sorted({key for name, each in documents.items() for key in keys(each, name)})


def rules():
    listed = json.loads(run("rules", "--format=json")[1])["rules"]
    return [f"{each['name']}: {each['severity']}" for each in listed]


def result(name):
    """A run's verdict, without the wording, which may improve."""
    with TemporaryDirectory() as folder:  # away from this repository's own .gitignore
        copytree(STORED, folder, dirs_exist_ok=True)
        status, output = run(*RUNS[name], "--format=json", folder=folder)
    files = {
        file["path"]: {
            **{key: file[key] for key in ("error", "tensors", "silenced_errors", "accepted")},
            "findings": [
                [each[key] for key in ("rule", "severity", "node", "line")]
                for each in file["findings"]
            ],
        }
        for file in json.loads(output)["files"]
    }
    return {"status": status, "files": files}


def spec_shapes():
    document = json.loads(run("shapes", "dynamic.yaml", "--format=json")[1])
    return {each["name"]: each["shape"] for node in document["nodes"] for each in node["outputs"]}


if __name__ == "__main__":
    record = {
        "exports": exports(),
        "flags": flags(),
        "json_keys": json_keys(),
        "rules": rules(),
        "results": {name: result(name) for name in RUNS},
        "spec_shapes": spec_shapes(),
    }
    text = json.dumps(record, indent=1)
    compact = re.sub(r"\n {3,}|\n  (?=[]}])", "", text)  # one promise a line
    (HERE / "released.json").write_text(compact + "\n", encoding="utf-8")
