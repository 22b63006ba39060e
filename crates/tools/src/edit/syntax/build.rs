//! From a script's bytes, through full_moon, to the nodes of the tree.

use full_moon::ast::luau::{GenericDeclaration, TypeInfo};
use full_moon::ast::{
    BinOp, Block, Expression, Field, FunctionArgs, FunctionBody, FunctionCall, Index, LastStmt,
    MethodCall, Parameter, Prefix, Stmt, TableConstructor, UnOp, Var, VarExpression,
};
use full_moon::tokenizer::{Symbol, Token, TokenReference, TokenType};
use full_moon::visitors::Visitor;

use super::{Form, Operator, Stored, depth, line_end_length};
use crate::edit::refusal::Reason;

const MARK: &[u8] = b"\xef\xbb\xbf";

/// The nodes in the order written, or the offset and cause of a fault.
pub(super) fn nodes(bytes: &[u8]) -> Result<Vec<Stored>, (usize, Reason)> {
    let text = plain(bytes);
    depth::check(&text).map_err(|offset| (offset, Reason::TooDeep))?;
    let ast = full_moon::parse(&text).map_err(|errors| {
        let first = &errors[0];
        let message = teacup_text::clip(&first.error_message(), 200).into_owned();
        (first.range().0.bytes(), Reason::Unreadable(message))
    })?;
    let mut builder = Builder::default();
    builder.visit_ast(&ast);
    Ok(builder.nodes)
}

/// The script as ASCII with plain newlines, with every token at the offset that it has in the file.
fn plain(bytes: &[u8]) -> String {
    let mut start = 0;
    while bytes[start..].starts_with(MARK) {
        start += MARK.len();
    }
    if bytes[start..].starts_with(b"#!") {
        start += memchr::memchr2(b'\r', b'\n', &bytes[start..]).unwrap_or(bytes.len() - start);
    }
    let mut text = " ".repeat(start);
    while let Some(&byte) = bytes.get(text.len()) {
        match line_end_length(&bytes[text.len()..]) {
            0 if !byte.is_ascii() => text.push('_'),
            0 if byte.is_ascii_control() => text.push(' '),
            0 => text.push(byte.into()),
            length => text.push_str(&"\n  "[..length]),
        }
    }
    text
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Stored>,
    /// The nodes that are being visited. None stands for one of full_moon's that has no node here.
    open: Vec<Option<usize>>,
}

fn word(token: &TokenReference) -> Box<str> {
    token.token().to_string().into()
}

fn words<'a>(tokens: impl IntoIterator<Item = &'a TokenReference>) -> Vec<Box<str>> {
    tokens.into_iter().map(word).collect()
}

impl Builder {
    fn current(&self) -> Option<usize> {
        self.open.iter().rev().find_map(|&index| index)
    }

    fn enter(&mut self, form: Form, words: Vec<Box<str>>) {
        let (index, parent) = (self.nodes.len(), self.current());
        // A type is nobody's child, so that it does not come between a statement and its values.
        if let Some(parent) = parent.filter(|_| form != Form::Type) {
            self.nodes[parent].children.push(index);
        }
        self.nodes.push(Stored {
            form,
            span: 0..0,
            parent,
            children: Vec::new(),
            words,
            binding: None,
            comma: None,
        });
        self.open.push(Some(index));
    }

    fn begin(&mut self, form: Form) {
        self.enter(form, Vec::new());
    }

    fn pass(&mut self) {
        self.open.push(None);
    }

    fn leave(&mut self) {
        if let Some(Some(index)) = self.open.pop() {
            let span = self.nodes[index].span.clone();
            self.cover(span.start, span.end);
        }
    }

    /// Widens the current node.
    fn cover(&mut self, start: usize, end: usize) {
        if let Some(index) = self.current().filter(|_| start < end) {
            let span = &mut self.nodes[index].span;
            *span = match span.end {
                0 => start..end,
                _ => span.start.min(start)..span.end.max(end),
            };
        }
    }

    /// Adds a node for a token that full_moon has no node for.
    fn leaf(&mut self, form: Form, token: &TokenReference) {
        self.enter(
            form,
            words([token].into_iter().filter(|_| form != Form::Text)),
        );
        self.visit_token(token.token());
        self.leave();
    }
}

macro_rules! leave_at {
    ($($method:ident: $node:ty),*) => {
        $(fn $method(&mut self, _: &$node) {
            self.leave();
        })*
    };
}

impl Visitor for Builder {
    leave_at!(
        visit_block_end: Block,
        visit_stmt_end: Stmt,
        visit_last_stmt_end: LastStmt,
        visit_expression_end: Expression,
        visit_function_body_end: FunctionBody,
        visit_function_call_end: FunctionCall,
        visit_var_expression_end: VarExpression,
        visit_index_end: Index,
        visit_function_args_end: FunctionArgs,
        visit_table_constructor_end: TableConstructor,
        visit_field_end: Field,
        visit_type_info_end: TypeInfo,
        visit_generic_declaration_end: GenericDeclaration
    );

