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

---@alias Control "a"|"b"|"c"|"d"|"e"|"f"|"g"|"h"|"i"|"j"|"k"|"l"|"m"|"n"|"o"|"p"|"q"|"r"|"s"|"t"|"u"|"v"|"w"|"x"|"y"|"z"|"0"|"1"|"2"|"3"|"4"|"5"|"6"|"7"|"8"|"9"|"f1"|"f2"|"f3"|"f4"|"f5"|"f6"|"f7"|"f8"|"f9"|"f10"|"f11"|"f12"|"numpad_0"|"numpad_1"|"numpad_2"|"numpad_3"|"numpad_4"|"numpad_5"|"numpad_6"|"numpad_7"|"numpad_8"|"numpad_9"|"space"|"enter"|"escape"|"tab"|"backspace"|"shift"|"ctrl"|"alt"|"super"|"caps_lock"|"left"|"right"|"up"|"down"|"insert"|"delete"|"home"|"end"|"page_up"|"page_down"|"backquote"|"minus"|"equal"|"bracket_left"|"bracket_right"|"backslash"|"semicolon"|"quote"|"comma"|"period"|"slash"|"numpad_add"|"numpad_subtract"|"numpad_multiply"|"numpad_divide"|"numpad_decimal"|"numpad_enter"|"mouse_left"|"mouse_right"|"mouse_middle"|"mouse_back"|"mouse_forward"|"pad_south"|"pad_east"|"pad_west"|"pad_north"|"pad_up"|"pad_down"|"pad_left"|"pad_right"|"pad_left_shoulder"|"pad_right_shoulder"|"pad_left_trigger"|"pad_right_trigger"|"pad_left_stick"|"pad_right_stick"|"pad_start"|"pad_select"|"mouse"|"wheel"|"left_stick"|"right_stick"|"pointer"

