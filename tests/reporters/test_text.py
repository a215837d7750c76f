import pytest

from shapelint.checking.results import Coverage, FileResult, Run
from shapelint.lint.finding import Finding, Severity, TrailRow
from shapelint.reporters.style import Styler, columns, printable
from shapelint.reporters.text import render
from shapelint.source import SourceFile

ERROR, WARNING, NOTE = Severity


def text_of(findings, is_verbose=False, **options):
    run = Run([FileResult(SourceFile("m.yaml"), findings, [("", Coverage(8, 9), 0)])], **options)
    return render(run, Styler(), is_verbose)


def at(node, rule, severity=WARNING):
    return Finding(rule, severity, node, f"{node} meets {rule}", advice="mind it", brief="briefly")


def test_an_error_is_told_in_full():
    error = Finding(
        "flatten-size",
        ERROR,
        "fc1",
        "fc1 expects 400 features, but gets 256",
        line=11,
        advice="any one of these fixes it",
        fixes=("set in_features of fc1 to 256", "feed 32×32 inputs"),
        trail=(TrailRow("input", "1×28×28"), TrailRow("", ""), TrailRow("pool", "16×4×4", "= 256")),
        source="net.py:7",
    )
    assert text_of([error]) == (
        "error[flatten-size]: fc1 expects 400 features, but gets 256\n"
        "  --> m.yaml:11 (net.py:7)\n"
        "   |  input  1×28×28\n"
        "   |  ...\n"
        "   |  pool   16×4×4   = 256\n"
        "  help: any one of these fixes it\n"
        "        - set in_features of fc1 to 256\n"
        "        - feed 32×32 inputs\n"
        "\n"
        "failed: 1 error in m.yaml; 1 of 9 tensors left unchecked"
    )


def test_a_warning_explains_itself_once():
    assert text_of([at(node, "dropped-input") for node in ("a", "b", "long")]) == (
        "warning[dropped-input]: a meets dropped-input\n"
        "  --> m.yaml\n"
        "  help: mind it\n"
        "  also: at 2 more layers\n"
        "   |  b     briefly\n"
        "   |  long  briefly\n"
        "\n"
        "passed: 3 warnings in m.yaml; 1 of 9 tensors left unchecked"
    )


def test_errors_come_first_and_each_alone():
    text = text_of([at("a", "w"), at("b", "e", ERROR), at("c", "e", ERROR)])
    headlines = [line for line in text.splitlines() if "]: " in line]
    assert headlines == ["error[e]: b meets e", "error[e]: c meets e", "warning[w]: a meets w"]


@pytest.mark.parametrize("other", [WARNING, NOTE])
def test_a_layer_with_both_padding_rules_is_told_once(other):
    text = text_of([at("conv", "asymmetric-pad"), at("conv", "same-stride", other)], True)
    assert text.startswith("warning[same-stride, asymmetric-pad]: conv meets")
    assert text.count("conv") == 1


@pytest.mark.parametrize("rules", range(1, 6))
def test_warnings_stay_within_30_lines_unless_verbose(rules):
    findings = [at(f"layer{i}", f"rule{r}") for i in range(50) for r in range(rules)]
    assert len(text_of(findings).splitlines()) <= 30
    assert text_of(findings).count("at 49 more layers (--verbose") == rules
    assert text_of(findings, is_verbose=True).count("layer49") == rules


def test_notes_are_a_count_unless_asked_for_or_fatal():
    notes = [at("a", "uneven-overlap", NOTE)]
    assert text_of(notes).startswith("passed: 1 note in m.yaml (--verbose shows notes);")
    assert text_of(notes, is_verbose=True).startswith("note[uneven-overlap]")
    assert text_of(notes, fail_on=NOTE).startswith("note[uneven-overlap]")


def test_coverage_is_never_rounded_up_to_the_target():
    run = Run([FileResult(SourceFile("m.onnx"), models=[("", Coverage(9999, 10000), 100)])])
    assert render(run, Styler()).startswith(
        "error[min-coverage]: 9999 of 10000 tensors got a shape (99.9%), where 100% must"
    )


NAMES = {
    "plain": ("/stem/層 onnx::Conv_1", "/stem/層 onnx::Conv_1"),
    "terminal escape": ("\x1b[2J\x9b", "\\x1b[2J\\x9b"),
    "line breaks": ("a\r\nb\u2028", "a\\r\\nb\\u2028"),
    "reversed text": ("a\u202eb", "a\\u202eb"),
    "workflow command": ("::error::x", "\\x3a:error::x"),
    "older command": ("a##[error]", "a\\x23#[error]"),
}


@pytest.mark.parametrize(("name", "shown"), NAMES.values(), ids=NAMES)
def test_a_name_stays_text(name, shown):
    assert printable(name) == printable(shown) == shown


def test_columns_align_wide_characters():
    assert columns([("層", "a"), ("xyz", "b")]) == ["層   a", "xyz  b"]
