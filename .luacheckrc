std = "lua51"
max_line_length = 120
globals = { "player", "camera", "world", "state" }
read_globals = {
  "platform", "prop", "option", "joint", "character", "panel", "on", "vec3", "input", "vector", "bit32", "utf8",
  math = { fields = { "clamp", "lerp", "noise", "round", "sign", "tointeger" } },
  table = { fields = { "clear", "clone", "create", "find", "freeze", "move" } },
}
