//! Reads JSON FlatZinc, without building a tree of it.
//!
//! JSON's members have no order, but a name must be declared before its use. So a section that
//! comes too early is passed over and read when its turn comes. Unknown members are ignored.

use std::borrow::Cow;

use super::builder::{Builder, VariableType, sets_are_refused};
use super::scanner::{CURLY, Lists, SQUARE, Scanner};
use crate::flatzinc::error::{Error, Result, quote};
use crate::flatzinc::program::{Annotation, Domain, Goal, Program, Value};

/// The members of the outermost object, in the order in which they are read.
const SECTIONS: [&str; 5] = ["variables", "arrays", "constraints", "output", "solve"];

pub fn read(scanner: Scanner<'_>) -> Result<Program<'_>> {
    let start = scanner.offset();
    let mut reader = Reader { scanner, builder: Builder::default(), aliases: Vec::new() };
    let mut postponed = [const { None }; SECTIONS.len()];
    let mut next = 0;
    reader.object(|reader, key, offset| match SECTIONS.iter().position(|&name| name == key) {
        Some(section) if section < next || postponed[section].is_some() => {
            Err(Error::at(offset, format_args!("`{key}` is given twice")))
        }
        Some(section) if section == next => {
            next += 1;
            reader.section(&key)
        }
        Some(section) => reader.postpone().map(|place| postponed[section] = Some(place)),
        None => reader.skip(),
    })?;
    reader.scanner.expect_end()?;
    for (name, place) in SECTIONS.into_iter().zip(postponed).skip(next) {
        if let Some(place) = place {
            reader.scanner = place;
            reader.section(name)?;
        } else if name == "solve" {
            return Err(missing(name, start));
        }
    }
    reader.builder.finish()
}

fn missing(member: &str, offset: usize) -> Error {
    Error::at(offset, format_args!("this object has no `{member}`"))
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    builder: Builder<'a>,
    /// Variables with a right-hand side, which may name a later variable, and where it stands.
    aliases: Vec<(Value, Scanner<'a>)>,
}

impl<'a> Lists<'a> for Reader<'a> {
    fn scanner(&mut self) -> &mut Scanner<'a> {
        &mut self.scanner
    }
}

impl<'a> Reader<'a> {
    fn section(&mut self, name: &str) -> Result<()> {
        match name {
            "variables" => self.variables(),
            "arrays" => self.object(Self::array),
            "constraints" => self.each(SQUARE, Self::constraint),
            "output" => self.each(SQUARE, Self::output),
            _ => self.solve(),
        }
    }

    fn variables(&mut self) -> Result<()> {
        self.object(Self::variable)?;
        let end = self.scanner.clone();
        for (variable, place) in std::mem::take(&mut self.aliases) {
            let offset = place.offset();
            self.scanner = place;
            let arguments = [(variable, offset), (self.literal()?, offset)];
            let name = match variable {
                Value::BoolVariable(_) => "bool_eq",
                Value::FloatVariable(_) => "float_eq",
                _ => "int_eq",
            };
            self.builder.constraint(name, &arguments, Vec::new(), offset)?;
        }
        self.scanner = end;
        Ok(())
    }

