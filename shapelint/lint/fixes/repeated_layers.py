"""Layers that stand once in a file and run several times, through `repeat` or by being shared."""

from __future__ import annotations

import re

from shapelint.graph import Graph, Node

from .fix import Fix

_TURN = re.compile(r"[.@]\d+")


def entry_of(node: Node) -> object:
    """What all the turns of one layer have in common, and no other layer has."""
    line = node.origin.line
    return node if line is None else (line, node.op, _TURN.sub("", node.name))


def in_every_turn(graph: Graph, fix: Fix) -> Fix:
    """`fix` as editing the file would apply it."""
    edits, text = [], fix.text
    for edit in fix.edits:
        turns = [edit.node]
        if edit.node.origin.line is not None:
            alike = (node for node in graph.nodes if node.origin.line == edit.node.origin.line)
            turns = [node for node in alike if _is_turn_of(node, edit.node)]
        edits += [edit._replace(node=node) for node in turns]
        text = text.replace(f" {edit.node.label} ", f" {turns[0].label} ")
    return fix._replace(text=text, edits=tuple(edits))


def _is_turn_of(node: Node, other: Node) -> bool:
    return entry_of(node) == entry_of(other) and node.attributes == other.attributes
