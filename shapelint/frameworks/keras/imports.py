"""Importing from Keras and TensorFlow: all is modelled but the applications, which are read."""

from __future__ import annotations

import re
from typing import Protocol

from shapelint.frameworks.tensorflow.natives.state import state_of
from shapelint.python.lazy_modules import Binder
from shapelint.python.machine import Machine
from shapelint.python.project import Project, find_module
from shapelint.python.values import MISSING, Found, Module, Value
from shapelint.tracing.unknown import Cause, Kind, Unknown

_APPLICATIONS = re.compile(
    r"(?:tensorflow[\w.]*\.)?((?:tf_)?keras(?:\.src|\.api)?\.applications)(\..+)?"
)
_OF_KERAS_2 = re.compile(
    r"tf_keras|tensorflow\.python\.keras|keras\.(engine|utils\.np_utils|layers\.("
    r"core|convolutional|pooling|recurrent|normalization|merge|embeddings|advanced_activations))\b"
)


class Importer(Protocol):
    modules: dict[str, Found]

    def get(self, name: str) -> Found: ...


def keras_module(vm: Machine, importer: Importer, project: Project, name: str) -> Found:
    state = state_of(vm)
    if state.imports_keras_2 is None:
        state.imports_keras_2 = _has_keras_2(project)
    state.imports_keras_2 |= _OF_KERAS_2.match(name) is not None
    if (match := _APPLICATIONS.fullmatch(name)) is None:
        found = importer.get(name)
        return vm.harmless(name) if found is MISSING else found
    package, rest = match[1], match[2] or ""
    if type(importer.modules.get(package, MISSING)) not in (Module, Unknown):
        importer.modules[package] = _package(vm, project, package)
    parent = importer.modules[package]
    return importer.get(package + rest) if type(parent) is Module else parent


def _has_keras_2(project: Project) -> bool:
    return any(any(folder.glob("[kK]eras-2.*-info")) for folder in project.libraries)


def _package(vm: Machine, project: Project, name: str) -> Value:
    root, *parts = name.split(".")
    # Keras 3 kept its public names under `api` at first.
    for path in ([root, *parts], [root, "api", *parts]):
        found, folders = None, project.folders
        for part in path:
            found = find_module(part, folders)
            folders = found.folders if found else ()
        if found is not None and found.file is not None:
            try:
                code = project.code(found.file)
            except (OSError, SyntaxError, UnicodeError) as error:
                return vm.give_up(Kind.UNREAD_CODE, f"{name} cannot be read: {error}")
            module = Module(name, code, found.folders)
            module.binder = Binder(vm, module, code)
            return module
    remedy = "name the folder that holds it with --python-path"
    return Unknown(Cause(f"{root} is not installed, for {name}", remedy), object, True, name)
