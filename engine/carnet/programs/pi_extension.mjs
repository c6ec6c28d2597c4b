// Pi's extension. `const run = {name, hook}` and hook.mjs go above this line; for one run, `run` also has `server`.

export default (pi) => {
  const where = ({ cwd, sessionManager }) => ({ cwd, session_id: sessionManager.getSessionId() })
  if (run.server) pi.registerMcpServer?.(run.name, run.server) // Older versions have no MCP.
  pi.on("session_compact", (_, context) => {
    states.set(where(context).session_id, "compacted")
  })
  pi.on("before_agent_start", async ({ prompt }, context) => {
    const content = await askAtPrompt(where(context), prompt)
    if (content) return { message: { customType: run.name, content, display: false } }
  })
  pi.on("tool_result", async ({ toolName, input, content, structuredContent, isError, parentToolCallId }, context) => {
    if (parentToolCallId) return // A script made this call, and the model would not see the text.
    const text = await askAfterTool(where(context), toolName, input, textOf(content), isError)
    if (text) return { content: [...content, { type: "text", text }], structuredContent }
  })
}
