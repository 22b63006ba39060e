---@meta
-- Teacup's API for the Lua language server. Generated: edits here are lost.

---Three single-precision numbers. A vector cannot be changed, only replaced.
---@class vector
---@field x number
---@field y number
---@field z number
---@operator add(vector): vector
---@operator sub(vector): vector
---@operator mul(vector|number): vector
---@operator div(vector|number): vector
---@operator unm: vector

---@class vectorlib
---@field zero vector
---@field one vector
---@field create fun(x: number, y: number, z: number): vector
---@field magnitude fun(v: vector): number
---@field normalize fun(v: vector): vector
---@field cross fun(a: vector, b: vector): vector
---@field dot fun(a: vector, b: vector): number
---@field angle fun(a: vector, b: vector, axis?: vector): number In radians.
---@field floor fun(v: vector): vector
---@field ceil fun(v: vector): vector
---@field abs fun(v: vector): vector
---@field sign fun(v: vector): vector
---@field clamp fun(v: vector, min: vector, max: vector): vector
---@field max fun(...: vector): vector
---@field min fun(...: vector): vector
---@field lerp fun(a: vector, b: vector, t: number): vector
vector = {}

---@class mathlib
---@field clamp fun(x: number, min: number, max: number): number
---@field lerp fun(a: number, b: number, t: number): number
---@field noise fun(x: number, y?: number, z?: number): number
---@field round fun(x: number): integer
---@field sign fun(x: number): integer

---@class tablelib
---@field clear fun(t: table)
---@field clone fun(t: table): table
---@field create fun(count: integer, value?: any): table
---@field find fun(list: table, value: any, start?: integer): integer?
---@field freeze fun(t: table): table

---@class stringlib
---@field split fun(s: string, separator?: string): string[]

---@type table<string, fun(...: integer): integer>
bit32 = {}

---The mod's own plain data: booleans, numbers, strings, vectors and tables of them. It outlives reloads, and is rewound.
---@type table<any, any>
state = {}

---@class Hit
---@field thing Platform|Prop|Character
---@field position vector
---@field normal vector
---@field distance number

---@class Particles
---@field count? number How many: 36.
---@field rate? number How many a second, in place of `count`.
---@field color? string
---@field size? number Metres across: 0.25.
---@field speed? number Metres a second: 4.5.
---@field direction? vector Up.
---@field spread? number Degrees from `direction`: 20, or 110 with no direction.
---@field gravity? number|vector Metres a second squared, downward: 6.
---@field life? number Seconds: 0.9.
---@field glow? number
---@field image? string

---@class Story
---@field start fun(self: Story) Starts it, unless it is running.
---@field running fun(self: Story): boolean

---@alias Thing Platform|Prop|Option|Character|Panel
---@alias Who Thing|teacup.player
---@alias Shape "box"|"cylinder"|"sphere"|"wedge"|"none"|string|{ vertices: vector[], triangles: integer[] }
---@alias Event "tick"|"jump"|"land"|"touch"|"crush"|"respawn"|"reload"|string
---@alias Ease "linear"|"sine"|"in"|"out"|"bounce"|"elastic"|fun(x: number): number
---@alias Loop "pingpong"|"loop"|"once"
---@alias Step { run: function }
---@alias Source Control|{ up?: Control, down?: Control, left?: Control, right?: Control }|fun(): boolean|number|vector|nil
