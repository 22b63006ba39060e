//! Finding what declares each name.

use std::collections::HashMap;

use super::{Form, Stored};

pub(super) fn bind(nodes: &mut [Stored]) {
    let mut scopes = Scopes {
        nodes,
        visible: HashMap::new(),
        declared: Vec::new(),
    };
    scopes.visit(0);
}

struct Scopes<'a> {
    nodes: &'a mut [Stored],
    /// For each word, the nodes that declare it here, the innermost last.
    visible: HashMap<Box<str>, Vec<usize>>,
    /// The words of all the open scopes, in order.
    declared: Vec<Box<str>>,
}

impl Scopes<'_> {
    fn declare(&mut self, index: usize) {
        for word in &self.nodes[index].words {
            self.visible.entry(word.clone()).or_default().push(index);
            self.declared.push(word.clone());
        }
    }

    fn visit(&mut self, index: usize) {
        let form = self.nodes[index].form;
        let outer = self.declared.len();
        match form {
            Form::Name => {
                let declarations = self.visible.get(&self.nodes[index].words[0]);
                self.nodes[index].binding = declarations.and_then(|all| all.last().copied());
            }
            Form::Definition { is_local: true } | Form::Function => self.declare(index),
            _ => {}
        }
        let is_loop = matches!(form, Form::Count | Form::Each);
        for child in self.nodes[index].children.clone() {
            if is_loop && self.nodes[child].form == Form::Block {
                self.declare(index);
            }
            self.visit(child);
        }
        if form == Form::Local {
            self.declare(index);
        } else if is_loop || matches!(form, Form::Block | Form::Function) {
            for word in self.declared.split_off(outer) {
                self.visible.entry(word).or_default().pop();
            }
        }
    }
}
