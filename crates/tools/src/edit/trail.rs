//! Gathering what might bear on a thing: the calls that made it, and all that they name.
//!
//! It may gather too much, since each number is then tried.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use teacup_world::level::Kind;

use super::calls::Call;
use super::syntax::{Form, Node, Operator, Script};

const POSE_FIELDS: [&str; 4] = ["position", "rotation", "size", "scale"];
const BODY_FIELDS: [&str; 4] = ["spawn", "spawn_yaw", "radius", "height"];

/// Each list has the outermost call's own first, and what is named after what names it.
#[derive(Default)]
pub struct Trail<'a> {
    pub numbers: Vec<Node<'a>>,
    pub tables: Vec<Node<'a>>,
    /// Loops that count, whose variable is used.
    pub counts: Vec<Node<'a>>,
}

struct Tracker<'a> {
    scripts: &'a [Rc<Script>],
    trail: Trail<'a>,
    /// What has been named, and is yet to be looked at.
    waiting: VecDeque<Node<'a>>,
    seen: HashSet<Node<'a>>,
    /// The functions whose arguments are on the trail already.
    entered: HashSet<Node<'a>>,
    variables: HashSet<(Option<Node<'a>>, &'a str)>,
    keys: HashSet<&'a str>,
}

impl<'a> Trail<'a> {
    pub fn of(scripts: &'a [Rc<Script>], calls: &[Call<'a>], kind: Kind) -> Self {
        let running = calls.iter().flat_map(|it| it.arguments.functions().next());
        let mut tracker = Tracker {
            scripts,
            trail: Self::default(),
            waiting: calls.iter().rev().map(|call| call.statement).collect(),
            seen: HashSet::new(),
            entered: running.collect(),
            variables: HashSet::new(),
            keys: HashSet::new(),
        };
        tracker.run();
        // A field may be assigned after the thing is made, by any name.
        let is_body = kind == Kind::Character;
        for field in if is_body { BODY_FIELDS } else { POSE_FIELDS } {
            tracker.follow_key(field);
        }
        tracker.run();
        tracker.trail
    }
}

impl<'a> Tracker<'a> {
    fn run(&mut self) {
        while let Some(node) = self.waiting.pop_front() {
            self.look_at(node);
        }
    }

    fn mentions(&self, word: &str) -> Vec<Node<'a>> {
        let scripts = self.scripts.iter();
        scripts.flat_map(|script| script.mentions(word)).collect()
    }

    fn look_at(&mut self, node: Node<'a>) {
        if !self.seen.insert(node) {
            return;
        }
        match node.form() {
            Form::Number => self.trail.numbers.push(node),
            Form::Table => self.trail.tables.push(node),
            Form::Name => self.follow_name(node),
            Form::Key => self.follow_key(node.word().unwrap_or_default()),
            Form::Arguments if node.callee() == Some("require") => self.follow_require(node),
            Form::Function => {
                self.entered.insert(node);
                return self.waiting.extend(returns_of(node));
            }
            // No number in these can move a thing smoothly.
            Form::Block | Form::Index | Form::Binary(Operator::Step | Operator::Join, _) => return,
            _ => {}
        }
        node.children().for_each(|child| self.look_at(child));
    }

    fn follow_name(&mut self, name: Node<'a>) {
        let (binding, word) = (name.binding(), name.word().unwrap_or_default());
        if !self.variables.insert((binding, word)) {
            return;
        }
        if let Some(binding) = binding {
            self.follow_binding(binding, word);
        }
        for mention in self.mentions(word) {
            match mention.form() {
                Form::Name if mention.binding() == binding => self.follow_writes(mention),
                Form::Definition { is_local: false } if mention.words().len() == 1 => {
                    self.waiting.push_back(mention);
                }
                _ => {}
            }
        }
    }

    fn follow_binding(&mut self, binding: Node<'a>, word: &str) {
        match binding.form() {
            Form::Local => {
                let position = binding.words().iter().rposition(|it| **it == *word);
                let value = position.and_then(|position| binding.child(position));
                self.waiting
                    .extend(value.or(binding.children().next_back()));
            }
            Form::Function if self.entered.insert(binding) => {
                let name = binding.function_name().unwrap_or_default();
                let after = self.mentions(name).into_iter().filter_map(Node::next);
                let calls = after.filter(|node| node.form() == Form::Arguments);
                self.waiting.extend(calls);
            }
            Form::Function => {}
            Form::Count => {
                self.trail.counts.push(binding);
                let bounds = binding.children();
                self.waiting
                    .extend(bounds.filter(|&it| plain_number(it).is_none()));
            }
            _ => self.waiting.push_back(binding),
        }
    }

    /// Follows `name = value`, `name[i] = value`, `name.key = value` and `table.insert(name, value)`.
    fn follow_writes(&mut self, name: Node<'a>) {
        let Some(parent) = name.parent() else { return };
        match parent.form() {
            Form::Path => self.waiting.extend(parent.assigned()),
            Form::Arguments if parent.callee() == Some("insert") && name.position() == 0 => {
                self.waiting.push_back(parent);
            }
            _ => self.waiting.extend(name.assigned()),
        }
    }

    /// Follows `any.key = value` and `function any.key()`.
    fn follow_key(&mut self, key: &'a str) {
        if !self.keys.insert(key) {
            return;
        }
        for mention in self.mentions(key) {
            match mention.form() {
                Form::Key => self.waiting.extend(mention.assigned()),
                Form::Definition { .. } if mention.words().len() > 1 => {
                    self.waiting.push_back(mention);
                }
                _ => {}
            }
        }
    }

    /// The name may be put together, as `"levels." .. world.level` is, so only its start is compared.
    fn follow_require(&mut self, arguments: Node<'a>) {
        let written = arguments.descendants().find_map(Node::text);
        let written = written.unwrap_or_default().replace('.', "/");
        let own_mod = arguments.script.file.split('/').next().unwrap_or_default();
        let (owner, start) = written.split_once(':').unwrap_or((own_mod, &written));
        let start = format!("{owner}/{start}");
        for script in self.scripts.iter().filter(|it| it.file.starts_with(&start)) {
            let last = script.root().children().next_back();
            self.waiting
                .extend(last.filter(|it| it.form() == Form::Return));
        }
    }
}

fn returns_of<'a>(function: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let returns = function
        .descendants()
        .filter(|it| it.form() == Form::Return);
    returns.filter(move |it| it.functions().next() == Some(function))
}

/// The number of `3` or `-3`.
pub fn plain_number(node: Node) -> Option<Node> {
    let is_negation = node.form() == Form::Negation;
    let inner = if is_negation { node.child(0)? } else { node };
    (inner.form() == Form::Number).then_some(inner)
}
