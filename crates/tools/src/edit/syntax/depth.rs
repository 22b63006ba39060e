//! Refusing a script that would overflow the stack of full_moon's parser, which recurses without a limit.
//!
//! Its tokens are read first, which needs no recursion, to work out how deep its tree can be.

use full_moon::LuaVersion;
use full_moon::tokenizer::{InterpolatedStringKind, Lexer, LexerResult, Symbol, TokenType};

/// These take about as much stack as so many operators. An unoptimised parser needs 300 KB for a block.
const BRACKET_COST: usize = 3;
const BLOCK_COST: usize = 7;
/// A test parses the deepest scripts that pass, on less stack than a main thread has.
const DEEPEST: usize = 128;

/// What is open within one pair of brackets or one block.
#[derive(Default)]
struct Nest {
    /// The operators of the expression that is being read, each of which may be a level of the tree.
    operators: usize,
    /// Each `<` may open a generic type, which a comma does not close.
    angles: usize,
    /// The `if` expressions that have yet to reach their `else`.
    choices: usize,
}

#[derive(Default)]
struct Depth {
    current: Nest,
    /// Each with the cost of what is outside it.
    outer: Vec<(Nest, usize)>,
    outer_cost: usize,
    /// Whether the last token must be followed by an expression.
    wants_value: bool,
    /// Whether it may as well have ended a statement, as `>` and `...` can. What follows then counts for the most.
    may_have_ended: bool,
}

/// Fails with the offset at which the script gets too deep.
pub(super) fn check(text: &str) -> Result<(), usize> {
    let mut lexer = Lexer::new_lazy(text, LuaVersion::new());
    let mut depth = Depth::default();
    while let Some(result) = lexer.process_next() {
        let (LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = result else {
            continue;
        };
        depth.read(token.token_type());
        if depth.outer_cost + depth.current.cost() > DEEPEST {
            return Err(token.start_position().bytes());
        }
    }
    Ok(())
}

impl Nest {
    fn cost(&self) -> usize {
        self.operators + BRACKET_COST * (self.angles + self.choices)
    }
}

impl Depth {
    fn open(&mut self, cost: usize) {
        let outside = self.outer_cost;
        self.outer_cost += self.current.cost() + cost;
        self.outer
            .push((std::mem::take(&mut self.current), outside));
    }

    fn close(&mut self) {
        if let Some(outer) = self.outer.pop() {
            (self.current, self.outer_cost) = outer;
        }
    }

    fn read(&mut self, token: &TokenType) {
        if token.is_trivia() {
            return;
        }
        let may_have_ended = std::mem::take(&mut self.may_have_ended);
        self.wants_value = match token {
            TokenType::Symbol { symbol: Symbol::If } if may_have_ended => {
                self.open(BLOCK_COST);
                true
            }
            TokenType::Symbol { symbol } => self.read_symbol(*symbol),
            TokenType::InterpolatedString { kind, .. } => {
                use InterpolatedStringKind::{Begin, End, Middle};
                if matches!(kind, Middle | End) {
                    self.close();
                }
                if matches!(kind, Begin | Middle) {
                    self.open(BRACKET_COST);
                }
                matches!(kind, Begin | Middle)
            }
            // A name that follows a whole expression begins a statement.
            TokenType::Identifier { .. } if !self.wants_value => {
                self.current = Nest::default();
                false
            }
            _ => false,
        };
    }

    /// Says whether an expression must follow.
    fn read_symbol(&mut self, symbol: Symbol) -> bool {
        use Symbol::*;
        let is_in_choice = self.current.choices > 0;
        match symbol {
            If if self.wants_value => self.current.choices += 1,
            Then | ElseIf if is_in_choice => {}
            Else if is_in_choice => {
                self.current.choices -= 1;
                self.current.operators += BRACKET_COST;
            }
            Then | ElseIf | Else | Local | Semicolon | For | While | Return | Break => {
                self.current = Nest::default();
                return matches!(symbol, ElseIf | While | Return);
            }
            If | Do | Repeat => {
                self.current = Nest::default();
                self.open(BLOCK_COST);
                return symbol == If;
            }
            Function => {
                if !self.wants_value {
                    self.current = Nest::default();
                }
                self.open(BLOCK_COST);
                return false;
            }
            LeftParen | LeftBrace | LeftBracket => self.open(BRACKET_COST),
            RightParen | RightBrace | RightBracket | End | Until => {
                self.close();
                return symbol == Until;
            }
            Comma | Equal | In => self.current.operators = 0,
            Dot | Colon => {}
            LessThan => self.current.angles += 1,
            GreaterThan if self.current.angles > 0 => {
                self.current.angles -= 1;
                self.current.operators += 1;
                self.may_have_ended = true;
            }
            Ellipsis => self.may_have_ended = true,
            ThinArrow => self.current.operators += BRACKET_COST,
            Nil | True | False => return false,
            QuestionMark => {
                self.current.operators += 1;
                return false;
            }
            _ => self.current.operators += 1,
        }
        true
    }
}
