import backend
from mcp.server.mcpserver import MCPServer

server = MCPServer("stock")
server.tool()(backend.reserve_item)
server.run()
