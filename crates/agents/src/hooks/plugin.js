import { spawn } from "node:child_process"
import { randomBytes } from "node:crypto"

const EDITING_TOOLS = ["edit", "write", "multiedit", "patch", "apply_patch"]
// A hook keeps a shorter deadline of its own.
const BACKSTOP_MS = 10000

// The text that the hook gives, if any. It never fails.
function hook(verb, payload) {
  return new Promise((resolve) => {
    const [program, ...options] = COMMAND
    const child = spawn(program, ["hook", verb, ...options], {
      stdio: ["pipe", "pipe", "ignore"],
      timeout: BACKSTOP_MS,
      windowsHide: true,
    })
    const chunks = []
    child.on("error", () => resolve(""))
    child.on("close", () => resolve(Buffer.concat(chunks).toString()))
    child.stdout.on("data", (chunk) => chunks.push(chunk))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
    .then((output) => JSON.parse(output).hookSpecificOutput.additionalContext)
    .catch(() => undefined)
}

// Parts are ordered by id, whose first 16 characters hold the time.
function idAfter(id) {
  return `prt_${id.slice(4, 16)}zzzz${randomBytes(5).toString("hex")}`
}

export const Hangar = async ({ client, directory }) => {
  // Why each session is due its memory, or null once it has it. One that is not here is resumed.
  const due = new Map()
  // The session that each subagent's belongs to.
  const parents = new Map()
  const about = (id) =>
    parents.has(id)
      ? { cwd: directory, session_id: parents.get(id), agent_id: id }
      : { cwd: directory, session_id: id }
  // Those that were served for a compaction which has not been announced yet.
  const ahead = new Set()

  async function memory(id, source) {
    due.set(id, null)
    const text = await hook("session-start", { ...about(id), source })
    return text && { type: "text", text, synthetic: true, metadata: { hangar: "start" } }
  }

  return {
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID ?? properties?.info?.id
      if (type === "session.created") {
        if (!due.has(id)) due.set(id, "startup")
        if (properties.info?.parentID) parents.set(id, properties.info.parentID)
      } else if (type === "session.compacted") {
        if (!ahead.delete(id)) due.set(id, "compact")
      } else if (type === "session.idle" && !parents.has(id)) {
        await hook("stop", about(id))
      }
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const source = due.has(sessionID) ? due.get(sessionID) : "resume"
      const part = source && (await memory(sessionID, source))
      if (!part) return
      const id = idAfter(parts.at(-1)?.id ?? message.id)
      parts.push({ ...part, id, sessionID, messageID: message.id })
    },

    // The prompt with which it goes on by itself does not pass through `chat.message`.
    "experimental.compaction.autocontinue": async ({ sessionID, message }, { enabled }) => {
      const part = enabled && (await memory(sessionID, "compact"))
      if (!part) return
      const { agent, model } = message
      const body = { noReply: true, agent, model, variant: model?.variant, parts: [part] }
      const sent = await client.session.prompt({ path: { id: sessionID }, body }).catch(() => {})
      if (sent?.data) ahead.add(sessionID)
    },

    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      if (!EDITING_TOOLS.includes(tool) || !output) return
      const tool_input = { file_path: args?.filePath, command: args?.patchText }
      const text = await hook("edit", { ...about(sessionID), tool_input })
      if (!text) return
      output.output = `${output.output ?? ""}\n\n${text}`
      output.metadata = { ...output.metadata, hangar: { edit: text } }
    },

    dispose: async () => {
      const own = [...due.keys()].filter((id) => !parents.has(id))
      await Promise.all(own.map((id) => hook("session-end", about(id))))
    },
  }
}
