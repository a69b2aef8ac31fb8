"""Fetches the tool behind a known image, the first time that a pod needs it."""

import os

from pulumi_slipway.sandbox.alarm import Alarm
from pulumi_slipway.sandbox.folder import Folder
from pulumi_slipway.sandbox.processes import Process, Processes, python_module
from pulumi_slipway.sandbox.tools.tool import Tool


class PullFailed(Exception):
    pass


class Pulls:
    """Each fetch is a recorded process, so that `down` ends a long build too."""

    def __init__(self, folder: Folder, alarm: Alarm) -> None:
        self._folder, self._alarm = folder, alarm
        self._fetches: dict[str, Process] = {}

    def is_pulled(self, tool: Tool) -> bool:
        """Starts the fetch if need be. After PullFailed, the next call tries again."""
        fetch = self._fetches.get(tool.name)
        if fetch and fetch.is_alive():
            return False
        self._fetches.pop(tool.name, None)
        if tool.is_installed():
            return True
        name = f"pull-{tool.name}"
        log = self._folder.log(name)
        if fetch:
            raise PullFailed(f"cannot install {tool}: see {log}")
        command = [*python_module("tools"), tool.name]
        processes = Processes(self._folder)
        self._fetches[tool.name] = processes.start(name, command, os.environ, log, lambda code: self._alarm.ring())
        return False