    fn variable(&mut self, name: Cow<'a, str>, offset: usize) -> Result<()> {
        let (mut kind, mut domain, mut alias) = (None, None, None);
        self.object(|reader, key, _| match &*key {
            "type" => reader.string().map(|text| kind = Some(text)),
            "domain" => reader.ranges().map(|ranges| domain = Some(ranges)),
            "rhs" => reader.postpone().map(|place| alias = Some(place)),
            _ => reader.other_member(&key),
        })?;
        let integers = match domain.as_deref().map(VariableType::of) {
            None => Some(Domain::everything()),
            Some(VariableType::Int(integers)) => Some(integers),
            Some(_) => None,
        };
        let (kind, integers) = match (kind.as_deref(), integers) {
            (Some("float"), _) => {
                let kind =
                    domain.as_deref().map_or(VariableType::Float(None), VariableType::floats);
                (kind, Domain::everything())
            }
            (Some("int" | "bool"), None) => {
                return Err(Error::at(offset, "expected a domain of integers, found floats"));
            }
            (Some("bool"), Some(integers)) => (VariableType::Bool, integers),
            (Some("int"), Some(integers)) => (VariableType::Int(Domain::everything()), integers),
            (Some("set of int"), _) => return Err(sets_are_refused(offset)),
            (Some(other), _) => {
                return Err(Error::at(offset, format!("unknown type {}", quote(other))));
            }
            (None, _) => return Err(missing("type", offset)),
        };
        let variable = self.builder.variable(&kind, offset);
        self.builder.narrow(variable, &integers);
        self.aliases.extend(alias.map(|place| (variable, place)));
        self.builder.define(name, variable, offset)
    }

    fn array(&mut self, name: Cow<'a, str>, offset: usize) -> Result<()> {
        let mut elements = None;
        self.object(|reader, key, _| match &*key {
            "a" => reader.elements().map(|array| elements = Some(array)),
            _ => reader.other_member(&key),
        })?;
        self.builder.define(name, elements.ok_or_else(|| missing("a", offset))?, offset)
    }

    /// Reads the value of a member that a declaration does not need.
    fn other_member(&mut self, key: &str) -> Result<()> {
        if key != "ann" {
            return self.skip();
        }
        let annotations = self.annotations()?;
        self.builder.note(annotations);
        Ok(())
    }

    fn constraint(&mut self) -> Result<()> {
        let offset = self.scanner.offset();
        let (mut name, mut arguments, mut annotations) = (None, Vec::new(), Vec::new());
        self.object(|reader, key, _| match &*key {
            "id" => reader.string().map(|id| name = Some(id)),
            "args" => reader.list(SQUARE, Self::argument).map(|list| arguments = list),
            "ann" => reader.annotations().map(|list| annotations = list),
            _ => reader.skip(),
        })?;
        let name = name.ok_or_else(|| missing("id", offset))?;
        self.builder.constraint(&name, &arguments, annotations, offset)
    }

    fn output(&mut self) -> Result<()> {
        let offset = self.scanner.offset();
        let name = self.string()?;
        let value = self.builder.look_up(&name, offset)?;
        if name.contains(char::is_control) {
            return Err(Error::at(
                offset,
                format_args!("{} is not a printable name", quote(&name)),
            ));
        }
        self.builder.output(name, value, Vec::new(), offset)
    }

    fn solve(&mut self) -> Result<()> {
        let offset = self.scanner.offset();
        let (mut method, mut objective) = (None, None);
        self.object(|reader, key, _| match &*key {
            "method" => reader.string().map(|text| method = Some(text)),
            "objective" => reader.argument().map(|argument| objective = Some(argument)),
            "ann" => reader.annotations().map(|list| reader.builder.program.search = list),
            _ => reader.skip(),
        })?;
        let goal = match &*method.ok_or_else(|| missing("method", offset))? {
            "satisfy" => return Ok(()),
            "minimize" => Goal::Minimize,
            "maximize" => Goal::Maximize,
            other => {
                return Err(Error::at(offset, format_args!("unknown method {}", quote(other))));
            }
        };
        let (objective, offset) = objective.ok_or_else(|| missing("objective", offset))?;
        self.builder.optimize(goal, objective, offset)
    }

    /// Reads a literal or an array of them, and gives its offset too.
    fn argument(&mut self) -> Result<(Value, usize)> {
        let offset = self.scanner.offset();
        let is_array = self.scanner.peek() == Some(b'[');
        Ok((if is_array { self.elements()? } else { self.literal()? }, offset))
    }

    fn elements(&mut self) -> Result<Value> {
        let start = self.builder.mark();
        self.each(SQUARE, |reader| {
            let offset = reader.scanner.offset();
            let element = reader.literal()?;
            reader.builder.push_element(element, offset)
        })?;
        Ok(Value::Array(self.builder.span_from(start)))
    }

