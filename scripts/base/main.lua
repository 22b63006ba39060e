-- Always loads first. A later mod's bindings and settings win over these.
local controls = require("controls")

input.bind("move", { up = "w", down = "s", left = "a", right = "d" }, "left_stick")
input.bind("jump", "space", "pad_south")
input.bind("look", "mouse", "right_stick")
input.bind("zoom", "wheel")
input.bind("pan", { up = "up", down = "down", left = "left", right = "right" })
input.bind("cursor", "ctrl")
input.bind("pause", "p")
input.bind("step", "period")
input.bind("rewind", "r")
input.bind("restart", "f5")
input.bind("reload", "f6")
input.bind("inspect", "f3")
input.bind("console", "backquote")
input.bind("menu", "escape")

player.control = controls.camera()
