"""Turning ONNX messages into a graph, with local functions inlined."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING

from shapelint.graph import Graph, Node
from shapelint.limits import MAX_NESTING, MAX_NODES

from .attributes import GRAPH, attribute_type, attribute_value
from .declarations import Records, declared_input
from .functions import Functions
from .messages import checked_text, domain_name
from .origins import recorded_origin
from .refusals import too_deep, too_many_nodes
from .scopes import Scope, UniqueNames, captured_tensors, defined_tensors, mentioned_tensors
from .tensors import TensorReader

if TYPE_CHECKING:
    from onnx import AttributeProto, FunctionProto, GraphProto, ModelProto, NodeProto

_NO_ATTRIBUTES: Mapping[str, object] = {}


class GraphBuilder:
    def __init__(self, model: ModelProto, tensors: TensorReader) -> None:
        self._main, self._tensors = model.graph, tensors
        self._exporter = str(model.producer_name)
        self._functions = Functions(model)
        self._opsets = _opsets(model)
        self._recorded = Records()
        self._node_names = UniqueNames(lambda: (node.name for node in model.graph.node))
        self._tensor_names = UniqueNames(lambda: mentioned_tensors(model.graph))
        self._node_count = 0
        self._attributes: dict[tuple[bytes, ...], Mapping[str, object]] = {}

    def build(self) -> Graph:
        self._recorded.include(self._main, None)
        graph = self._graph(self._main, Scope())
        graph.recorded, graph.recorded_types = self._recorded.shapes, self._recorded.dtypes
        graph.is_onnx_file, graph.exporter = True, self._exporter
        graph.fixed_from_axis = 0
        return graph

    def _graph(self, proto: GraphProto, scope: Scope) -> Graph:
        constants = {
            scope.tensor(each.name): self._tensors.dense(each) for each in proto.initializer
        }
        for sparse in proto.sparse_initializer:
            constants[scope.tensor(sparse.values.name)] = self._tensors.sparse(sparse)
        inputs = [
            declared_input(name, each.type)
            for each in proto.input
            if (name := scope.tensor(each.name)) not in constants
        ]
        outputs = [scope.tensor(each.name) for each in proto.output]
        checked_text(*constants, *(each.name for each in inputs), *outputs)
        nodes = self._nodes(proto.node[:], scope)
        return Graph(inputs, nodes, outputs, constants, opsets=self._opsets)

    def _nodes(self, protos: list[NodeProto], scope: Scope) -> list[Node]:
        self._node_count += len(protos)
        if self._node_count > MAX_NODES:
            raise too_many_nodes()
        if scope.depth > MAX_NESTING:
            raise too_deep()
        nodes = []
        for proto in protos:
            node = self._bare_node(proto, scope)
            if function := self._functions.called_by(proto):
                nodes += self._inlined(function, node, _arguments(proto.attribute, scope), scope)
                continue
            if attributes := proto.attribute:
                self._share_attributes(node, attributes[:], scope)
            if metadata := proto.metadata_props:
                node.origin = recorded_origin(metadata[:])
            nodes.append(node)
        return nodes

    def _bare_node(self, proto: NodeProto, scope: Scope) -> Node:
        name, op, domain = proto.name, proto.op_type, proto.domain
        inputs, outputs = tuple(proto.input[:]), tuple(proto.output[:])
        checked_text(name, op, domain, *inputs, *outputs)
        if name and not scope.depth:
            name = self._node_names.claim(name)
        else:
            name = name or "_".join([op, *[output for output in outputs if output][:1]])
            name = self._node_names.invent(scope.path + name)
        if scope.depth:
            inputs, outputs = tuple(map(scope.tensor, inputs)), tuple(map(scope.tensor, outputs))
        return Node(name, op, inputs, outputs, _NO_ATTRIBUTES, domain_name(domain))

    def _share_attributes(self, node: Node, protos: list[AttributeProto], scope: Scope) -> None:
        """Nodes with equal attributes get one mapping, which is read once."""
        if scope.depth or self._tensors.holds_weights:
            self._add_attributes(node, protos, scope)
            return
        key = tuple([each.SerializeToString() for each in protos])
        if (known := self._attributes.get(key)) is not None:
            node.attributes = known
            return
        self._add_attributes(node, protos, scope)
        if not node.subgraphs():
            self._attributes[key] = node.attributes

    def _add_attributes(self, node: Node, protos: list[AttributeProto], scope: Scope) -> None:
        values: dict[str, object] = {}
        subgraphs = []
        for proto in protos:
            name, home = proto.name, scope
            if reference := proto.ref_attr_name:
                if reference not in scope.arguments:
                    continue
                proto, home = scope.arguments[reference]
            kind = attribute_type(proto)
            if kind == GRAPH:
                inner = home._replace(path=f"{node.name}/{name}/", depth=scope.depth + 1)
                subgraphs.append(self._subgraph(proto.g, inner._replace(outer=home)))
                values[name] = subgraphs[-1]
            else:
                values[name] = attribute_value(proto, kind, self._tensors)
        checked_text(*values)
        node.attributes = values
        if subgraphs:
            node.captures = captured_tensors(subgraphs)

    def _subgraph(self, proto: GraphProto, scope: Scope) -> Graph:
        """Its tensors keep the file's names, unless something else has them already."""
        own, names = dict.fromkeys(defined_tensors(proto)), self._tensor_names
        checked_text(*own)
        renamed = {
            name: names.invent(name if names.is_free(name) else scope.path + name) for name in own
        }
        self._recorded.include(proto, renamed)
        return self._graph(proto, scope._replace(renamed=renamed))

    def _inlined(
        self,
        function: FunctionProto,
        call: Node,
        arguments: dict[str, tuple[AttributeProto, Scope]],
        caller: Scope,
    ) -> list[Node]:
        path = f"{call.name}/"
        renamed = {"": ""} | dict(
            zip_longest(function.input, call.inputs[: len(function.input)], fillvalue="")
        )
        copies = []  # for an output that is also an input, or another output
        for formal, actual in zip(function.output, call.outputs, strict=False):
            if actual and renamed.setdefault(formal, actual) != actual:
                name = self._node_names.invent(f"{path}Identity_{formal}")
                copies.append(Node(name, "Identity", (renamed[formal],), (actual,)))
        for node in function.node:
            for tensor in node.input[:] + node.output[:]:
                if tensor not in renamed:
                    renamed[tensor] = self._tensor_names.invent(f"{path}{tensor}")
        scope = Scope(path, caller.depth + 1, renamed)
        defaults = _arguments(function.attribute_proto, scope)
        return (
            self._nodes(function.node[:], scope._replace(arguments=defaults | arguments)) + copies
        )


def _arguments(
    attributes: Iterable[AttributeProto], scope: Scope
) -> dict[str, tuple[AttributeProto, Scope]]:
    """A call's attributes, with those that refer to the enclosing call's looked up."""
    arguments = {}
    for attribute in attributes:
        if not attribute.ref_attr_name:
            arguments[attribute.name] = attribute, scope
        elif attribute.ref_attr_name in scope.arguments:
            arguments[attribute.name] = scope.arguments[attribute.ref_attr_name]
    return arguments


def _opsets(model: ModelProto) -> dict[str, int]:
    """The model's own imports win over those of its functions. The oldest files have none."""
    imports = [each for function in model.functions for each in function.opset_import]
    imports += model.opset_import
    return {domain_name(each.domain): each.version for each in imports} or {"": 1}