    /// Reads a Boolean, a number, a set or a name.
    fn literal(&mut self) -> Result<Value> {
        let before = self.scanner.clone();
        if before.peek() == Some(b'"') {
            return self.string().and_then(|name| self.builder.look_up(&name, before.offset()));
        }
        match self.annotation()? {
            Annotation::Literal(value) => Ok(value),
            _ => Err(before.expected("a value")),
        }
    }

    /// Reads `[[low, high], ...]`.
    fn ranges(&mut self) -> Result<Vec<(Value, Value)>> {
        self.list(SQUARE, |reader| {
            reader.scanner.expect("[")?;
            let low = reader.bound()?;
            reader.scanner.expect(",")?;
            let high = reader.bound()?;
            reader.scanner.expect("]")?;
            Ok((low, high))
        })
    }

    fn bound(&mut self) -> Result<Value> {
        match self.scanner.literal()? {
            Some(Value::Bool(value)) => Ok(Value::Int(value.into())),
            Some(number) => Ok(number),
            None => Err(self.scanner.expected("a number")),
        }
    }

    fn annotations(&mut self) -> Result<Vec<Annotation<'a>>> {
        self.list(SQUARE, Self::annotation)
    }

    fn annotation(&mut self) -> Result<Annotation<'a>> {
        match self.scanner.peek() {
            Some(b'"') => self.string().map(|name| self.builder.mention(name)),
            Some(b'[') => self.annotations().map(Annotation::List),
            Some(b'{') => self.annotation_object(),
            _ => match self.scanner.literal()? {
                Some(value) => Ok(Annotation::Literal(value)),
                None => Err(self.scanner.expected("a value")),
            },
        }
    }

    /// Reads a call, a set or a string.
    fn annotation_object(&mut self) -> Result<Annotation<'a>> {
        let (mut name, mut arguments, mut set) = (None, Vec::new(), None);
        self.object(|reader, key, _| match &*key {
            "id" => reader.string().map(|id| name = Some(id)),
            "args" => reader.annotations().map(|list| arguments = list),
            "set" => reader.ranges().map(|ranges| set = Some(VariableType::of(&ranges))),
            _ => reader.skip(),
        })?;
        Ok(match (name, set) {
            (Some(name), _) => Annotation::Call { name, meaning: None, arguments },
            (_, Some(set)) => Annotation::Literal(self.builder.set(set)),
            _ => Annotation::Text,
        })
    }

    /// Calls `member` to read the value of each member, with its key and the key's offset.
    fn object(
        &mut self,
        mut member: impl FnMut(&mut Self, Cow<'a, str>, usize) -> Result<()>,
    ) -> Result<()> {
        self.each(CURLY, |reader| {
            let offset = reader.scanner.offset();
            let key = reader.string()?;
            reader.scanner.expect(":")?;
            member(reader, key, offset)
        })
    }

    fn string(&mut self) -> Result<Cow<'a, str>> {
        let offset = self.scanner.offset();
        let quoted = self.scanner.string()?;
        if !quoted.contains('\\') {
            return Ok(quoted[1..quoted.len() - 1].into());
        }
        let text = serde_json::from_str(quoted).map(Cow::Owned);
        text.map_err(|_| Error::at(offset, "this string has an invalid escape"))
    }

    /// Passes over a value, and returns a scanner that stands before it.
    fn postpone(&mut self) -> Result<Scanner<'a>> {
        let place = self.scanner.clone();
        self.skip().map(|()| place)
    }

    fn skip(&mut self) -> Result<()> {
        match self.scanner.peek() {
            Some(b'"') => self.scanner.string().map(drop),
            Some(b'[') => self.each(SQUARE, Self::skip),
            Some(b'{') => self.object(|reader, _, _| reader.skip()),
            _ if self.scanner.eat_word("null") => Ok(()),
            _ => self.annotation().map(drop),
        }
    }
}
