-- Dialogue and cutscenes. A story's progress lives in its panel's `state`, so it survives a save.
local check = require("check")
local steps = require("steps")

---Calling the library, as `story(name, { step, ... })`, gives a story with `:start()` and `:running()`.
---@overload fun(name: string, steps: Step[]): Story
local story = {}

local MAKERS = "story.say, ask, look or fade, or from sequence"
-- A line comes at this many letters a second, or faster if it would take longer than LONGEST_LINE seconds.
local LETTERS_A_SECOND, LONGEST_LINE = 50, 0.8
local FADE_LAYER, TALK_LAYER = 900, 901

---Shows a line until `jump` is pressed. `who` may be nil.
---@param who string?
---@param text string
---@param fields? { image?: string }
---@return Step
function story.say(who, text, fields)
  check.value("story.say's speaker", who, "string or nil")
  check.value("story.say's text", text, "string")
  local image = check.fields("story.say", fields, { image = "string or nil" }).image
  return { who = who, text = text, image = image, run = function(_, dt, progress)
    -- The press that ended the line before must not end this one too.
    if progress.own and input.pressed("jump") then return 0 end
    progress.own, progress.waited = progress.own or {}, progress.waited + dt
  end }
end

---Asks a question. Each answer is a list: its words, and then the steps that it leads to.
---@param text string
---@param answers (string|Step)[][]
---@return Step
function story.ask(text, answers)
  check.value("story.ask's text", text, "string")
  check.value("story.ask's list of answers", answers, "table")
  if #answers == 0 then error('story.ask needs an answer, as in { { "Yes" }, { "No" } }') end
  local words, branches = {}, {}
  for i, answer in ipairs(answers) do
    check.value("story.ask's answer " .. i, answer, "table")
    check.value("the first item of story.ask's answer " .. i, answer[1], "string")
    words[i], branches[i] = answer[1], table.move(answer, 2, #answer, 1, {})
    steps.check("answer " .. i, branches[i], MAKERS)
  end
  return { text = text, answers = words, branches = branches, run = function(self, dt, progress)
    local chosen = progress.own
    local branch = chosen and branches[chosen.answer]
    if branch then return steps.advance(branch, self, dt, chosen.progress) end
    progress.waited = progress.waited + dt
  end }
end

---Looks from one point at another, and waits. The view stays there until the next `look` or the story's end.
---`up` is the player's unless it is given.
---@param from vector
---@param to vector
---@param seconds number
---@param up? vector
---@return Step
function story.look(from, to, seconds, up)
  check.value("story.look's from", from, "vector")
  check.value("story.look's to", to, "vector")
  check.value("story.look's seconds", seconds, "number")
  check.value("story.look's up", up, "vector or nil")
  return { run = function(self, dt, progress)
    self.state.look, progress.waited = { from = from, to = to, up = up }, progress.waited + dt
    if progress.waited >= seconds then return 0 end
  end }
end

---A mod's stories share one, so that one may end in the dark and another light it again.
---@return Panel
local function curtain()
  return world.get("story fade") --[[@as Panel?]]
    or panel("story fade", { width = "100%", height = "100%", layer = FADE_LAYER, opacity = 0, enabled = false })
end

---Fades the screen to a colour, or with `false` back again. It stays so when the story ends.
---@param color string|false
---@param seconds number
---@return Step
function story.fade(color, seconds)
  if color ~= false then check.value("story.fade's colour", color, "string") end
  check.value("story.fade's seconds", seconds, "number")
  local cover = curtain()
  return { run = function(_, dt, progress)
    progress.own, progress.waited = progress.own or { from = cover.opacity }, progress.waited + dt
    local share = progress.waited < seconds and progress.waited / seconds or 1
    cover.background = color or cover.background
    cover.opacity = math.lerp(progress.own.from --[[@as number]], color and 1 or 0, share)
    cover.enabled = cover.opacity > 0
    if share == 1 then return 0 end
  end }
end

---The step that a story is on, within whatever answers have been chosen, and the progress of that list.
---@param list table[]
---@param progress Progress?
---@return table step, Progress progress
local function current(list, progress)
  local step = progress and list[progress.step] or {}
  local chosen = progress and progress.own
  local branch = chosen and step.branches and step.branches[chosen.answer]
  if chosen and branch then return current(branch, chosen.progress) end
  return step, progress or steps.beginning()
end

---Visits every step, and every step that an answer leads to.
---@param list table[]
---@param visit fun(step: table)
local function each_step(list, visit)
  for _, step in ipairs(list) do
    visit(step)
    for _, branch in ipairs(step.branches or {}) do each_step(branch, visit) end
  end
end

---As much of a line as has come after some seconds.
---@param text string
---@param seconds number
---@return string
local function typed(text, seconds)
  local letters = utf8.len(text) or 0
  local shown = math.ceil(seconds * math.max(LETTERS_A_SECOND, letters / LONGEST_LINE))
  return shown < letters and text:sub(1, utf8.offset(text, shown + 1) - 1) or text
end

---Makes the box's contents, and gives a function that shows those which the current step has.
---@param box Panel
---@param list table[]
---@return fun()
local function furnish(box, list)
  local function now() return current(list, box.state.progress) end
  local function part(name, fields) return panel(box.name .. " " .. name, fields) end
  local portrait = part("portrait", { parent = box, height = 96 })
  local words = part("words", { parent = box, width = "100%", gap = 6 })
  local speaker = part("speaker", { parent = words, color = "#ffd479", text = function() return now().who end })
  part("line", { parent = words, size = 24, text = function()
    local step, progress = now()
    return step.text and typed(step.text, progress.waited)
  end })

  local row, buttons = part("answers", { parent = words, row = true }), {}
  each_step(list, function(step)
    -- This loads each image now, so that a wrong path is found at once.
    portrait.image = step.image
    for i = #buttons + 1, #(step.answers or {}) do
      buttons[i] = part("answer " .. i, {
        parent = row,
        text = function() return (now().answers or {})[i] end,
        on_click = function() select(2, now()).own = { answer = i, progress = steps.beginning() } end,
      })
    end
  end)
  portrait.image = function() return now().image end

  return function()
    local step = now()
    box.enabled, portrait.enabled, speaker.enabled = step.text ~= nil, step.image ~= nil, step.who ~= nil
    row.enabled = step.answers ~= nil
    for i, button in ipairs(buttons) do button.enabled = row.enabled and step.answers[i] ~= nil end
  end
end

---@param name string
---@param list table
---@return Story
local function make(_, name, list)
  check.value("story's name", name, "string")
  list = check.fields("story", list, {}, true)
  steps.check("story", list, MAKERS)
  local box = panel("story " .. name, {
    anchor = "bottom", offset = vec3(0, 24, 0), width = "70%", row = true, gap = 16, padding = 18, align = "left",
    background = "#1d1830ee", layer = TALK_LAYER, enabled = false,
  })
  local show = furnish(box, list)

  local own_control
  local function direct()
    local look = box.state.look
    if look then return look.from, look.to, look.up end
  end
  function box.update(self, dt)
    local own = self.state
    if not own.progress then return end
    player:hold()
    if steps.advance(list, self, dt, own.progress) then own.progress, own.look = nil, nil end
    if own.look and camera.control ~= direct then own_control, camera.control = camera.control, direct end
    if not own.look and camera.control == direct then camera.control = own_control end
    show()
  end

  local made_at = world.time
  local function start()
    local own = box.state
    -- A top level runs again at each save, and must not tell its story again.
    if own.progress or own.was_started and world.time == made_at then return end
    own.progress, own.was_started = steps.beginning(), true
  end
  return { start = start, running = function() return box.state.progress ~= nil end }
end

return check.library("story", story, make)
