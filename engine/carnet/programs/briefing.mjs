// Runs Carnet's hook, and gives the briefing for a conversation. It goes above each agent's own script.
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
