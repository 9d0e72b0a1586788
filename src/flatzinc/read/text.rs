//! Reads FlatZinc's own syntax, by recursive descent.
//!
//! Items may come in any order, as long as names are declared before their use and the solve item
//! is last. Two forms that older compilers wrote are read too: `xs[1]`, and an array of variables
//! that is declared without its elements.

use std::borrow::Cow;

use super::builder::{Builder, VariableType, sets_are_refused};
use super::scanner::Scanner;
use crate::flatzinc::error::{Error, Result, quote};
use crate::flatzinc::predicate::Type;
use crate::flatzinc::program::{Annotation, Domain, Goal, Program, Span, Value};

/// How many ranges of values the variables that a file does not list one by one may have together.
const MOST_UNLISTED: u64 = 1_000_000;

const ROUND: [&str; 2] = ["(", ")"];
const SQUARE: [&str; 2] = ["[", "]"];
const CURLY: [&str; 2] = ["{", "}"];

pub fn read(scanner: Scanner<'_>) -> Result<Program<'_>> {
    let mut reader = Reader { scanner, builder: Builder::default(), unlisted: 0 };
    while !reader.scanner.eat_word("solve") {
        reader.item()?;
        reader.scanner.expect(";")?;
    }
    reader.solve()?;
    reader.scanner.eat(";");
    reader.scanner.expect_end()?;
    reader.builder.finish()
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    builder: Builder<'a>,
    unlisted: u64,
}

/// What a declaration declares, or an array of which it declares.
enum Declared {
    Variable(VariableType),
    /// A parameter. A float has no [`Type`], since one that is infinite may go unused.
    Parameter(Option<Type>),
}

impl<'a> Reader<'a> {
    fn item(&mut self) -> Result<()> {
        if self.scanner.eat_word("constraint") {
            self.constraint()
        } else if self.scanner.eat_word("predicate") {
            self.predicate()
        } else {
            self.declaration()
        }
    }

    /// Passes over a predicate's declaration: calls are checked against the solver's own signatures.
    fn predicate(&mut self) -> Result<()> {
        self.name()?;
        self.scanner.expect("(")?;
        while !self.scanner.eat(")") {
            let is_punctuation =
                ["..", ",", ":", "[", "]", "{", "}"].iter().any(|mark| self.scanner.eat(mark));
            if !is_punctuation && self.scanner.literal()?.is_none() && self.scanner.word().is_none()
            {
                return Err(self.scanner.expected("a parameter or `)`"));
            }
        }
        Ok(())
    }

    fn constraint(&mut self) -> Result<()> {
        let (name, offset) = self.name()?;
        let arguments = self.list(ROUND, Self::expression)?;
        let annotations = self.annotations()?;
        self.builder.constraint(name, &arguments, annotations, offset)
    }

    fn solve(&mut self) -> Result<()> {
        self.builder.program.search = self.annotations()?;
        let goal = if self.scanner.eat_word("satisfy") {
            return Ok(());
        } else if self.scanner.eat_word("minimize") {
            Goal::Minimize
        } else if self.scanner.eat_word("maximize") {
            Goal::Maximize
        } else {
            return Err(self.scanner.expected("`satisfy`, `minimize` or `maximize`"));
        };
        let (objective, offset) = self.expression()?;
        self.builder.optimize(goal, objective, offset)
    }

    fn declaration(&mut self) -> Result<()> {
        let length = self.scanner.eat_word("array").then(|| self.array_length()).transpose()?;
        let declared = self.declared_type()?;
        self.scanner.expect(":")?;
        let (name, offset) = self.name()?;
        let annotations = self.annotations()?;
        let value = match (&declared, length) {
            _ if self.scanner.eat("=") => self.assigned_value(&declared, length)?,
            (Declared::Variable(kind), None) => self.builder.variable(kind, offset),
            (Declared::Variable(kind), Some(length)) => {
                self.unlisted_array(kind, length, offset)?
            }
            (Declared::Parameter(_), _) => return Err(self.scanner.expected("`=`")),
        };
        if let Some(dimensions) = self.output_dimensions(&annotations, offset)? {
            self.builder.output(name.into(), value, dimensions, offset)?;
        }
        self.builder.note(annotations);
        self.builder.define(name.into(), value, offset)
    }

    /// Reads `[1..n] of`.
    fn array_length(&mut self) -> Result<u64> {
        self.scanner.expect("[")?;
        self.scanner.expect_word("1")?;
        self.scanner.expect("..")?;
        let last = self.integer()?;
        self.scanner.expect("]")?;
        self.scanner.expect_word("of")?;
        Ok(last.try_into().unwrap_or(0))
    }

    fn declared_type(&mut self) -> Result<Declared> {
        if self.scanner.eat_word("var") {
            return self.variable_type().map(Declared::Variable);
        }
        if self.scanner.eat_word("set") {
            self.scanner.expect_word("of")?;
            if !self.scanner.eat_word("int") {
                self.domain()?;
            }
            return Ok(Declared::Parameter(Some(Type::Set)));
        }
        for (word, kind) in [("int", Some(Type::Int)), ("bool", Some(Type::Bool)), ("float", None)]
        {
            if self.scanner.eat_word(word) {
                return Ok(Declared::Parameter(kind));
            }
        }
        Err(self.scanner.expected("a declaration, a constraint or the solve item"))
    }

    fn variable_type(&mut self) -> Result<VariableType> {
        let offset = self.scanner.offset();
        if self.scanner.eat_word("bool") {
            Ok(VariableType::Bool)
        } else if self.scanner.eat_word("int") {
            Ok(VariableType::Int(Domain::everything()))
        } else if self.scanner.eat_word("set") {
            Err(sets_are_refused(offset))
        } else if self.scanner.eat_word("float") {
            Ok(VariableType::Float(None))
        } else {
            self.domain()
        }
    }

    /// Reads a range or a set in braces.
    fn domain(&mut self) -> Result<VariableType> {
        if self.scanner.peek() != Some(b'{') {
            let low = self.number("a type")?;
            self.scanner.expect("..")?;
            return self.range_from(low);
        }
        let members = self.list(CURLY, |reader| reader.number("a number").map(|at| (at, at)))?;
        Ok(VariableType::of(&members))
    }

    fn range_from(&mut self, low: Value) -> Result<VariableType> {
        Ok(VariableType::of(&[(low, self.number("a number")?)]))
    }

    fn number(&mut self, wanted: &str) -> Result<Value> {
        let before = self.scanner.clone();
        match self.scanner.literal()? {
            Some(number @ (Value::Int(_) | Value::Float(_))) => Ok(number),
            _ => Err(before.expected(wanted)),
        }
    }

    fn integer(&mut self) -> Result<i64> {
        let before = self.scanner.clone();
        match self.number("an integer")? {
            Value::Int(integer) => Ok(integer),
            _ => Err(before.expected("an integer")),
        }
    }

    fn assigned_value(&mut self, declared: &Declared, length: Option<u64>) -> Result<Value> {
        let (value, offset) = self.expression()?;
        match (length, value) {
            (None, _) => self.assign(declared, value, offset)?,
            (Some(length), Value::Array(Span { start, end }))
                if length == u64::from(end - start) =>
            {
                for at in start..end {
                    self.assign(declared, self.builder.program.elements[at as usize], offset)?;
                }
            }
            (Some(length), _) => {
                return Err(Error::at(
                    offset,
                    format_args!("expected an array of length {length}"),
                ));
            }
        }
        Ok(value)
    }

    fn assign(&mut self, declared: &Declared, value: Value, offset: usize) -> Result<()> {
        match (declared, value) {
            (Declared::Variable(kind), _) => self.builder.assign(kind, value, offset),
            (Declared::Parameter(None), Value::Float(_)) => Ok(()),
            (Declared::Parameter(kind), _) => {
                self.builder.check(kind.unwrap_or(Type::Int), value, offset)
            }
        }
    }

    fn unlisted_array(&mut self, kind: &VariableType, length: u64, offset: usize) -> Result<Value> {
        let ranges = match kind {
            VariableType::Int(domain) => domain.values.as_slice().len(),
            VariableType::Float(Some(domain)) => domain.len(),
            _ => 1,
        };
        self.unlisted = self.unlisted.saturating_add(length.saturating_mul(ranges.max(1) as u64));
        if self.unlisted > MOST_UNLISTED {
            return Err(Error::at(offset, "an array this large must list its elements"));
        }
        let start = self.builder.mark();
        for _ in 0..length {
            let variable = self.builder.variable(kind, offset);
            self.builder.program.elements.push(variable);
        }
        Ok(Value::Array(self.builder.span_from(start)))
    }

    /// If `annotations` ask for output, the index sets that they give.
    fn output_dimensions(
        &self,
        annotations: &[Annotation],
        offset: usize,
    ) -> Result<Option<Vec<(i64, i64)>>> {
        let program = &self.builder.program;
        let index_set = |value| match value {
            Value::Set(id) => Some(program.sets[id as usize].values.bounds().unwrap_or((1, 0))),
            _ => None,
        };
        for call in annotations.iter().filter_map(Annotation::call) {
            let sets = match call {
                ("output_var", _) => Some(Vec::new()),
                ("output_array", [sets]) => sets.values(program),
                ("output_array", _) => None,
                _ => continue,
            };
            let dimensions = sets.and_then(|sets| sets.into_iter().map(index_set).collect());
            let malformed = || Error::at(offset, "`output_array` takes a list of index sets");
            return dimensions.map(Some).ok_or_else(malformed);
        }
        Ok(None)
    }

    /// Reads a name, and gives its offset too.
    fn name(&mut self) -> Result<(&'a str, usize)> {
        let offset = self.scanner.offset();
        self.scanner
            .word()
            .map(|name| (name, offset))
            .ok_or_else(|| self.scanner.expected("a name"))
    }

    /// Reads an argument or an assigned value, and gives its offset too.
    fn expression(&mut self) -> Result<(Value, usize)> {
        let offset = self.scanner.offset();
        if self.scanner.peek() != Some(b'[') {
            return Ok((self.basic_expression()?, offset));
        }
        let start = self.builder.mark();
        self.each(SQUARE, |reader| {
            let offset = reader.scanner.offset();
            let element = reader.basic_expression()?;
            reader.builder.push_element(element, offset)
        })?;
        Ok((Value::Array(self.builder.span_from(start)), offset))
    }

    fn basic_expression(&mut self) -> Result<Value> {
        if let Some(literal) = self.literal()? {
            return Ok(literal);
        }
        let offset = self.scanner.offset();
        let name = self.scanner.word().ok_or_else(|| self.scanner.expected("a value"))?;
        if self.scanner.peek() == Some(b'[') {
            return self.element_of(name, offset);
        }
        self.builder.look_up(name, offset)
    }

    /// Reads the `[index]` that follows an array's name.
    fn element_of(&mut self, name: &str, offset: usize) -> Result<Value> {
        self.scanner.expect("[")?;
        let index = self.integer()?;
        self.scanner.expect("]")?;
        let elements = match self.builder.look_up(name, offset)? {
            Value::Array(span) => self.builder.program.slice(span),
            _ => &[],
        };
        let element = usize::try_from(index - 1).ok().and_then(|at| elements.get(at));
        let missing = || Error::at(offset, format_args!("{} has no element {index}", quote(name)));
        element.copied().ok_or_else(missing)
    }

    /// Reads a Boolean, a number or a set, if one is next.
    fn literal(&mut self) -> Result<Option<Value>> {
        let set = match self.scanner.literal()? {
            Some(low @ (Value::Int(_) | Value::Float(_))) if self.scanner.eat("..") => {
                self.range_from(low)?
            }
            None if self.scanner.peek() == Some(b'{') => self.domain()?,
            scalar => return Ok(scalar),
        };
        Ok(Some(self.builder.set(set)))
    }

    fn annotations(&mut self) -> Result<Vec<Annotation<'a>>> {
        let mut annotations = Vec::new();
        while self.scanner.eat("::") {
            annotations.push(self.annotation(false)?);
        }
        Ok(annotations)
    }

    fn annotation(&mut self, is_argument: bool) -> Result<Annotation<'a>> {
        if let Some(literal) = self.literal()? {
            return Ok(Annotation::Literal(literal));
        }
        match self.scanner.peek() {
            Some(b'"') => return self.scanner.string().map(|it| Annotation::Text(unquoted(it))),
            Some(b'[') => return self.annotation_arguments(SQUARE).map(Annotation::List),
            _ => {}
        }
        let (name, offset) = self.name()?;
        let arguments = match self.scanner.peek() {
            Some(b'(') => self.annotation_arguments(ROUND)?,
            Some(b'[') => return self.element_of(name, offset).map(Annotation::Literal),
            _ if is_argument => return Ok(self.builder.mention(name.into())),
            _ => Vec::new(),
        };
        Ok(Annotation::Call { name: name.into(), meaning: None, arguments })
    }

    fn annotation_arguments(&mut self, brackets: [&str; 2]) -> Result<Vec<Annotation<'a>>> {
        self.list(brackets, |reader| {
            let argument = reader.annotation(true)?;
            // The compiler can leave annotations on annotations. None of them bears on the search.
            while reader.scanner.eat("::") {
                reader.annotation(false)?;
            }
            Ok(argument)
        })
    }

    /// Calls `item` for each item between `open` and `close`.
    fn each(
        &mut self,
        [open, close]: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.scanner.open(open)?;
        let mut is_first = true;
        while self.scanner.next_item(is_first, close)? {
            item(self)?;
            is_first = false;
        }
        Ok(())
    }

    /// What `item` reads for each item between the brackets.
    fn list<T>(
        &mut self,
        brackets: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each(brackets, |reader| item(reader).map(|item| items.push(item)))?;
        Ok(items)
    }
}

/// The text of a string literal.
fn unquoted(literal: &str) -> Cow<'_, str> {
    let inner = &literal[1..literal.len() - 1];
    if !inner.contains('\\') {
        return inner.into();
    }
    let (mut characters, mut text) = (inner.chars(), String::new());
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            Some('n') => '\n',
            Some('t') => '\t',
            escaped => escaped.unwrap_or(character),
        });
    }
    text.into()
}
