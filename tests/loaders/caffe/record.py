"""Records what BVLC Caffe 1.0 does with each line of layers.txt, in layers.jsonl.

Run it with a Python that has pycaffe. A result is the tops' shapes, or null where Caffe aborts.
"""

import json
import multiprocessing
import re
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def net_of(line):
    kind, numbers, parameters = re.match(r"(\w+) ([\d, ]+)(.*)", line).groups()
    *shapes, tops = numbers.split()
    text = ""
    for index, shape in enumerate(shapes):
        text += f'input: "x{index}" input_shape {{ dim: [{shape}] }}\n'
    blobs = [f'bottom: "x{index}"' for index in range(len(shapes))]
    blobs += [f'top: "y{index}"' for index in range(int(tops))]
    return text + f'layer {{ name: "l" type: "{kind}" {" ".join(blobs)} {parameters} }}\n'


def build(text, answer):
    import caffe

    with tempfile.NamedTemporaryFile("w") as file:
        file.write(text)
        file.flush()
        blobs = caffe.Net(file.name, caffe.TEST).blobs
    answer.send({name: list(blobs[name].shape) for name in blobs if name.startswith("y")})


def tops_of(text):
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.Process(target=build, args=(text, theirs))
    child.start()
    child.join()
    return ours.recv() if ours.poll() else None


if __name__ == "__main__":
    import caffe  # noqa: F401 (once, for all the children)

    with (HERE / "layers.jsonl").open("w") as out:
        for line in (HERE / "layers.txt").read_text().splitlines()[1:]:
            net = net_of(line)
            print(json.dumps({"net": net, "tops": tops_of(net)}), file=out, flush=True)
