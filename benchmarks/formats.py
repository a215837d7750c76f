"""`shapelint check` beside loading the same file in its own runtime, each as a whole process.

    python benchmarks/formats.py model.tflite PYTHON

PYTHON is one that has the runtime: ai-edge-litert, tensorflow or pycaffe. Needs Linux or macOS.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
from pathlib import Path

RUNS = 5
LOADS = {
    ".tflite": "from ai_edge_litert.interpreter import Interpreter; "
    "Interpreter(path).allocate_tensors()",
    ".pb": "import tensorflow.compat.v1 as tf; "
    "tf.import_graph_def(tf.GraphDef.FromString(open(path, 'rb').read()))",
    ".prototxt": "import caffe; caffe.Net(path, caffe.TEST)",
}


def measure(command: list[str]) -> str:
    """The median processor time, and the peak memory."""
    seconds, peak = [], 0
    for _ in range(RUNS):
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        seconds.append(usage.ru_utime + usage.ru_stime)
        peak = max(peak, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))
    return f"{statistics.median(seconds):.2f} s, {peak} MiB"


if __name__ == "__main__":
    path, python = sys.argv[1:]
    print("shapelint:", measure([sys.executable, "-m", "shapelint", "check", path]))
    print("runtime:  ", measure([python, "-c", f"path = {path!r}; {LOADS[Path(path).suffix]}"]))
