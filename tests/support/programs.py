"""Python source, evaluated or checked from text."""

from textwrap import dedent

from shapelint.loaders.python.evaluator.code import Code, Owner
from shapelint.loaders.python.program import Program
from shapelint.loaders.python.project import Project
from shapelint.loaders.python.session import Session


def evaluated(text):
    program = Program(
        Session(Project("program.py", ())), Code("program.py", dedent(text), Owner.USER)
    )
    program.run(is_main=True)
    return program
