"""JUnit XML: a suite per model, in which whatever fails the run is a failed test."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from shapelint.checking.paths import in_repository
from shapelint.checking.results import FileResult, Run

from .annotations import NOT_CHECKED, Annotation, annotate, run_errors
from .style import Styler, printable
from .summary import summary


def render(run: Run) -> str:
    root = Element("testsuites", name="shapelint")
    root.extend([_suite(run, file) for file in run.files])
    if errors := run_errors(run):
        suite = SubElement(root, "testsuite", name="shapelint")
        for error in errors:
            case = SubElement(suite, "testcase", name=error, classname="shapelint")
            SubElement(case, "error", type=NOT_CHECKED, message=error)
    for element in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    for suite in root:
        suite.set("skipped", str(len(suite.findall(".//skipped"))))
    indent(root)
    # ASCII with character references is right in UTF-8, whatever the terminal's encoding.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}'


def _suite(run: Run, file: FileResult) -> Element:
    path = printable(in_repository(file.path))
    suite = Element("testsuite", name=path, file=path)
    remarks = []
    for each in annotate(file):
        if file.is_unread and each.rule == NOT_CHECKED:
            suite.append(_case(path, each, "skipped"))
        elif run.fails(each.severity):
            suite.append(_case(path, each, "error" if each.rule == NOT_CHECKED else "failure"))
        else:
            remarks.append(f"{each.severity}[{each.rule}]: {each.message}")
    if not len(suite):
        SubElement(suite, "testcase", name="shapes", classname=path, file=path, line="1")
    remarks.append(summary(Run([file], fail_on=run.fail_on), Styler()))
    SubElement(suite, "system-out").text = "\n".join(remarks)
    return suite


def _case(path: str, annotation: Annotation, outcome: str) -> Element:
    rule, node = annotation.rule, printable(annotation.node)
    name = f"{rule} at {node}" if node else rule
    file, line = printable(annotation.path), str(annotation.line)
    case = Element("testcase", name=name, classname=path, file=file, line=line)
    SubElement(case, outcome, type=rule, message=annotation.message).text = annotation.text
    return case
