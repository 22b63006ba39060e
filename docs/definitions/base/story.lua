---@meta

---Calling the library, as `story(name, { step, ... })`, gives a story with `:start()` and `:running()`.
---@class base.story
---@overload fun(name: string, steps: Step[]): Story
local story = {}

---Shows a line until `jump` is pressed. `who` may be nil.
---@param who string?
---@param text string
---@param fields? { image?: string }
---@return Step
function story.say(who, text, fields) end

---Asks a question. Each answer is a list: its words, and then the steps that it leads to.
---@param text string
---@param answers (string|Step)[][]
---@return Step
function story.ask(text, answers) end

---Looks from one point at another, and waits. The view stays there until the next `look` or the story's end.
---`up` is the player's unless it is given.
---@param from vector
---@param to vector
---@param seconds number
---@param up? vector
---@return Step
function story.look(from, to, seconds, up) end

---Fades the screen to a colour, or with `false` back again. It stays so when the story ends.
---@param color string|false
---@param seconds number
---@return Step
function story.fade(color, seconds) end

return story
