// OpenCode's plugin. `const run = {name, hook}` and hook.mjs go above this line; for one run, `run` also has
// `server`, `views`, `inbox` and `skills`.
import { relative } from "node:path"

// Only here are all of the user's settings merged. Set from outside, a table would replace their "deny".
function allow(permissions, name, patterns) {
  const own = permissions[name] ?? {}
  const rules = typeof own === "string" ? { "*": own } : own
  if ((rules["*"] ?? permissions["*"]) === "deny") return
  permissions[name] = { ...rules }
  for (const pattern of patterns) permissions[name][pattern] ??= "allow"
}

export default async ({ directory, worktree }) => {
  const parents = new Map()
  const where = (id) => ({ cwd: directory, session_id: parents.get(id) ?? id, agent_id: parents.has(id) ? id : undefined })
  return {
    config: async (config) => {
      if (!run.server) return
      const permissions = (config.permission ??= {})
      // In a pattern, * matches any run of characters, and nothing escapes it.
      const within = (...folders) => folders.map((folder) => `${folder.replaceAll("*", "?")}/*`)
      const fromRoot = (folder) => relative(worktree, folder)
      allow(permissions, "external_directory", within(...run.views, run.inbox))
      allow(permissions, "read", within(...run.views.map(fromRoot), fromRoot(run.inbox)))
      allow(permissions, "edit", within(fromRoot(run.inbox)))
      allow(permissions, `${run.name}_*`, ["*"])
      if (run.skills.length) {
        config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), ...run.skills] }
      }
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID)
      if (type === "session.compacted") states.set(properties.sessionID, "compacted")
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (!parts.length) return
      const text = await askAtPrompt(where(sessionID), textOf(parts))
      // Parts are ordered by id, and an id ends in random characters.
      const id = parts[0].id.slice(0, -8).padEnd(parts[0].id.length, "0")
      if (text) parts.unshift({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (typeof result?.output !== "string") return
      const text = await askAfterTool(where(sessionID), tool, args, result.output, Boolean(result.metadata?.exit))
      if (text) result.output += `\n\n${text}`
    },
  }
}
