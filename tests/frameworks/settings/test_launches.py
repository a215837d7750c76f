"""What a launch leaves out, and what a finding says of its settings."""

# ruff: noqa: E501 (a case stays on one line)

import pytest

from tests.support.cli import run, write

HEADER = "import argparse, os, sys, torch\nfrom torch import nn\n"
BAD = "nn.Linear(4, 2)(torch.ones(5))"
USE = "nn.Linear(4, 2)(torch.ones(size))"
PARSER = "p = argparse.ArgumentParser()\np.add_argument({})\n"
LEFT_OUT = {
    "an option": (PARSER.format("'--size', type=int, default=5, required=True") + "size = p.parse_args().size", "-- --size VALUE"),
    "a positional": (PARSER.format("'size', type=int") + "size = p.parse_args().size", "-- SIZE"),
    "a command": ("p = argparse.ArgumentParser()\np.add_subparsers(dest='mode', required=True).add_parser('a').add_argument('--size', default=5)\nsize = p.parse_args().size", "-- MODE"),
    "an option that the script insists on": (PARSER.format("'--size', type=int") + "size = p.parse_args().size\nif size is None: p.error('a size')", "-- --size VALUE"),
    "arguments that the script counts": ("if len(sys.argv) != 2: sys.exit('usage')\nsize = int(sys.argv[1])", "after `--`"),
    "a variable": ("size = int(os.environ['SIZE'])", "--env SIZE=VALUE"),
    "a variable that the script insists on": ("size = os.getenv('SIZE')\nif not size: raise KeyError\nsize = int(size)", "--env SIZE=VALUE"),
    "a flag": ("from absl import flags\nflags.DEFINE_integer('size', None, '', required=True)\nsize = flags.FLAGS.size", "-- --size VALUE"),
    "a setting": ("from omegaconf import OmegaConf\nsize = OmegaConf.create({'a': {'b': '???'}}).a.b", "-- a.b=VALUE"),
    "a field": ("import tyro\ndef main(size: int): return size\nsize = tyro.cli(main)", "-- --size VALUE"),
    "a parameter": ("import fire\nsize = fire.Fire(lambda size: size)", "-- --size VALUE"),
    "a usage with an option given": ("from docopt import docopt\nsize = int(docopt('usage: a [-v] <size>', ['-v'])['<size>'])", "-- <SIZE>"),
    "a usage": ("from docopt import docopt\nsize = int(docopt('usage: a <size>')['<size>'])", "-- <SIZE>"),
}  # fmt: skip
NOT_KNOWN = {
    "a parser that unread code has had": PARSER.format("'--size', default=5") + "import unread\nunread.add(p)\nsize = p.parse_args().size",
    "words that are not known": PARSER.format("'--size', default=5") + "size = p.parse_args(input().split()).size",
    "globals that a file replaces": "import json\nsize = 5\nglobals().update(json.loads(input()))",
    "a global of any name": "size = 5\nfor word in input().split(): globals()[word] = 4",
    "a class's attribute of any name": "class C: size = 5\nsetattr(C, input(), 4)\nsize = C.size",
    "a .env file": "import dotenv\ndotenv.load_dotenv()\nsize = int(os.getenv('SIZE', 5))",
    "a folder that is not known": "import json\nos.chdir(input())\nsize = json.load(open('s.json'))",
    "a folder on one path": "import json\nif input(): os.chdir('..')\nsize = json.load(open('s.json'))",
    "a file that is replaced": "import json, shutil\nshutil.copy('t.json', 's.json')\nsize = json.load(open('s.json'))",
    "settings that are merged": "from omegaconf import OmegaConf as O\nsize = O.merge({'a': 5}, O.load('absent.yaml')).a",
    "a circle of interpolations": "from omegaconf import OmegaConf as O\nsize = O.create({'a': '${b}', 'b': '${a}'}).a",
    "a circle of defaults": "import hydra\nhydra.initialize('.')\nsize = hydra.compose('circle').a",
}  # fmt: skip


def findings(script, *words):
    write({"train.py": f"{HEADER}{script}\n"})
    result = run("--format=json", "train.py", *words)
    assert result.status in (0, 1), result
    return result.json["files"][0]["findings"]


def errors(script, *words):
    return [each for each in findings(script, *words) if each["severity"] == "error"]


@pytest.mark.parametrize("name", LEFT_OUT)
def test_what_is_left_out_is_asked_for_and_the_rest_is_checked(name, project):
    script, advice = LEFT_OUT[name]
    assert len(errors(f"{script}\n{BAD}")) == 1
    assert errors(f"{script}\n{USE}") == []
    (lost,) = findings(f"{script}\nnn.Linear(4, 2)(torch.ones([3, 4][:size]))")
    assert advice in lost["help"]


@pytest.mark.parametrize("name", NOT_KNOWN)
def test_a_setting_that_may_differ_makes_no_error(name, project):
    write({"s.json": "5", "circle.yaml": "defaults: [circle]\na: 5"})
    assert errors(f"{NOT_KNOWN[name]}\n{USE}") == []
    assert len(errors(f"{NOT_KNOWN[name]}\n{BAD}")) == 1


def test_a_file_of_flags_stands_in_its_place_among_the_words(project):
    script = f"from absl import flags\nflags.DEFINE_integer('size', 6, '')\nsize = flags.FLAGS.size\n{USE}"
    write(
        {"a.txt": "# sizes\n\n--size=5\n", "b.txt": "--flagfile=a.txt", "c.txt": "--flagfile=c.txt"}
    )
    (error,) = errors(script, "--", "--size=4", "--flagfile", "b.txt")
    assert "5" in error["message"]
    for words in (
        ["--flagfile=a.txt", "--size=4"],
        ["--flagfile=absent.txt"],
        ["--flagfile=c.txt"],
    ):
        assert errors(script, "--", *words) == []


def test_our_own_environment_does_not_reach_the_script(project, monkeypatch):
    script = f"size = int(os.getenv('SIZE', 5))\n{USE}"
    monkeypatch.setenv("SIZE", "4")
    assert len(errors(script)) == 1
    assert errors(script, "--env", "SIZE=4") == []


def test_a_value_that_is_given_is_not_called_a_default(project):
    script = PARSER.format("'--size', type=int, default=5") + f"size = p.parse_args().size\n{USE}"
    assert errors(script)[0]["message"].endswith("rests on the default --size 5")
    assert "default" not in errors(script, "--", "--size", "6")[0]["message"]


def test_a_refusal_is_the_users_error_unless_the_script_catches_it(project):
    write({"train.py": HEADER + PARSER.format("'--size'") + "p.parse_args()"})
    result = run("train.py", "--", "--sise", "4")
    assert result.status == 2
    assert "unrecognized arguments: --sise 4" in result.err
    caught = PARSER.format("'--size'") + f"try: p.parse_args()\nexcept SystemExit: pass\n{BAD}"
    assert len(errors(caught, "--", "--sise")) == 1


def test_a_file_that_is_run_keeps_its_lines(project):
    write({"settings.py": f"\n{BAD}\n"})
    (error,) = errors("exec(open('settings.py').read())")
    assert (error["file"], error["line"]) == ("settings.py", 2)
