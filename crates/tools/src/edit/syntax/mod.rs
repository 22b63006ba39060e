//! A script as a small tree whose nodes know their bytes. An edit never prints the tree: it replaces bytes.

mod build;
mod depth;
mod scopes;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use teacup_mods::Contents;
use teacup_sim::script::layout::Place;

use super::refusal::Reason;

/// The parser takes about 200 bytes of memory for each byte of a script.
pub const LARGEST_MEGABYTES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Block,
    /// `local a, b = ...`
    Local,
    /// Its first children are this many targets, and the rest are values.
    Assignment(usize),
    /// `function a.b()` or `local function a()`.
    Definition {
        is_local: bool,
    },
    /// `for i = 1, 3`
    Count,
    /// `for a, b in ...`
    Each,
    Return,
    /// A statement that is one call.
    Call,
    OtherStatement,
    Function,
    /// A name or an expression in brackets, followed by keys, indices and arguments.
    Path,
    Name,
    /// `.name` or `:name`
    Key,
    /// `[expression]`
    Index,
    Arguments,
    Number,
    Text,
    Table,
    /// An item of a table that has no key.
    Item,
    /// One that has. Its last child is the value.
    Entry,
    /// With where the operator is.
    Binary(Operator, usize),
    Negation,
    OtherExpression,
    Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    /// `*` and `/`
    Scale,
    Power,
    Join,
    /// `and` and `or`
    Choose,
    /// Comparisons, `%` and `//`, whose results move in steps.
    Step,
}

struct Stored {
    form: Form,
    span: Range<usize>,
    parent: Option<usize>,
    children: Vec<usize>,
    /// What it declares, or its key, or the parts of a function's name.
    words: Vec<Box<str>>,
    /// For a name, what declares it. A global has none.
    binding: Option<usize>,
    /// For an item of a table, where the comma after it is.
    comma: Option<usize>,
}

pub struct Script {
    /// As `mod/file.lua`.
    pub file: Arc<str>,
    pub bytes: Contents,
    /// The first is the whole file's block.
    nodes: Vec<Stored>,
    line_starts: Vec<usize>,
    /// The names, keys and definitions that have each word.
    mentions: HashMap<Box<str>, Vec<usize>>,
}

impl Script {
    pub fn parse(file: Arc<str>, bytes: Contents) -> Result<Self, (Place, Reason)> {
        let mut script = Self {
            file,
            line_starts: line_starts(&bytes),
            bytes,
            nodes: Vec::new(),
            mentions: HashMap::new(),
        };
        if script.bytes.len() > LARGEST_MEGABYTES << 20 {
            return Err((script.place(0), Reason::TooLarge));
        }
        let nodes = build::nodes(&script.bytes);
        script.nodes = nodes.map_err(|(offset, reason)| (script.place(offset), reason))?;
        scopes::bind(&mut script.nodes);
        for (index, node) in script.nodes.iter().enumerate() {
            if matches!(node.form, Form::Name | Form::Key | Form::Definition { .. }) {
                let word = node.words.last().cloned().unwrap_or_default();
                script.mentions.entry(word).or_default().push(index);
            }
        }
        Ok(script)
    }

    fn node(&self, index: usize) -> Node<'_> {
        let script = self;
        Node { script, index }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len()).map(|index| self.node(index))
    }

    pub fn mentions<'a>(&'a self, word: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let indices = self.mentions.get(word).into_iter().flatten();
        indices.map(|&index| self.node(index))
    }

    pub fn place(&self, offset: usize) -> Place {
        Place {
            file: self.file.clone(),
            line: self.line_starts.partition_point(|&start| start <= offset) as u32,
        }
    }

    /// The line that holds a byte, with its line end.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let next = self.place(offset).line as usize;
        let end = self.line_starts.get(next).copied();
        self.line_starts[next - 1]..end.unwrap_or(self.bytes.len())
    }
}

/// The length of the line end at the start of these bytes, as the loader counts line ends.
pub fn line_end_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

pub fn line_starts(bytes: &[u8]) -> Vec<usize> {
    let mut starts = vec![0];
    let mut at = 0;
    while let Some(found) = memchr::memchr2(b'\r', b'\n', &bytes[at..]) {
        at += found + line_end_length(&bytes[at + found..]);
        starts.push(at);
    }
    starts
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub script: &'a Script,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.script, other.script) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.script), self.index).hash(state);
    }
}