---@class (exact) PlatformFields
---@field shape? Shape `"box"`, `"cylinder"` (axis Y), `"sphere"`, `"wedge"` (rises toward -Z), `"none"` (a bare pivot), the path of a `.glb`, `.gltf` or `.obj` or of one object such as `"yard.glb#Lift"` (drawn with its own materials, unless a `color` is declared), or `{ vertices = {...}, triangles = {1, 2, 3, ...} }`.
---@field size? vector Full extents; a mesh's own by default. A primitive is centred on the position, and a mesh keeps its origin.
---@field position? vector|(fun(t: number, self: Platform): vector) In the parent's space. Reading a pose field gives its current value; assigning a value replaces its function.
---@field rotation? vector|(fun(t: number, self: Platform): vector) Degrees: about Z first, then X, then Y.
---@field scale? number|vector|(fun(t: number, self: Platform): number|vector) Children inherit it, axis by axis. While any axis is zero or less, it is neither solid nor drawn.
---@field parent? Platform|nil The platform whose pose its own is relative to.
---@field solid? boolean `false` makes a zone: never ground, never in the way of the player or the camera.
---@field enabled? boolean `false` takes it and its children out of the world: not solid, not drawn, no events. Its clock and `update` go on.
---@field walkable? boolean `false` is never ground, however flat, and is not climbed when gravity-free.
---@field visible? boolean `false` hides it, and leaves it solid.
---@field color? string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field label? string|nil Text shown above it. Lines after the first are smaller.
---@field blocks_camera? boolean `false` lets the camera see through it.
---@field conveyor? vector Surface velocity in its own axes.
---@field friction? number Scales a walker's acceleration on it, and the grip of props. Ice is about 0.05.
---@field bounce? number The share of its speed that a prop or a landing walker keeps, turned back. Of two bounces the greater counts.
---@field time? number Its clock: the `t` of its pose functions. It starts at `world.time`, or at 0 if made in a callback or with `rate = 0`.
---@field rate? number Seconds that its clock gains in a second.
---@field update? (fun(self: Platform, dt: number))|nil Runs each tick, before its pose functions.
---@field senses? "player"|"all" With `"all"`, the next three fire for characters and props too, and are given `who`.
---@field on_enter? (fun(self: Platform, who: Who))|nil The player starts standing on it, or overlapping it if it is a zone.
---@field on_leave? (fun(self: Platform, who: Who))|nil The player stops. A zone crossed within one tick fires both.
---@field on_touch? (fun(self: Platform, normal: vector, who: Who))|nil Contact with the player begins, on any side. The normal points at the player.
---@field on_click? (fun(self: Platform, hit: Hit))|nil The left button went down over it while `camera.free_pointer` is on. A visible zone can be clicked too.
---@field tags? string[] Words for `world.find`. To change them, assign a whole list.
---@field state? table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model? string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation? string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate? number How fast the model's clip plays. 0 holds it.
---@field glow? number How brightly it shines in its own colour. It lights nothing else.
---@field light? { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint? string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch? vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles? Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field texture? string|false|nil A PNG, JPEG or WebP, repeated each metre and tinted by a declared `color`. `false` is plain, with no chequer.
---@field sound? string|nil A sound file that loops at it, while it is enabled.

---A thing that goes where its script says.
---@class Platform
---@field shape Shape `"box"`, `"cylinder"` (axis Y), `"sphere"`, `"wedge"` (rises toward -Z), `"none"` (a bare pivot), the path of a `.glb`, `.gltf` or `.obj` or of one object such as `"yard.glb#Lift"` (drawn with its own materials, unless a `color` is declared), or `{ vertices = {...}, triangles = {1, 2, 3, ...} }`.
---@field size vector Full extents; a mesh's own by default. A primitive is centred on the position, and a mesh keeps its origin.
---@field position vector|(fun(t: number, self: Platform): vector) In the parent's space. Reading a pose field gives its current value; assigning a value replaces its function.
---@field rotation vector|(fun(t: number, self: Platform): vector) Degrees: about Z first, then X, then Y.
---@field scale number|vector|(fun(t: number, self: Platform): number|vector) Children inherit it, axis by axis. While any axis is zero or less, it is neither solid nor drawn.
---@field parent Platform|nil The platform whose pose its own is relative to.
---@field solid boolean `false` makes a zone: never ground, never in the way of the player or the camera.
---@field enabled boolean `false` takes it and its children out of the world: not solid, not drawn, no events. Its clock and `update` go on.
---@field walkable boolean `false` is never ground, however flat, and is not climbed when gravity-free.
---@field visible boolean `false` hides it, and leaves it solid.
---@field color string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field label string|nil Text shown above it. Lines after the first are smaller.
---@field blocks_camera boolean `false` lets the camera see through it.
---@field conveyor vector Surface velocity in its own axes.
---@field friction number Scales a walker's acceleration on it, and the grip of props. Ice is about 0.05.
---@field bounce number The share of its speed that a prop or a landing walker keeps, turned back. Of two bounces the greater counts.
---@field time number Its clock: the `t` of its pose functions. It starts at `world.time`, or at 0 if made in a callback or with `rate = 0`.
---@field rate number Seconds that its clock gains in a second.
---@field update (fun(self: Platform, dt: number))|nil Runs each tick, before its pose functions.
---@field senses "player"|"all" With `"all"`, the next three fire for characters and props too, and are given `who`.
---@field on_enter (fun(self: Platform, who: Who))|nil The player starts standing on it, or overlapping it if it is a zone.
---@field on_leave (fun(self: Platform, who: Who))|nil The player stops. A zone crossed within one tick fires both.
---@field on_touch (fun(self: Platform, normal: vector, who: Who))|nil Contact with the player begins, on any side. The normal points at the player.
---@field on_click (fun(self: Platform, hit: Hit))|nil The left button went down over it while `camera.free_pointer` is on. A visible zone can be clicked too.
---@field tags string[] Words for `world.find`. To change them, assign a whole list.
---@field state table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate number How fast the model's clip plays. 0 holds it.
---@field glow number How brightly it shines in its own colour. It lights nothing else.
---@field light { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field texture string|false|nil A PNG, JPEG or WebP, repeated each metre and tinted by a declared `color`. `false` is plain, with no chequer.
---@field sound string|nil A sound file that loops at it, while it is enabled.
---@field occupied boolean Read only. True between `on_enter` and `on_leave`.
---@field occupants Who[] Read only. Who is on or in it, of those that it senses, in order of arrival.
---@field world_position vector Read only. Where it is in the world.
---@field name string Read only. Its name within its mod.
---@field id string Read only. `"mod:name"`.
---@field kind string Read only. The name of the function that makes one, such as `"platform"`.
---@field removed boolean Read only. The one field that can be read once it is gone.
local Platform = {}

---A point of its own space, in the world.
---@param point vector
---@return vector
function Platform:to_world(point) end

---A point of the world, in its own space.
---@param point vector
---@return vector
function Platform:to_local(point) end

---Makes this tick's change of pose no motion: nothing is pushed, and a rider is left behind.
---@param position? vector
function Platform:teleport(position) end

---How fast a point of the world would move if it were fixed to it.
---@param point vector
---@return vector
function Platform:velocity_at(point) end

---Makes an enabled copy of what the top level declared, with `fields` set over that. It outlives a save.
---@param fields? PlatformFields
---@return Platform
function Platform:copy(fields) end

---Removes it and its children at once.
function Platform:remove() end

---@class (exact) PropFields
---@field shape? Shape `"box"`, `"cylinder"` (axis Y), `"sphere"`, `"wedge"` (rises toward -Z), `"none"` (a bare pivot), the path of a `.glb`, `.gltf` or `.obj` or of one object such as `"yard.glb#Lift"` (drawn with its own materials, unless a `color` is declared), or `{ vertices = {...}, triangles = {1, 2, 3, ...} }`.
---@field size? vector Full extents; a mesh's own by default. A primitive is centred on the position, and a mesh keeps its origin.
---@field position? vector In the world.
---@field rotation? vector Degrees: about Z first, then X, then Y.
---@field velocity? vector In world space.
---@field spin? vector Degrees a second, about the world's axes.
---@field friction? number Scales a walker's acceleration on it, and the grip of props. Ice is about 0.05.
---@field bounce? number The share of its speed that a prop or a landing walker keeps, turned back. Of two bounces the greater counts.
---@field mass? number Kilograms. The player can shift about 100.
---@field enabled? boolean `false` takes it out of the world, where it waits. Its `update` goes on.
---@field visible? boolean `false` hides it, and leaves it solid.
---@field color? string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field label? string|nil Text shown above it. Lines after the first are smaller.
---@field update? (fun(self: Prop, dt: number))|nil Runs each tick, after the platforms'.
---@field on_touch? (fun(self: Prop, normal: vector, who: Who))|nil Contact begins with the player, a character, a prop or a solid platform. The normal points at `who`.
---@field on_click? (fun(self: Prop, hit: Hit))|nil The left button went down over it while `camera.free_pointer` is on. A visible zone can be clicked too.
---@field tags? string[] Words for `world.find`. To change them, assign a whole list.
---@field state? table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model? string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation? string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate? number How fast the model's clip plays. 0 holds it.
---@field glow? number How brightly it shines in its own colour. It lights nothing else.
---@field light? { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint? string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch? vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles? Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field texture? string|false|nil A PNG, JPEG or WebP, repeated each metre and tinted by a declared `color`. `false` is plain, with no chequer.
---@field sound? string|nil A sound file that loops at it, while it is enabled.

---A dynamic rigid body. Platforms carry and push it; the player pushes it and stands on it.
---@class Prop
---@field shape Shape `"box"`, `"cylinder"` (axis Y), `"sphere"`, `"wedge"` (rises toward -Z), `"none"` (a bare pivot), the path of a `.glb`, `.gltf` or `.obj` or of one object such as `"yard.glb#Lift"` (drawn with its own materials, unless a `color` is declared), or `{ vertices = {...}, triangles = {1, 2, 3, ...} }`.
---@field size vector Full extents; a mesh's own by default. A primitive is centred on the position, and a mesh keeps its origin.
---@field position vector In the world.
---@field rotation vector Degrees: about Z first, then X, then Y.
---@field velocity vector In world space.
---@field spin vector Degrees a second, about the world's axes.
---@field friction number Scales a walker's acceleration on it, and the grip of props. Ice is about 0.05.
---@field bounce number The share of its speed that a prop or a landing walker keeps, turned back. Of two bounces the greater counts.
---@field mass number Kilograms. The player can shift about 100.
---@field enabled boolean `false` takes it out of the world, where it waits. Its `update` goes on.
---@field visible boolean `false` hides it, and leaves it solid.
---@field color string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field label string|nil Text shown above it. Lines after the first are smaller.
---@field update (fun(self: Prop, dt: number))|nil Runs each tick, after the platforms'.
---@field on_touch (fun(self: Prop, normal: vector, who: Who))|nil Contact begins with the player, a character, a prop or a solid platform. The normal points at `who`.
---@field on_click (fun(self: Prop, hit: Hit))|nil The left button went down over it while `camera.free_pointer` is on. A visible zone can be clicked too.
---@field tags string[] Words for `world.find`. To change them, assign a whole list.
---@field state table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate number How fast the model's clip plays. 0 holds it.
---@field glow number How brightly it shines in its own colour. It lights nothing else.
---@field light { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field texture string|false|nil A PNG, JPEG or WebP, repeated each metre and tinted by a declared `color`. `false` is plain, with no chequer.
---@field sound string|nil A sound file that loops at it, while it is enabled.
---@field world_position vector Read only. Where it is in the world.
---@field name string Read only. Its name within its mod.
---@field id string Read only. `"mod:name"`.
---@field kind string Read only. The name of the function that makes one, such as `"platform"`.
---@field removed boolean Read only. The one field that can be read once it is gone.
local Prop = {}

---Changes its velocity by the impulse over its mass.
---@param impulse vector
function Prop:impulse(impulse) end

---Makes an enabled copy of what the top level declared, with `fields` set over that. It outlives a save.
---@param fields? PropFields
---@return Prop
function Prop:copy(fields) end

---Removes it at once.
function Prop:remove() end

---@class (exact) OptionFields
---@field orbit? (fun(t: number, self: Option): vector)|vector Its offset, in world axes, from the middle of the player. `t` is `world.time`.
---@field size? number|vector Its diameter, or its extents.
---@field shape? Shape As a platform's. It is only drawn.
---@field visible? boolean `false` hides it. Its sound and particles go on.
---@field update? (fun(self: Option, dt: number))|nil Runs each tick, before its orbit.
---@field enabled? boolean `false` hides it. Its orbit goes on.
---@field color? string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field tags? string[] Words for `world.find`. To change them, assign a whole list.
---@field state? table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model? string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation? string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate? number How fast the model's clip plays. 0 holds it.
---@field glow? number How brightly it shines in its own colour. It lights nothing else.
---@field light? { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint? string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch? vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles? Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field sound? string|nil A sound file that loops at it, while it is enabled.

---A small companion that goes round the player. Nothing collides with it.
---@class Option
---@field orbit (fun(t: number, self: Option): vector)|vector Its offset, in world axes, from the middle of the player. `t` is `world.time`.
---@field size number|vector Its diameter, or its extents.
---@field shape Shape As a platform's. It is only drawn.
---@field visible boolean `false` hides it. Its sound and particles go on.
---@field update (fun(self: Option, dt: number))|nil Runs each tick, before its orbit.
---@field enabled boolean `false` hides it. Its orbit goes on.
---@field color string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field tags string[] Words for `world.find`. To change them, assign a whole list.
---@field state table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate number How fast the model's clip plays. 0 holds it.
---@field glow number How brightly it shines in its own colour. It lights nothing else.
---@field light { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field sound string|nil A sound file that loops at it, while it is enabled.
---@field world_position vector Read only. Where it is in the world.
---@field name string Read only. Its name within its mod.
---@field id string Read only. `"mod:name"`.
---@field kind string Read only. The name of the function that makes one, such as `"platform"`.
---@field removed boolean Read only. The one field that can be read once it is gone.
local Option = {}

---Makes an enabled copy of what the top level declared, with `fields` set over that. It outlives a save.
---@param fields? OptionFields
---@return Option
function Option:copy(fields) end

---Removes it at once.
function Option:remove() end

---@class (exact) CharacterFields
---@field spawn? vector Where the feet start, and go back to on a respawn.
---@field spawn_yaw? number The heading at the spawn. 0 faces -Z.
---@field radius? number The capsule's radius.
---@field height? number The capsule's height. Under twice the radius, it is a ball.
---@field mass? number Kilograms. It presses on a prop that a joint holds.
---@field speed? number Along the ground and relative to it, the same uphill and downhill.
---@field acceleration? number For starting, stopping and turning. Small values make ice.
---@field air_control? number Share of the acceleration in the air. With no input, momentum is kept.
---@field jump_speed? number Along up, added to the ground's velocity.
---@field coyote_time? number A jump still counts this long after leaving the ground.
---@field jump_buffer? number A jump still counts this long before reaching the ground.
---@field turn_time? number Smoothing time of the facing. At 0 it snaps.
---@field max_slope? number Steeper ground is a wall, and is slid down.
---@field step_height? number The highest step that is walked up, measured from the spot underfoot.
---@field ground_distance? number How far below the feet ground is still held while standing.
---@field ground_distance_falling? number The same probe while falling.
---@field ground_distance_rising? number The same probe while rising. A large value swallows jumps.
---@field gravity_free? boolean Up follows the surface underfoot, not gravity: walls, ceilings and planets.
---@field align_speed? number Most degrees a second that up turns, relative to the ground.
---@field attach_distance? number Gravity-free and in the air, the body falls toward the nearest surface within this distance; else with the world's gravity.
---@field velocity? vector In world space. Assigning it while standing keeps the body on the ground, for dashes.
---@field control? (fun(dt: number, self: Character): vector?, vector?)|nil Returns the wished move and, optionally, a direction to face. With none it stands still.
---@field update? (fun(self: Character, dt: number))|nil Runs each tick, after the platforms'.
---@field on_touch? (fun(self: Character, normal: vector, who: Who))|nil Contact begins with the player, a character, a prop or a solid platform. The normal points at `who`.
---@field on_click? (fun(self: Character, hit: Hit))|nil The left button went down over it while `camera.free_pointer` is on. A visible zone can be clicked too.
---@field on_respawn? (fun(self: Character))|nil It was crushed or fell out of the world, and is back at its `spawn`. It may remove itself.
---@field enabled? boolean `false` takes it out of the world, where it waits. Its `update` goes on.
---@field visible? boolean `false` hides it, and leaves it solid.
---@field color? string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field label? string|nil Text shown above it. Lines after the first are smaller.
---@field tags? string[] Words for `world.find`. To change them, assign a whole list.
---@field state? table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model? string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation? string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate? number How fast the model's clip plays. 0 holds it.
---@field glow? number How brightly it shines in its own colour. It lights nothing else.
---@field light? { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint? string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch? vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles? Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field sound? string|nil A sound file that loops at it, while it is enabled.

---A body that moves by the player's own code.
---@class Character
---@field spawn vector Where the feet start, and go back to on a respawn.
---@field spawn_yaw number The heading at the spawn. 0 faces -Z.
---@field radius number The capsule's radius.
---@field height number The capsule's height. Under twice the radius, it is a ball.
---@field mass number Kilograms. It presses on a prop that a joint holds.
---@field speed number Along the ground and relative to it, the same uphill and downhill.
---@field acceleration number For starting, stopping and turning. Small values make ice.
---@field air_control number Share of the acceleration in the air. With no input, momentum is kept.
---@field jump_speed number Along up, added to the ground's velocity.
---@field coyote_time number A jump still counts this long after leaving the ground.
---@field jump_buffer number A jump still counts this long before reaching the ground.
---@field turn_time number Smoothing time of the facing. At 0 it snaps.
---@field max_slope number Steeper ground is a wall, and is slid down.
---@field step_height number The highest step that is walked up, measured from the spot underfoot.
---@field ground_distance number How far below the feet ground is still held while standing.
---@field ground_distance_falling number The same probe while falling.
---@field ground_distance_rising number The same probe while rising. A large value swallows jumps.
---@field gravity_free boolean Up follows the surface underfoot, not gravity: walls, ceilings and planets.
---@field align_speed number Most degrees a second that up turns, relative to the ground.
---@field attach_distance number Gravity-free and in the air, the body falls toward the nearest surface within this distance; else with the world's gravity.
---@field velocity vector In world space. Assigning it while standing keeps the body on the ground, for dashes.
---@field control (fun(dt: number, self: Character): vector?, vector?)|nil Returns the wished move and, optionally, a direction to face. With none it stands still.
---@field update (fun(self: Character, dt: number))|nil Runs each tick, after the platforms'.
---@field on_touch (fun(self: Character, normal: vector, who: Who))|nil Contact begins with the player, a character, a prop or a solid platform. The normal points at `who`.
---@field on_click (fun(self: Character, hit: Hit))|nil The left button went down over it while `camera.free_pointer` is on. A visible zone can be clicked too.
---@field on_respawn (fun(self: Character))|nil It was crushed or fell out of the world, and is back at its `spawn`. It may remove itself.
---@field enabled boolean `false` takes it out of the world, where it waits. Its `update` goes on.
---@field visible boolean `false` hides it, and leaves it solid.
---@field color string `"#rrggbb"`, `"#rrggbbaa"` or a CSS colour name.
---@field label string|nil Text shown above it. Lines after the first are smaller.
---@field tags string[] Words for `world.find`. To change them, assign a whole list.
---@field state table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field model string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate number How fast the model's clip plays. 0 holds it.
---@field glow number How brightly it shines in its own colour. It lights nothing else.
---@field light { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field sound string|nil A sound file that loops at it, while it is enabled.
---@field position vector Read only. The feet.
---@field up vector Read only. From the feet to the head.
---@field forward vector Read only. The way the body faces.
---@field facing vector Read only. What `forward` is turning toward.
---@field move vector Read only. This tick's wished move, laid flat against up.
---@field grounded boolean Read only. Whether it is standing.
---@field can_jump boolean Read only. Whether a jump now would happen, coyote time included.
---@field wall vector|nil Read only. The normal of a wall touched in this tick.
---@field impact number Read only. The speed into the ground at the last landing.
---@field ground Platform|Prop|nil Read only. What is underfoot.
---@field ground_normal vector Read only. The normal of the surface underfoot. In the air it is `up`.
---@field route "walking"|"waiting"|"arrived"|"blocked"|nil Read only. How its `walk_to` is going, or nil with none.
---@field name string Read only. Its name within its mod.
---@field id string Read only. `"mod:name"`.
---@field kind string Read only. The name of the function that makes one, such as `"platform"`.
---@field removed boolean Read only. The one field that can be read once it is gone.
local Character = {}

---Leaves the ground with that world velocity, and uses up coyote time and a buffered jump.
---@param velocity vector
function Character:launch(velocity) end

---Puts the feet there, at rest, and turns at once to face a direction.
---@param position vector
---@param facing? vector
function Character:teleport(position, facing) end

---One press of jump.
function Character:jump() end

---Goes back to `spawn`.
function Character:respawn() end

---Finds the way to the nearest spot of ground, which moves with `thing`, and steers there until `control` returns a move. Nil ends it.
---@param position vector?
---@param thing? Who
function Character:walk_to(position, thing) end

---Makes an enabled copy of what the top level declared, with `fields` set over that. It outlives a save.
---@param fields? CharacterFields
---@return Character
function Character:copy(fields) end

---Removes it at once.
function Character:remove() end

---@class (exact) JointFields
---@field kind? "fixed"|"ball"|"hinge"|"slider"|"rope" How it holds: rigidly, free to turn, turning about `axis`, moving along `axis`, or within `length`.
---@field a? Prop The prop that is held.
---@field b? Prop|Platform|nil What it is held to. With none, that is the world.
---@field at? vector|nil Where they are joined: a point of the world, as `a` and `b` are declared. A rope runs from there to `a`'s centre.
---@field axis? vector|nil Of a hinge or a slider, in the world as they are declared.
---@field length? number|nil Of a rope, in metres.
---@field limits? number[]|nil `{ low, high }`: how far `a` may go from where it is declared, in degrees on a hinge and metres on a slider.
---@field tags? string[] Words for `world.find`. To change them, assign a whole list.

---It holds a prop, is not drawn, and goes when `a` or `b` does.
---@class Joint
---@field kind "fixed"|"ball"|"hinge"|"slider"|"rope" How it holds: rigidly, free to turn, turning about `axis`, moving along `axis`, or within `length`.
---@field a Prop The prop that is held.
---@field b Prop|Platform|nil What it is held to. With none, that is the world.
---@field at vector|nil Where they are joined: a point of the world, as `a` and `b` are declared. A rope runs from there to `a`'s centre.
---@field axis vector|nil Of a hinge or a slider, in the world as they are declared.
---@field length number|nil Of a rope, in metres.
---@field limits number[]|nil `{ low, high }`: how far `a` may go from where it is declared, in degrees on a hinge and metres on a slider.
---@field tags string[] Words for `world.find`. To change them, assign a whole list.
---@field name string Read only. Its name within its mod.
---@field id string Read only. `"mod:name"`.
---@field removed boolean Read only. The one field that can be read once it is gone.
local Joint = {}

---Lets go at once.
function Joint:remove() end

---@class (exact) PanelFields
---@field text? string|false|nil|(fun(t: number, self: Panel): string?) It wraps at the panel's width. It is never markup.
---@field image? string|false|nil|(fun(t: number, self: Panel): string?) With only a `width` or a `height`, it keeps its proportions.
---@field width? number|string|nil|(fun(t: number, self: Panel): number|string) In units, or a share of the parent or the view such as `"50%"`. Left out, it fits the content.
---@field height? number|string|nil|(fun(t: number, self: Panel): number|string) As `width`. An empty child with neither fills its parent.
---@field offset? vector|nil|(fun(t: number, self: Panel): vector) Inward from the edges that it is anchored to. Along any other axis, and for a child, right and down.
---@field color? string|nil|(fun(t: number, self: Panel): string?) Of its text, which children inherit. It tints its own image.
---@field opacity? number|nil|(fun(t: number, self: Panel): number) From 0 to 1. It fades its children too.
---@field parent? Panel|nil The panel that it is laid out in.
---@field anchor? "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right"|nil Where one with no parent sits. Such panels never push one another.
---@field layer? number|nil Of those with no parent, the higher layer is in front, and then the later. Left out, it is 0.
---@field row? boolean|nil `true` lays its children out in a row, and not a column.
---@field gap? number|nil Between its children.
---@field padding? number|nil Between its edge and what is in it.
---@field align? "left"|"center"|"right"|nil Of its text and its children.
---@field background? string|nil Left out, text gets a card and a button a fill.
---@field size? number|nil The height of its text, up to 160, which children inherit. At first it is 20.
---@field font? string|nil A `.ttf` or `.otf`, which children inherit.
---@field on_click? (fun(self: Panel))|nil Makes it a button.
---@field enabled? boolean `false` hides it and its children. Its `update` goes on, and its other functions do not.
---@field update? (fun(self: Panel, dt: number))|nil Runs each tick, after the characters'.
---@field tags? string[] Words for `world.find`. To change them, assign a whole list.
---@field state? table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.

---A box on the screen, with text or an image, or with other panels in it.
---@class Panel
---@field text string|false|nil|(fun(t: number, self: Panel): string?) It wraps at the panel's width. It is never markup.
---@field image string|false|nil|(fun(t: number, self: Panel): string?) With only a `width` or a `height`, it keeps its proportions.
---@field width number|string|nil|(fun(t: number, self: Panel): number|string) In units, or a share of the parent or the view such as `"50%"`. Left out, it fits the content.
---@field height number|string|nil|(fun(t: number, self: Panel): number|string) As `width`. An empty child with neither fills its parent.
---@field offset vector|nil|(fun(t: number, self: Panel): vector) Inward from the edges that it is anchored to. Along any other axis, and for a child, right and down.
---@field color string|nil|(fun(t: number, self: Panel): string?) Of its text, which children inherit. It tints its own image.
---@field opacity number|nil|(fun(t: number, self: Panel): number) From 0 to 1. It fades its children too.
---@field parent Panel|nil The panel that it is laid out in.
---@field anchor "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right"|nil Where one with no parent sits. Such panels never push one another.
---@field layer number|nil Of those with no parent, the higher layer is in front, and then the later. Left out, it is 0.
---@field row boolean|nil `true` lays its children out in a row, and not a column.
---@field gap number|nil Between its children.
---@field padding number|nil Between its edge and what is in it.
---@field align "left"|"center"|"right"|nil Of its text and its children.
---@field background string|nil Left out, text gets a card and a button a fill.
---@field size number|nil The height of its text, up to 160, which children inherit. At first it is 20.
---@field font string|nil A `.ttf` or `.otf`, which children inherit.
---@field on_click (fun(self: Panel))|nil Makes it a button.
---@field enabled boolean `false` hides it and its children. Its `update` goes on, and its other functions do not.
---@field update (fun(self: Panel, dt: number))|nil Runs each tick, after the characters'.
---@field tags string[] Words for `world.find`. To change them, assign a whole list.
---@field state table Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.
---@field name string Read only. Its name within its mod.
---@field id string Read only. `"mod:name"`.
---@field kind string Read only. The name of the function that makes one, such as `"platform"`.
---@field removed boolean Read only. The one field that can be read once it is gone.
local Panel = {}

---Makes an enabled copy of what the top level declared, with `fields` set over that. It outlives a save.
---@param fields? PanelFields
---@return Panel
function Panel:copy(fields) end

---Removes it and its children at once.
function Panel:remove() end

---The body that the person playing steers.
---@class teacup.player
---@field spawn vector Where the feet start, and go back to on a respawn.
---@field spawn_yaw number The heading at the spawn. 0 faces -Z.
---@field radius number The capsule's radius.
---@field height number The capsule's height. Under twice the radius, it is a ball.
---@field mass number Kilograms. It presses on a prop that a joint holds.
---@field speed number Along the ground and relative to it, the same uphill and downhill.
---@field acceleration number For starting, stopping and turning. Small values make ice.
---@field air_control number Share of the acceleration in the air. With no input, momentum is kept.
---@field jump_speed number Along up, added to the ground's velocity.
---@field coyote_time number A jump still counts this long after leaving the ground.
---@field jump_buffer number A jump still counts this long before reaching the ground.
---@field turn_time number Smoothing time of the facing. At 0 it snaps.
---@field max_slope number Steeper ground is a wall, and is slid down.
---@field step_height number The highest step that is walked up, measured from the spot underfoot.
---@field ground_distance number How far below the feet ground is still held while standing.
---@field ground_distance_falling number The same probe while falling.
---@field ground_distance_rising number The same probe while rising. A large value swallows jumps.
---@field gravity_free boolean Up follows the surface underfoot, not gravity: walls, ceilings and planets.
---@field align_speed number Most degrees a second that up turns, relative to the ground.
---@field attach_distance number Gravity-free and in the air, the body falls toward the nearest surface within this distance; else with the world's gravity.
---@field velocity vector In world space. Assigning it while standing keeps the body on the ground, for dashes.
---@field control (fun(dt: number): vector?, vector?)|nil Returns the wished move (world space, length up to 1) and, optionally, a direction to face. `base` sets it to `controls.camera()`.
---@field model string|nil A `.glb`, `.gltf` or `.obj`, or one object such as `"yard.glb#Lift"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.
---@field animation string|nil The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.
---@field animation_rate number How fast the model's clip plays. 0 holds it.
---@field glow number How brightly it shines in its own colour. It lights nothing else.
---@field light { color?: string, intensity?: number, range?: number, offset?: vector }|false|nil A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.
---@field tint string|nil Multiplies every colour that is drawn of it. Its alpha fades it.
---@field stretch vector|number Scales what is drawn. What is solid does not change, and children do not inherit it.
---@field particles Particles|false|nil It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.
---@field visible boolean `false` hides the body and the marks under it.
---@field position vector Read only. The feet.
---@field up vector Read only. From the feet to the head.
---@field forward vector Read only. The way the body faces.
---@field facing vector Read only. What `forward` is turning toward.
---@field move vector Read only. This tick's wished move, laid flat against up.
---@field grounded boolean Read only. Whether it is standing.
---@field can_jump boolean Read only. Whether a jump now would happen, coyote time included.
---@field wall vector|nil Read only. The normal of a wall touched in this tick.
---@field impact number Read only. The speed into the ground at the last landing.
---@field ground Platform|Prop|nil Read only. What is underfoot.
---@field ground_normal vector Read only. The normal of the surface underfoot. In the air it is `up`.
---@field route "walking"|"waiting"|"arrived"|"blocked"|nil Read only. How its `walk_to` is going, or nil with none.
---@field kind string Read only. `"player"`.
player = {}

---Leaves the ground with that world velocity, and uses up coyote time and a buffered jump.
---@param velocity vector
function player:launch(velocity) end

---Puts the feet there, at rest, and turns at once to face a direction.
---@param position vector
---@param facing? vector
function player:teleport(position, facing) end

---One press of jump.
function player:jump() end

---Goes back to `spawn`.
function player:respawn() end

---Finds the way to the nearest spot of ground, which moves with `thing`, and steers there until `control` returns a move. Nil ends it.
---@param position vector?
---@param thing? Who
function player:walk_to(position, thing) end

---For this tick, `control` is not asked and `jump` does nothing. Call it from `update` or a `"tick"` listener.
function player:hold() end

---The third-person camera.
---@class teacup.camera
---@field distance number From the target, where nothing is in the way. Zoom changes it.
---@field min_distance number The nearest that zoom goes. Right in, the view is first person.
---@field max_distance number The farthest that zoom goes.
---@field pitch number Degrees above the horizon, held within 89 either way.
---@field yaw number Degrees about up. A spawn sets it to `player.spawn_yaw`, unless a mod has declared it. After a teleport it counts from -Z again, whatever planets were walked round.
---@field height number The target's height above the feet.
---@field focus vector|nil A fixed point to look at in place of the player.
---@field fov number The vertical field of view, in degrees.
---@field sensitivity number|vector Degrees per unit of `look`. A vector sets x and y apart; negative inverts.
---@field pan_speed number How fast `pan` moves the target.
---@field pan_limit number How far `pan` moves the target.
---@field return_speed number How fast it backs out once an obstacle is gone.
---@field follow_spin boolean Turn with the yaw of the platform underfoot.
---@field free_pointer boolean Show the pointer and do not lock it. The mouse then turns the view only while the right button is held.
---@field orthographic number|false A number is the view's height in metres, with no perspective. Obstacles do not move it, and with a `focus` it does not tilt with the player.
---@field control (fun(dt: number): vector?, vector?, vector?)|nil Directs the view while it returns `position, target [, up]`, and gives it back when it returns nil. `heading` and `right` stay those of the player's own camera.
---@field blend number Seconds over which the view eases to and from `control`.
---@field position vector Read only. Where the view is from.
---@field heading vector Read only. Forward, flat against the player's up.
---@field right vector Read only. To the right of the heading.
camera = {}

---The origin and unit direction of the line through a point of the view, such as `input.vector("point")`.
---@param point vector
---@return vector, vector
function camera:ray(point) end

---Shakes the view, less and less. Players can turn that off.
---@param metres number
---@param seconds number
function camera:shake(metres, seconds) end

---What all mods share.
---@class teacup.world
---@field gravity vector|(fun(position: vector): vector) Up is against it. Where it is zero, up stays as it is.
---@field kill_height number|false Below it the player and characters respawn.
---@field hud string|{ text?: string, image?: string, anchor?: "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right", size?: number, color?: string }[]|nil This mod's text on the screen, or a list of items that each have a `text` or an `image`. `size` is a height in pixels of a window 720 high.
---@field sky string|nil The colour overhead: the haze follows it, and a dark one has stars. Or the path of an equirectangular image.
---@field sun { direction?: vector, color?: string, intensity?: number }|nil `direction` is the way that its light travels. Below an `intensity` of 1 the shade and the default sky darken too. To change it, assign a whole table; what that leaves out is the default.
---@field fog number|false The distance from the camera's target at which things have faded into the sky. What is farther is not drawn.
---@field font string|nil A `.ttf` or `.otf` for panels, labels and the menu.
---@field speed number How fast the window runs ticks, from 0.02 to 4: slow motion, and hit stops.
---@field hints boolean `false` hides the strip of keys. In an exported game it shows only at first.
---@field music string|nil A sound file that loops everywhere. It goes on through pause and rewind.
---@field saved table This mod's plain data, up to 1 MB. It outlasts restarts, rewinds and the program.
---@field level string|nil Read only. The one being played, of the `levels` in the game's mod.toml.
---@field time number Read only. Seconds of play.
---@field dt number Read only. Seconds in a tick: 1/60.
---@field settings table<string, any> Read only. This mod's settings, as its mod.toml declares them and the player chose them.
world = {}

---The first solid thing or character on the way, passing through `ignore`, as `{ thing, position, normal, distance }`. It sees the last physics step.
---@param from vector
---@param to vector
---@param ignore? Who|Who[]
---@return Hit?
function world.cast(from, to, ignore) end

---The things within the radius, zones and characters included, oldest first. A zone that is a closed mesh has an inside. It sees the last physics step.
---@param position vector
---@param radius number
---@return Thing[]
function world.overlap(position, radius) end

---The thing whose id is `"mod:name"`, or this mod's of that name, or nil.
---@param id string
---@return Thing?
function world.get(id) end

---The enabled things of every mod that have the tag, or with none all of them, oldest first.
---@param tag? string
---@return Thing[]
function world.find(tag) end

---Calls each listener of `on("mod:event")`, where `mod` is this one, with its own copy of the plain data: at the end of this tick, or of the next if a listener sent it.
---@param event string
---@param data? any
function world.emit(event, data) end

---Plays an Ogg Vorbis, WAV, MP3 or FLAC file once. With `at` it comes from that point. `volume` and `pitch` are 1.
---@param path string
---@param options? { at?: vector, volume?: number, pitch?: number }
function world.play(path, options) end

---Throws out [particles](#particles), all at once.
---@param position vector
---@param fields? Particles
function world.burst(position, fields) end

---Starts that level afresh at the end of this tick, with a copy of the table as this mod's `state`.
---@param level string
---@param state? table
function world.enter(level, state) end

---Starts the level afresh at the end of this tick, with the `state` that it was entered with.
function world.restart() end

---Opens the menu.
function world.menu() end

---Ends an exported game. Elsewhere it opens the menu.
function world.quit() end

---Actions, and what works them.
---@class teacup.input
input = {}

---Replaces an action's sources; with none, it unbinds. A button bound here no longer works `base`'s other actions.
---@param action string
---@param ... Source
function input.bind(action, ...) end

---Whether the action is held.
---@param action string
---@return boolean
function input.down(action) end

---True for exactly one tick as it goes down, also for a tap shorter than a tick.
---@param action string
---@return boolean
function input.pressed(action) end

---True for exactly one tick as it comes up.
---@param action string
---@return boolean
function input.released(action) end

---Uses up this tick's press: callbacks that run later, and the host's jump, do not see it.
---@param action string
function input.consume(action) end

---How far it is pushed: 0 to 1 for a button, clicks for the wheel, else the vector's length.
---@param action string
---@return number
function input.value(action) end

---Its direction: x right, y up.
---@param action string
---@return vector
function input.vector(action) end

---Makes a platform. A name is unique within its mod; left out, it is `#1`, `#2` and so on.
---@param name string
---@param fields? PlatformFields
---@return Platform
---@overload fun(fields: PlatformFields): Platform
function platform(name, fields) end

---Makes a dynamic rigid body.
---@param name string
---@param fields? PropFields
---@return Prop
---@overload fun(fields: PropFields): Prop
function prop(name, fields) end

---Makes an option: a small companion that goes round the player.
---@param name string
---@param fields? OptionFields
---@return Option
---@overload fun(fields: OptionFields): Option
function option(name, fields) end

---Makes a body that moves as the player does.
---@param name string
---@param fields? CharacterFields
---@return Character
---@overload fun(fields: CharacterFields): Character
function character(name, fields) end

---Holds a prop to a prop, a platform or the world.
---@param name string
---@param fields? JointFields
---@return Joint
---@overload fun(fields: JointFields): Joint
function joint(name, fields) end

---Makes a box on the screen.
---@param name string
---@param fields? PanelFields
---@return Panel
---@overload fun(fields: PanelFields): Panel
function panel(name, fields) end

---Listens for `"tick"` (given `dt`), `"jump"`, `"land"`, `"touch"` (given the normal and `who`, as an `on_touch` of the player's), `"crush"`, `"respawn"` or `"reload"`; or for `"mod:event"` (given its data).
---@param event Event
---@param listener fun(given: any, who: Who)
function on(event, listener) end

---Makes a vector. It has `.x`, `.y` and `.z`, works with `+ - * /`, and is what the `vector` library takes.
---@param x number
---@param y number
---@param z number
---@return vector
function vec3(x, y, z) end
