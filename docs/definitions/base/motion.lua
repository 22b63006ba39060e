---@meta

---@class base.motion
local motion = {}

---An even turn, for `rotation`. A plain number turns about Y.
---@param degrees_per_second vector|number
---@return fun(t: number): vector
function motion.spin(degrees_per_second) end

---A sine over numbers or vectors. `center` is zero, and `phase`, a share of a cycle, 0.
---@param fields { center?: number|vector, amplitude: number|vector, period: number, phase?: number }
---@return fun(t: number): any
function motion.wave(fields) end

---Counter-clockwise about `axis` (+Y), from the +X side of `center` (zero).
---@param fields { center?: vector, radius: number, period: number, phase?: number, axis?: vector }
---@return fun(t: number): vector
function motion.circle(fields) end

---Through points at a speed. It sets off at once, and waits `wait` seconds (0) at each point that it reaches.
---With `smooth` it follows a spline. `ease` is `"linear"` and `loop` is `"pingpong"`.
---@param fields { [integer]: vector, speed: number, wait?: number, ease?: Ease, smooth?: boolean, loop?: Loop }
---@return fun(t: number): vector
function motion.path(fields) end

---Between numbers or vectors given as `{ time, value }`, in order of time. `ease` and `loop` are as for a path.
---@param fields { [integer]: table, ease?: Ease, loop?: Loop }
---@return fun(t: number): any
function motion.keyframes(fields) end

---The rotation that turns -Z to `forward`, and +Y as near to `up` as it then can. `up` is +Y by default.
---@param forward vector
---@param up? vector
---@return vector
function motion.aim(forward, up) end

return motion