impl<'a> Node<'a> {
    fn stored(self) -> &'a Stored {
        &self.script.nodes[self.index]
    }

    pub fn form(self) -> Form {
        self.stored().form
    }

    /// From its first token to its last.
    pub fn span(self) -> Range<usize> {
        self.stored().span.clone()
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.script.bytes[self.span()]
    }

    pub fn place(self) -> Place {
        self.script.place(self.span().start)
    }

    pub fn words(self) -> &'a [Box<str>] {
        &self.stored().words
    }

    /// Its name or key, if it has one.
    pub fn word(self) -> Option<&'a str> {
        self.words().last().map(|word| &**word)
    }

    /// What is between a string's quotes.
    pub fn quoted(self) -> Option<Range<usize>> {
        let is_quoted = self.form() == Form::Text && matches!(self.bytes(), [b'"' | b'\'', _, ..]);
        is_quoted.then(|| self.span().start + 1..self.span().end - 1)
    }

    /// The same as text, with any escapes as they are written.
    pub fn text(self) -> Option<&'a str> {
        std::str::from_utf8(&self.script.bytes[self.quoted()?]).ok()
    }

    pub fn comma(self) -> Option<usize> {
        self.stored().comma
    }

    pub fn binding(self) -> Option<Self> {
        Some(self.script.node(self.stored().binding?))
    }

    /// For the name of a local, the value that it is declared with.
    pub fn local_value(self) -> Option<Self> {
        let local = self.binding().filter(|it| it.form() == Form::Local)?;
        let is_named = |word| self.words().contains(word);
        local.child(local.words().iter().position(is_named)?)
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.script.node(self.stored().parent?))
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        let children = self.stored().children.iter();
        children.map(move |&index| self.script.node(index))
    }

    pub fn child(self, position: usize) -> Option<Self> {
        Some(self.script.node(*self.stored().children.get(position)?))
    }

    /// Its place among its parent's children.
    pub fn position(self) -> usize {
        let siblings = self.parent().map_or(&[][..], |it| &it.stored().children);
        siblings.partition_point(|&index| index < self.index)
    }

    pub fn previous(self) -> Option<Self> {
        self.parent()?.child(self.position().checked_sub(1)?)
    }

    pub fn next(self) -> Option<Self> {
        self.parent()?.child(self.position() + 1)
    }

    /// Itself, and then what it is in.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Itself, and all that is in it, in the order written.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let last_children = std::iter::successors(Some(self), |node| node.children().next_back());
        let last = last_children.last().unwrap_or(self);
        (self.index..=last.index).map(move |index| self.script.node(index))
    }

    pub fn holds(self, other: Self) -> bool {
        other.ancestors().any(|ancestor| ancestor == self)
    }

    pub fn is_statement(self) -> bool {
        self.parent().is_some_and(|it| it.form() == Form::Block)
    }

    pub fn statement(self) -> Option<Self> {
        self.ancestors().find(|node| node.is_statement())
    }

    /// The functions that it is in, the innermost first.
    pub fn functions(self) -> impl Iterator<Item = Self> {
        let around = self.ancestors().skip(1);
        around.filter(|node| node.form() == Form::Function)
    }

    /// For an assignment's target, or the last key of one, the value that it is given.
    pub fn assigned(self) -> Option<Self> {
        let is_last_key = self.form() == Form::Key && self.next().is_none();
        let target = if is_last_key { self.parent()? } else { self };
        let assignment = target.parent()?;
        let Form::Assignment(targets) = assignment.form() else {
            return None;
        };
        let position = Some(target.position()).filter(|&position| position < targets)?;
        let value = assignment.child(targets + position);
        value.or_else(|| assignment.children().next_back())
    }

    /// For a function, the name that it is called by.
    pub fn function_name(self) -> Option<&'a str> {
        let holder = self.parent()?;
        match holder.form() {
            Form::Local => holder.words().get(self.position()).map(|word| &**word),
            Form::Assignment(targets) => {
                let target = holder.child(self.position().checked_sub(targets)?)?;
                target.children().next_back().unwrap_or(target).word()
            }
            _ => holder.word(),
        }
    }

    /// For arguments, the name or key that they follow.
    pub fn callee(self) -> Option<&'a str> {
        self.previous()?.word()
    }
}