    fn visit_token(&mut self, token: &Token) {
        let start = token.start_position().bytes();
        if !token.token_type().is_trivia() {
            self.cover(start, token.end_position().bytes());
        }
        if let TokenType::Symbol {
            symbol: Symbol::Comma | Symbol::Semicolon,
        } = token.token_type()
            && let Some(table) = self
                .current()
                .filter(|&it| self.nodes[it].form == Form::Table)
            && let Some(&item) = self.nodes[table].children.last()
        {
            self.nodes[item].comma = Some(start);
        }
    }

    fn visit_block(&mut self, _: &Block) {
        self.begin(Form::Block);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let definition = |is_local| Form::Definition { is_local };
        match statement {
            Stmt::LocalAssignment(it) => self.enter(Form::Local, words(it.names())),
            Stmt::Assignment(it) => self.begin(Form::Assignment(it.variables().len())),
            Stmt::CompoundAssignment(_) => self.begin(Form::Assignment(1)),
            Stmt::LocalFunction(it) => self.enter(definition(true), words([it.name()])),
            Stmt::FunctionDeclaration(it) => {
                let parts = it.name().names().iter().chain(it.name().method_name());
                self.enter(definition(false), words(parts));
            }
            Stmt::NumericFor(it) => self.enter(Form::Count, words([it.index_variable()])),
            Stmt::GenericFor(it) => self.enter(Form::Each, words(it.names())),
            Stmt::FunctionCall(_) => self.begin(Form::Call),
            _ => self.begin(Form::OtherStatement),
        }
    }

    /// Nothing may follow `break` or `continue` either, so they count as returns of nothing.
    fn visit_last_stmt(&mut self, _: &LastStmt) {
        self.begin(Form::Return);
    }

    fn visit_expression(&mut self, expression: &Expression) {
        match expression {
            Expression::Number(_) => self.begin(Form::Number),
            Expression::String(_) => self.begin(Form::Text),
            Expression::BinaryOperator { binop, .. } => {
                let offset = binop.token().token().start_position().bytes();
                self.begin(Form::Binary(operator(binop), offset));
            }
            Expression::UnaryOperator {
                unop: UnOp::Minus(_),
                ..
            } => self.begin(Form::Negation),
            Expression::FunctionCall(_) | Expression::TableConstructor(_) | Expression::Var(_) => {
                self.pass();
            }
            Expression::Function(_) => self.pass(),
            _ => self.begin(Form::OtherExpression),
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let names = body.parameters().iter().filter_map(|it| match it {
            Parameter::Name(name) => Some(name),
            _ => None,
        });
        self.enter(Form::Function, words(names));
    }

    fn visit_function_call(&mut self, _: &FunctionCall) {
        self.begin(Form::Path);
    }

    fn visit_var_expression(&mut self, _: &VarExpression) {
        self.begin(Form::Path);
    }

    fn visit_var(&mut self, var: &Var) {
        if let Var::Name(name) = var {
            self.leaf(Form::Name, name);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.leaf(Form::Name, name);
        }
    }

    fn visit_method_call(&mut self, call: &MethodCall) {
        self.leaf(Form::Key, call.name());
    }

    fn visit_index(&mut self, index: &Index) {
        match index {
            Index::Dot { name, .. } => self.enter(Form::Key, words([name])),
            _ => self.begin(Form::Index),
        }
    }

    fn visit_function_args(&mut self, arguments: &FunctionArgs) {
        self.begin(Form::Arguments);
        if let FunctionArgs::String(text) = arguments {
            self.leaf(Form::Text, text);
        }
    }

    fn visit_table_constructor(&mut self, _: &TableConstructor) {
        self.begin(Form::Table);
    }

    fn visit_field(&mut self, field: &Field) {
        match field {
            Field::NoKey(_) => self.begin(Form::Item),
            Field::NameKey { key, .. } => self.enter(Form::Entry, words([key])),
            Field::ExpressionKey {
                key: Expression::String(key),
                ..
            } => match key.token_type() {
                TokenType::StringLiteral { literal, .. } => {
                    self.enter(Form::Entry, vec![literal.as_str().into()]);
                }
                _ => self.begin(Form::Entry),
            },
            _ => self.begin(Form::Entry),
        }
    }

    fn visit_type_info(&mut self, _: &TypeInfo) {
        self.begin(Form::Type);
    }

    fn visit_generic_declaration(&mut self, _: &GenericDeclaration) {
        self.begin(Form::Type);
    }
}

fn operator(operator: &BinOp) -> Operator {
    match operator {
        BinOp::Plus(_) => Operator::Add,
        BinOp::Minus(_) => Operator::Subtract,
        BinOp::Star(_) | BinOp::Slash(_) => Operator::Scale,
        BinOp::Caret(_) => Operator::Power,
        BinOp::TwoDots(_) => Operator::Join,
        BinOp::And(_) | BinOp::Or(_) => Operator::Choose,
        _ => Operator::Step,
    }
}
