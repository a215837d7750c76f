"""Python source, evaluated or checked from text."""

from textwrap import dedent

from shapelint.loaders.python.program import Program
from shapelint.loaders.python.session import Session
from shapelint.python.code import Code, Owner
from shapelint.python.project import Project


def evaluated(text):
    program = Program(
        Session(Project("program.py", ())), Code("program.py", dedent(text), Owner.USER)
    )
    program.run(is_main=True)
    return program
