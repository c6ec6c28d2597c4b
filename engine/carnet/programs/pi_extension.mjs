// Pi's extension for one run. pi.py puts `const run = {name, hook, server}` and briefing.mjs above this line.

export default (pi) => {
  let briefed
  pi.registerMcpServer?.(run.name, run.server) // Older versions have no MCP.
  pi.on("session_compact", () => {
    briefed = undefined
  })
  pi.on("before_agent_start", async (_, { sessionManager }) => {
    if (briefed === sessionManager.getSessionId()) return
    briefed = sessionManager.getSessionId()
    const content = await briefing(briefed)
    if (content) return { message: { customType: run.name, content, display: false } }
  })
}
