"""These fail if an upgrade of the MCP SDK or of pydantic breaks a patch, or makes it needless."""

import json
import subprocess
import sys

import pytest

PROGRAM = """
import json, sys
from carnet.mcp import sdk_patches
if sys.argv[1] == "patched":
    sdk_patches.prepare()
import carnet.mcp.server
from mcp_types import TextContent, server_request_adapter as adapter

seen = {"client loaded": "mcp.client" in sys.modules, "model built": TextContent.__pydantic_complete__}
seen["adapter built"] = adapter.pydantic_complete
seen["adapter works"] = adapter.validate_python({"method": "ping"}).method == "ping"
seen["high-level server loaded"] = "mcp.server.mcpserver" in sys.modules
seen["HTTP loaded"] = "starlette" in sys.modules
seen["notebook loaded"] = "carnet.notebook.book" in sys.modules
seen["model works"] = TextContent.model_validate({"type": "text", "text": "hello"}).text == "hello"
from mcp import ClientSession
from mcp.server import MCPServer
seen["names"] = [ClientSession.__name__, MCPServer.__name__]
print(json.dumps(seen))
"""


@pytest.mark.parametrize(("mode", "eager"), [("patched", False), ("unpatched", True)])
def test_the_patched_sdk_loads_and_builds_only_what_is_used(mode, eager):
    done = subprocess.run([sys.executable, "-c", PROGRAM, mode], capture_output=True, text=True)
    assert done.stderr == ""
    assert json.loads(done.stdout) == {
        "client loaded": eager,
        "high-level server loaded": eager,
        "HTTP loaded": eager,
        "notebook loaded": False,
        "model built": eager,
        "model works": True,
        "adapter built": eager,
        "adapter works": True,
        "names": ["ClientSession", "MCPServer"],
    }
