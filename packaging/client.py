"""Builds and shows a part through the official Python client. Usage: client.py SCRIPT COMMAND..."""

import asyncio
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters


async def main(script: str, command: str, *arguments: str) -> None:
    async with Client(StdioServerParameters(command=command, args=list(arguments), env=dict(os.environ))) as client:
        assert len((await client.list_tools()).tools) > 79
        built = await client.call_tool("execute_script", {"code": Path(script).read_text()})
        assert built.structured_content["bodies"][0]["facts"]["valid"], built
        assert (await client.call_tool("render_preview", {})).content[1].type == "image"


asyncio.run(main(*sys.argv[1:]))
