//! Reads JSON FlatZinc, without building a tree of it.
//!
//! serde reads one level at a time, and leaves what is inside as raw text. So every value keeps its
//! place in the file, and the sections are read in the order of their use, whatever order they stand in.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::builder::{Builder, VariableType, sets_are_refused};
use super::scanner::{DEEPEST_NESTING, Scanner, too_deep};
use crate::flatzinc::error::{Error, Result, quote};
use crate::flatzinc::program::{Annotation, Domain, Goal, Program, Value};

/// serde repeats a misplaced string in full.
const LONGEST_MESSAGE: usize = 120;

type Raw<'a> = &'a RawValue;

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow, default, deserialize_with = "members")]
    variables: Vec<(Raw<'a>, Raw<'a>)>,
    #[serde(default, deserialize_with = "members")]
    arrays: Vec<(Raw<'a>, Raw<'a>)>,
    #[serde(default)]
    constraints: Vec<Raw<'a>>,
    #[serde(default)]
    output: Vec<Raw<'a>>,
    solve: Solve<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "a variable")]
struct Variable<'a> {
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    domain: Option<Vec<[Raw<'a>; 2]>>,
    rhs: Option<Raw<'a>>,
    #[serde(default)]
    ann: Vec<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an array's declaration")]
struct Array<'a> {
    #[serde(borrow)]
    a: Vec<Raw<'a>>,
    #[serde(default)]
    ann: Vec<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a constraint")]
struct Constraint<'a> {
    #[serde(borrow)]
    id: Cow<'a, str>,
    #[serde(default)]
    args: Vec<Raw<'a>>,
    #[serde(default)]
    ann: Vec<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "the solve item")]
struct Solve<'a> {
    #[serde(borrow)]
    method: Raw<'a>,
    objective: Option<Raw<'a>>,
    #[serde(default)]
    ann: Vec<Raw<'a>>,
}

/// A call, a set or, with neither, a string.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    id: Option<Name<'a>>,
    string: Option<Name<'a>>,
    #[serde(default)]
    args: Vec<Raw<'a>>,
    set: Option<Vec<[Raw<'a>; 2]>>,
}

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's keys and values, in order and with any repeats.
fn members<'a, D: Deserializer<'a>>(
    input: D,
) -> std::result::Result<Vec<(Raw<'a>, Raw<'a>)>, D::Error> {
    struct Members;
    impl<'a> Visitor<'a> for Members {
        type Value = Vec<(Raw<'a>, Raw<'a>)>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(
            self,
            mut map: M,
        ) -> std::result::Result<Self::Value, M::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    input.deserialize_map(Members)
}

/// The JSON begins at `start`.
pub fn read(source: &str, start: usize) -> Result<Program<'_>> {
    let mut reader = Reader { source, builder: Builder::default() };
    let File { variables, arrays, constraints, output, solve } = reader.parse(&source[start..])?;
    let mut aliases = Vec::new();
    for (name, declaration) in variables {
        aliases.extend(reader.variable(name, declaration)?);
    }
    aliases.into_iter().try_for_each(|(variable, other)| reader.alias(variable, other))?;
    arrays.into_iter().try_for_each(|(name, declaration)| reader.array(name, declaration))?;
    constraints.into_iter().try_for_each(|constraint| reader.constraint(constraint))?;
    output.into_iter().try_for_each(|name| reader.output(name))?;
    reader.solve(solve)?;
    reader.builder.finish()
}

struct Reader<'a> {
    source: &'a str,
    builder: Builder<'a>,
}

