"""Our verdict on mutated models against onnxruntime's.

`python -m tests.inference.onnx_file.differential FIRST LAST [RECORDING]` lists each kind of
disagreement among those seeds. A recording keeps onnxruntime's answers for the next run.
"""

import json
import re
import resource
import signal
import sys
from collections import defaultdict
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from tests.support.onnx_models import Runtime, analysed, contradicts, evaluated
from tests.support.onnx_mutations import mutant, samples

# One provider's gap says nothing of the file.
_NO_VERDICT = re.compile(
    "NOT_IMPLEMENTED|crashed|under development|(does not|is not) support.* (double|with Sc)|"
    "bad_alloc|Failed to allocate|No corresponding Numpy"
)
_CONTRIBUTED = "com.microsoft|:Simplified"
_ABOUT_THE_INPUT = "Input.{0,3} (shape|tensor|0)|input tensor|rank 1|Dims=|Type Error|schema"
# Where we differ on purpose, as docs/operators.md lists: an outcome, operators, and the reason.
_KNOWN = [
    # A later onnxruntime may add these to its own operators.
    ("false pass", _CONTRIBUTED, "Unrecognized attr|put size . not in range|Type '|[aA]ctivation"),
    # Their kernels check their data, optional outputs and experts more closely than we do.
    ("false pass", _CONTRIBUTED, "range|sequence_length|seqlens|[oO]utput|[tT]ype|float|experts"),
    ("false pass", "com.microsoft:GatherBlockQuantized", "zero points|block_size"),
    # The specification allows these, and the kernel is yet to be written.
    ("false pass", ":(GRU|LSTM|RNN)", "layout == 1"),
    ("false pass", ":(ConvInteger|ReduceM|MaxUnpool)", "per-tensor|empty set|pooling size|count"),
    (
        "false pass",
        ":(Cast|Pad|MeanVariance|Optional)",
        "saturate|ParseData|extent|axes|Type '",
    ),
    # What a model has learnt, which lies in these operators' attributes, is not read.
    ("false pass", "ai.onnx.ml|:TfIdf", f"^(?!.*({_ABOUT_THE_INPUT}))"),
    # Nor are these settings, which no shape depends on, or values that are neither 0 nor 1.
    ("false pass", ":Reshape", "Target shape product of 0"),
    ("false pass", ":(MelWeight|GridSample|QuantizeLinear)", "hertz|support|output_dtype"),
    (
        "false pass",
        ":(Attention|MelWeight)",
        "together|window_size|total_sequence|nonpad|scale|shape.Size",
    ),
    # onnxruntime expands these into other operators, which take fewer types.
    ("false pass", ":(Attention|CenterCropPad|RMSNormalization)", "bound to different types"),
    # Of more than 256 labels only the extremes are known, and one may be the ignored one.
    ("false pass", ":.*Loss", "Out of range value"),
    # Rounds are unrolled only while the carried shapes change.
    ("false pass", ":Loop", "Inconsistent shape"),
    # A shape that a file records is a claim, which `declared-shape` warns of.
    ("false pass", ":(Loop|Scan)", "declared"),
    # The specification forbids these, and the kernel happens not to look.
    ("false error", ".*(Average|Max|Lp)Pool", "has a kernel"),
    ("false error", ":(AffineGrid|CenterCropPad|Resize)", "asks for a size of -"),
    ("false error", ":(Constant|GatherND|GroupNormalization|ReverseSequence)$", ""),
    ("false error", ":(MeanVariance|Rotary|.*Loss)", "axis twice|2 halves|class weights"),
    (
        "false error",
        ":Attention",
        "one per key|key lengths|samples in its|output_mode|has a mask for|stretch its",
    ),
    ("false error", ":Cast", "makes only"),
    ("false error", "ai.onnx.ml:Linear", "features"),
]


def runtime_answer(seed):
    """The shape of each output, or the runtime's refusal."""
    _, _, model, feeds = mutant(seed)
    runtime = Runtime(model)
    results = runtime.run(feeds)
    if results is None:
        return re.sub(r"\S*/\S+|\s+", " ", runtime.refusal)[-120:] + _mark(runtime.refusal)
    return {name: each.shape for name, each in results.items() if isinstance(each, np.ndarray)}


def _mark(refusal):
    return " NOT_IMPLEMENTED" * ("NOT_IMPLEMENTED" in refusal)


def _bounded_answer(seed):
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    signal.alarm(5)
    try:
        return runtime_answer(seed)
    finally:
        signal.alarm(0)


def record(seeds, answers):
    """Add to `answers` in another process, since an invalid model may crash the runtime."""
    samples()
    pending = [seed for seed in reversed(seeds) if str(seed) not in answers]
    while pending:
        with ProcessPoolExecutor(1, get_context("fork")) as pool:
            try:
                while pending:
                    answers[str(pending[-1])] = pool.submit(_bounded_answer, pending[-1]).result()
                    pending.pop()
            except BrokenProcessPool:
                answers[str(pending.pop())] = "crashed"


def compare(seed, answer):
    """The operator, the outcome, the reason for a disagreement, and the change."""
    operator, outcome, reason, change = _compare(seed, answer)
    for known, operators, pattern in _KNOWN:
        if outcome == known and re.match(operators, operator) and re.search(pattern, reason):
            return operator, "known difference", "", change
    return operator, outcome, reason, change


def _compare(seed, answer):
    operator, change, model, _ = mutant(seed)
    analysis = analysed(model)
    ours = [step.violations[0].message for step in analysis.failures]
    if isinstance(answer, str):
        if ours or _NO_VERDICT.search(answer):
            return operator, "both refuse" if ours else "no verdict", "", change
        return operator, "false pass", answer, change
    if ours:
        return operator, "false error", ours[0], change
    for name, real in answer.items():
        if contradicts(shape := evaluated(analysis.tensor(name).shape, {}), real):
            return operator, "wrong shape", f"{shape} for {real}", change
    return operator, "both run", "", change


def main(first, last, recording=None):
    path, seeds = recording and Path(recording), range(int(first), int(last) + 1)
    answers = json.loads(path.read_text()) if path and path.exists() else {}
    record(seeds, answers)
    if path:
        path.write_text(json.dumps(answers, indent=0, separators=(",", ":")).replace("\n", ""))
    kinds, counts = defaultdict(list), defaultdict(int)
    for seed in seeds:
        operator, outcome, reason, change = compare(seed, answers[str(seed)])
        counts[outcome] += 1
        if reason:
            kind = re.sub(r"[\W\d]+", " ", reason)[-40:]
            kinds[outcome, operator, kind].append(f"{seed} [{change}] {reason[-110:]}")
    for (outcome, operator, _), cases in sorted(kinds.items()):
        print(outcome, operator, f"×{len(cases)}", cases[0])
    print(dict(counts), len(kinds), "kinds")


if __name__ == "__main__":
    main(*sys.argv[1:])
