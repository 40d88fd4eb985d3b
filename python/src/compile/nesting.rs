//! Refuses text that nests too deeply. The parser and the compiler recurse on it, and would overflow their stack.

use crate::Result;
use ruff_python_ast::token::TokenKind as Token;
use ruff_python_parser::{Mode, lexer};

/// What a level costs: a bracket or an indented block, an operator that nests to the right, and a link of a chain.
const BRACKET: usize = 20;
const PREFIX: usize = 10;
const LINK: usize = 2;
/// A browser's own stack is small, and a module cannot enlarge it.
const MOST: usize = if cfg!(target_family = "wasm") { 100 } else { 200 } * BRACKET;

/// What is open in one pair of brackets.
#[derive(Default)]
struct Level {
    cost: usize,
    /// How many `lambda`s or `for`s have names still to come. A comma between those ends nothing.
    heads: usize,
}

pub fn check(source: &str) -> Result<()> {
    let (mut tokens, mut levels, mut level) = (lexer::lex(source, Mode::Module), Vec::new(), Level::default());
    let (mut outside, mut before) = (0, Token::Newline);
    loop {
        let token = tokens.next_token();
        match token {
            Token::EndOfFile => return Ok(()),
            Token::Lpar | Token::Lsqb | Token::Lbrace | Token::FStringStart | Token::TStringStart | Token::Indent => {
                level.cost += if token == Token::Indent { 0 } else { LINK };
                outside += level.cost + BRACKET;
                levels.push(std::mem::take(&mut level));
            }
            Token::Rpar | Token::Rsqb | Token::Rbrace | Token::FStringEnd | Token::TStringEnd | Token::Dedent => {
                if let Some(outer) = levels.pop() {
                    outside -= outer.cost + BRACKET;
                    level = outer;
                }
            }
            Token::Newline | Token::Semi => level = Level::default(),
            Token::Comma if level.heads == 0 && before != Token::Yield => level.cost = 0,
            Token::Lambda | Token::For | Token::Yield => {
                (level.cost, level.heads) = (level.cost + BRACKET, level.heads + 1)
            }
            Token::Colon | Token::In if level.heads > 0 => level.heads -= 1,
            Token::DoubleStar
            | Token::Else
            | Token::Not
            | Token::Await
            | Token::Colon
            | Token::ColonEqual
            | Token::Async => {
                level.cost += PREFIX;
            }
            _ if token.is_operator() => {
                level.cost += if before.is_operator() && !is_closing(before) { PREFIX } else { LINK }
            }
            _ => {}
        }
        if outside + level.cost > MOST {
            raise!(
                SyntaxError,
                "an expression nests more than {} deep, or chains more than {} operators. Split it with variables",
                MOST / BRACKET,
                MOST / LINK
            );
        }
        if !matches!(token, Token::Comment | Token::NonLogicalNewline) {
            before = token;
        }
    }
}

fn is_closing(token: Token) -> bool {
    matches!(token, Token::Rpar | Token::Rsqb | Token::Rbrace)
}