impl<'a> Reader<'a> {
    /// Where a part of the source begins.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.source.as_ptr().addr()
    }

    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| self.refusal(part, &error))
    }

    #[cold]
    fn refusal(&self, part: &str, error: &serde_json::Error) -> Error {
        let lines = part.split_inclusive('\n').take(error.line().saturating_sub(1));
        let within = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let text = error.to_string();
        let message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message);
        Error::at(self.offset(part) + within, format_args!("{message:.LONGEST_MESSAGE$}"))
    }

    /// A string, and its offset.
    fn name(&self, raw: Raw<'a>) -> Result<(Cow<'a, str>, usize)> {
        self.parse(raw.get()).map(|Name(name)| (name, self.offset(raw.get())))
    }

    /// Returns the variable with its right-hand side, which may name a later one, if it has one.
    fn variable(
        &mut self,
        name: Raw<'a>,
        declaration: Raw<'a>,
    ) -> Result<Option<(Value, Raw<'a>)>> {
        let (name, offset) = self.name(name)?;
        let Variable { kind, domain, rhs, ann } = self.parse(declaration.get())?;
        let domain = domain.map(|ranges| self.ranges(&ranges)).transpose()?;
        let integers =
            domain.as_deref().map_or(VariableType::Int(Domain::everything()), VariableType::of);
        let variable = match (&*kind, integers) {
            ("float", _) => {
                let kind =
                    domain.as_deref().map_or(VariableType::Float(None), VariableType::floats);
                self.builder.variable(&kind, offset)
            }
            ("int", integers @ VariableType::Int(_)) => self.builder.variable(&integers, offset),
            ("bool", VariableType::Int(integers)) => {
                let variable = self.builder.variable(&VariableType::Bool, offset);
                self.builder.narrow(variable, &integers);
                variable
            }
            ("int" | "bool", _) => {
                return Err(Error::at(offset, "expected a domain of integers, found floats"));
            }
            ("set of int", _) => return Err(sets_are_refused(offset)),
            (other, _) => return Err(Error::at(offset, format!("unknown type {}", quote(other)))),
        };
        self.declare(name, variable, &ann, offset).map(|()| rhs.map(|other| (variable, other)))
    }

    fn alias(&mut self, variable: Value, other: Raw<'a>) -> Result<()> {
        let (other, offset) = self.argument(other)?;
        let name = match variable {
            Value::BoolVariable(_) => "bool_eq",
            Value::FloatVariable(_) => "float_eq",
            _ => "int_eq",
        };
        self.builder.constraint(name, &[(variable, offset), (other, offset)], Vec::new(), offset)
    }

    fn array(&mut self, name: Raw<'a>, declaration: Raw<'a>) -> Result<()> {
        let ((name, offset), Array { a, ann }) = (self.name(name)?, self.parse(declaration.get())?);
        let array = self.elements(a)?;
        self.declare(name, array, &ann, offset)
    }

    fn declare(
        &mut self,
        name: Cow<'a, str>,
        value: Value,
        notes: &[Raw<'a>],
        offset: usize,
    ) -> Result<()> {
        let annotations = self.annotations(notes, 0)?;
        self.builder.note(annotations);
        self.builder.define(name, value, offset)
    }

    fn constraint(&mut self, raw: Raw<'a>) -> Result<()> {
        let Constraint { id, args, ann } = self.parse(raw.get())?;
        let arguments: Vec<_> =
            args.into_iter().map(|raw| self.argument(raw)).collect::<Result<_>>()?;
        let annotations = self.annotations(&ann, 0)?;
        self.builder.constraint(&id, &arguments, annotations, self.offset(raw.get()))
    }

    fn output(&mut self, name: Raw<'a>) -> Result<()> {
        let (name, offset) = self.name(name)?;
        let value = self.builder.look_up(&name, offset)?;
        if name.contains(char::is_control) {
            return Err(Error::at(offset, format!("{} is not a printable name", quote(&name))));
        }
        self.builder.output(name, value, Vec::new(), offset)
    }

    fn solve(&mut self, Solve { method, objective, ann }: Solve<'a>) -> Result<()> {
        self.builder.program.search = self.annotations(&ann, 0)?;
        let (method, offset) = self.name(method)?;
        let goal = match &*method {
            "satisfy" => return Ok(()),
            "minimize" => Goal::Minimize,
            "maximize" => Goal::Maximize,
            other => return Err(Error::at(offset, format!("unknown method {}", quote(other)))),
        };
        let objective = objective.ok_or_else(|| Error::at(offset, "missing field `objective`"))?;
        let (objective, offset) = self.argument(objective)?;
        self.builder.optimize(goal, objective, offset)
    }

    /// Reads a literal or an array of them, and gives its offset too.
    fn argument(&mut self, raw: Raw<'a>) -> Result<(Value, usize)> {
        let is_array = raw.get().starts_with('[');
        let value =
            if is_array { self.elements(self.parse(raw.get())?) } else { self.literal(raw) };
        Ok((value?, self.offset(raw.get())))
    }

    fn elements(&mut self, elements: Vec<Raw<'a>>) -> Result<Value> {
        let start = self.builder.mark();
        for raw in elements {
            let element = self.literal(raw)?;
            self.builder.push_element(element, self.offset(raw.get()))?;
        }
        Ok(Value::Array(self.builder.span_from(start)))
    }

    /// Reads a Boolean, a number, a set or a name.
    fn literal(&mut self, raw: Raw<'a>) -> Result<Value> {
        if raw.get().starts_with('"') {
            return self.name(raw).and_then(|(name, offset)| self.builder.look_up(&name, offset));
        }
        match self.annotation(raw, 0)? {
            Annotation::Literal(value) => Ok(value),
            _ => Err(self.scanner(raw).expected("a value")),
        }
    }

    fn scanner(&self, raw: Raw) -> Scanner<'a> {
        Scanner::at(self.source, self.offset(raw.get()))
    }

    /// A Boolean or a number. serde would round a whole number that is too large to a float.
    fn scalar(&self, raw: Raw, wanted: &str) -> Result<Value> {
        let mut scanner = self.scanner(raw);
        scanner.literal()?.ok_or_else(|| scanner.expected(wanted))
    }

    fn ranges(&self, ranges: &[[Raw; 2]]) -> Result<Vec<(Value, Value)>> {
        let end = |raw| match self.scalar(raw, "a number")? {
            Value::Bool(value) => Ok(Value::Int(value.into())),
            number => Ok(number),
        };
        ranges.iter().map(|&[low, high]| Ok((end(low)?, end(high)?))).collect()
    }

    fn annotations(&mut self, list: &[Raw<'a>], depth: usize) -> Result<Vec<Annotation<'a>>> {
        list.iter().map(|raw| self.annotation(raw, depth + 1)).collect()
    }

    fn annotation(&mut self, raw: Raw<'a>, depth: usize) -> Result<Annotation<'a>> {
        let text = raw.get();
        Ok(match text.as_bytes()[0] {
            _ if depth > DEEPEST_NESTING => return Err(too_deep(self.offset(text))),
            b'"' => self.builder.mention(self.name(raw)?.0),
            b'[' => Annotation::List(self.annotations(&self.parse::<Vec<_>>(text)?, depth)?),
            b'{' => match self.parse(text)? {
                Object { id: Some(Name(name)), args, .. } => Annotation::Call {
                    name,
                    meaning: None,
                    arguments: self.annotations(&args, depth)?,
                },
                Object { set: Some(ranges), .. } => {
                    Annotation::Literal(self.builder.set(VariableType::of(&self.ranges(&ranges)?)))
                }
                Object { string, .. } => {
                    Annotation::Text(string.map(|it| it.0).unwrap_or_default())
                }
            },
            _ => Annotation::Literal(self.scalar(raw, "a value")?),
        })
    }
}
