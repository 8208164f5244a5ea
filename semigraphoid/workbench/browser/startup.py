"""Connects the server to the web worker."""

import gc
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from semigraphoid.workbench.browser import (
    graphviz_adapter,
    highs_adapter,
    host,
    threadpoolctl_adapter,
)
from semigraphoid.workbench.server import Server

# Imports and cached results allocate many objects and few cycles, so collections can be rare.
_GC_THRESHOLD = 50_000


class AssetFinder(MetaPathFinder, Loader):
    """The last finder. It reports a downloadable package as present, and requests it on import."""

    def __init__(self, asset_by_module: Mapping[str, str]) -> None:
        self._asset_by_module = asset_by_module

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in self._asset_by_module else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        host.request_asset(self._asset_by_module[spec.name])

    def exec_module(self, module: ModuleType) -> None:
        """Do nothing, since `create_module` never returns."""


def _unload_orphaned_modules() -> None:
    """Unload the submodules of each package whose import was aborted, so that it can restart."""
    for name in sorted(sys.modules):
        if "." in name and name.rpartition(".")[0] not in sys.modules:
            del sys.modules[name]


def create_request_handler(
    asset_by_module_json: str, emit_event: Callable[[str], object]
) -> Callable[[str], str]:
    """Install the finder and the adapters, and return the function that handles a request."""
    gc.set_threshold(_GC_THRESHOLD)
    import_module("workbench_host")
    sys.meta_path.append(AssetFinder(json.loads(asset_by_module_json)))
    sys.modules.update(
        pygraphviz=graphviz_adapter, highspy=highs_adapter, threadpoolctl=threadpoolctl_adapter
    )
    server = Server(lambda event: emit_event(json.dumps(event)))

    def handle_request(request_text: str) -> str:
        request = json.loads(request_text)
        host.unavailable_assets = set(request.get("unavailableAssets", ()))
        try:
            response = server.handle_request(request)
        except host.MissingAssetError as error:
            response = {"type": "missingAsset", "asset": error.asset}
        # A failed download must not be cached, so that the next request retries it.
        if response["type"] == "missingAsset" or host.unavailable_assets:
            server.clear_cache()
            _unload_orphaned_modules()
        return json.dumps(response)

    return handle_request
