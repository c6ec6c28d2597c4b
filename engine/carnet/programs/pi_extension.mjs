// Pi's extension for one run. pi.py puts `const run = {name, hook, server}` above this line.
import { execFile } from "node:child_process"

function briefing(conversation) {
  return new Promise((resolve) => {
    const child = execFile(run.hook[0], run.hook.slice(1), { timeout: 30_000 }, (_, output) => {
      try {
        resolve(JSON.parse(output).hookSpecificOutput.additionalContext)
      } catch {
        resolve("") // A fault of Carnet's must not cost the agent its turn.
      }
    })
    child.stdin?.on("error", () => {})
    child.stdin?.end(JSON.stringify({ hook_event_name: "SessionStart", session_id: conversation }))
  })
}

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
