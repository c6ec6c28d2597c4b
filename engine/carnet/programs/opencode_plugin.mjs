// OpenCode's plugin for one run. opencode.py puts `const run = {name, hook, views, inbox, skills}` and briefing.mjs above it.
import { relative } from "node:path"

// Only here are all of the user's settings merged. Set from outside, a table would replace their "deny".
function allow(permissions, name, patterns) {
  const own = permissions[name] ?? {}
  const rules = typeof own === "string" ? { "*": own } : own
  if ((rules["*"] ?? permissions["*"]) === "deny") return
  permissions[name] = { ...rules }
  for (const pattern of patterns) permissions[name][pattern] ??= "allow"
}

export default async ({ worktree }) => {
  const settled = new Set()
  return {
    config: async (config) => {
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
    event: async ({ event }) => {
      // A subagent's conversation is not the run's. A compacted one has lost its briefing.
      if (event.type === "session.created" && event.properties.info.parentID) settled.add(event.properties.info.id)
      if (event.type === "session.compacted") settled.delete(event.properties.sessionID)
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (settled.has(sessionID) || !parts.length) return
      settled.add(sessionID)
      const text = await briefing(sessionID)
      // Parts are ordered by id, and an id ends in random characters.
      const id = parts[0].id.slice(0, -8).padEnd(parts[0].id.length, "0")
      if (text) parts.unshift({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
  }
}
