// Runs Carnet's hook from inside an agent. It goes above each agent's own script; script_hooks.py reads the events.
import { execFile } from "node:child_process"

const TOOLS = new Set(["apply_patch", "bash", "edit", "multiedit", "powershell", "read", "write"])

// Under `carnet run`, the script that `carnet setup` wrote may be loaded too. Only the run's own answers.
if (run.server) globalThis.carnetHasRunScript = true

// The text to add to the conversation, which is mostly none.
function ask(name, fields) {
  if (!run.server && globalThis.carnetHasRunScript) return ""
  return new Promise((resolve) => {
    const child = execFile(run.hook[0], run.hook.slice(1), { timeout: 30_000 }, (_, output) => {
      try {
        resolve(JSON.parse(output).hookSpecificOutput.additionalContext)
      } catch {
        resolve("")
      }
    })
    child.stdin?.on("error", () => {})
    child.stdin?.end(JSON.stringify({ hook_event_name: name, ...fields }))
  }).catch(() => "") // A fault of Carnet's must not cost the agent its turn.
}

// By conversation: "briefed", or "compacted" once it has lost its briefing.
const states = new Map()

// What a prompt is given: the briefing if the conversation has none, and the notes that bear on the prompt.
async function askAtPrompt(where, prompt) {
  const key = where.agent_id ?? where.session_id
  const state = states.get(key)
  states.set(key, "briefed")
  const start = where.agent_id ? "SubagentStart" : "SessionStart"
  let briefing = ""
  if (state === "compacted") briefing = await ask("SessionStart", { ...where, source: "compact" })
  else if (!state) briefing = await ask(start, where)
  return [briefing, await ask("UserPromptSubmit", { ...where, prompt })].filter(Boolean).join("\n\n")
}

function askAfterTool(where, tool, input, output, hasFailed) {
  if (!TOOLS.has(tool)) return ""
  const name = hasFailed ? "PostToolUseFailure" : "PostToolUse"
  return ask(name, { ...where, tool_name: tool, tool_input: input, tool_response: output })
}

const textOf = (parts) => parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n")
