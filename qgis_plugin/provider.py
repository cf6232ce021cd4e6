"""The plugin, and the provider that it adds to the toolbox."""

from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from geoclust.language import set_language

from . import packages

ICON = str(Path(__file__).with_name("icon.svg"))


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "geoclust"

    def name(self) -> str:
        return "geoclust"

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def warningMessage(self) -> str:
        return packages.advice(packages.missing())

    def loadAlgorithms(self) -> None:
        # Without the others, the algorithms that do not need them still run.
        if "numpy" in packages.missing():
            return
        from geoclust.tools.toolbox import TOOLS

        from .algorithm import Algorithm
        from .read_algorithm import ReadAlgorithm

        for tool in TOOLS.values():
            self.addAlgorithm(ReadAlgorithm(tool) if tool.only_reads else Algorithm(tool))


class Plugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: Provider | None = None

    def initProcessing(self) -> None:
        if self.provider is None:
            set_language(QgsApplication.locale())
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        if advice := packages.advice(packages.missing()):
            self.iface.messageBar().pushWarning("geoclust", advice)

    def unload(self) -> None:
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
        self.provider = None
