-- Always loads first. A later mod's bindings and settings win over these.
local controls = require("controls")

-- An exported game starts with these off. A mod that binds one itself keeps it.
local function bind_tool(action, key)
  if world.settings.tools then input.bind(action, key) else input.bind(action) end
end

input.bind("move", { up = "w", down = "s", left = "a", right = "d" }, "left_stick")
input.bind("jump", "space", "pad_south")
input.bind("look", "mouse", "right_stick")
input.bind("zoom", "wheel")
input.bind("pan", { up = "up", down = "down", left = "left", right = "right" })
input.bind("point", "pointer")
input.bind("cursor", "ctrl")
input.bind("pause", "p")
bind_tool("step", "period")
bind_tool("rewind", "r")
input.bind("restart", "f5")
bind_tool("reload", "f6")
bind_tool("inspect", "f3")
bind_tool("console", "backquote")
bind_tool("edit", "tab")
input.bind("menu", "escape", "pad_start")

player.control = controls.camera()
