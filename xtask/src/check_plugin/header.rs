//! Reads the reflection macros of a header. It expects the plugin's style: each macro alone on its line.

use std::path::{Path, PathBuf};

pub struct Header {
    pub path: PathBuf,
    pub text: String,
    pub types: Vec<Type>,
}

/// A `UCLASS`, `USTRUCT` or `UENUM`.
pub struct Type {
    pub item: Item,
    pub name: String,
    pub base: String,
    /// The line of the `GENERATED_BODY()` that opens it.
    pub body_line: Option<usize>,
    pub members: Vec<Item>,
}

/// A macro, and the declaration under it.
pub struct Item {
    /// Such as `UPROPERTY`.
    pub kind: String,
    pub line: usize,
    pub specifiers: String,
    /// Up to its semicolon or brace.
    pub declaration: String,
    pub has_comment: bool,
    pub is_private: bool,
    pub is_conditional: bool,
}

/// The identifiers and numbers of a text.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

impl Header {
    /// The names in an enum. Another type has none.
    pub fn values(&self, owner: &Type) -> impl Iterator<Item = &str> {
        let is_enum = owner.item.kind == "UENUM";
        let lines = self.text.lines().skip(owner.item.line + 2).map(str::trim);
        let body = lines.take_while(move |line| is_enum && *line != "};");
        body.filter(|line| !line.starts_with(['/', '*'])).filter_map(|line| words(line).next())
    }

    pub fn parse(path: &Path, text: &str) -> Self {
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        let (mut types, mut is_private, mut conditions) = (Vec::<Type>::new(), false, 0);
        for (index, &line) in lines.iter().enumerate() {
            conditions += i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
            if let "public:" | "protected:" | "private:" = line {
                is_private = line == "private:";
            }
            let Some((kind, rest)) = line.split_once('(') else { continue };
            let item = || Item {
                kind: kind.into(),
                line: index + 1,
                specifiers: rest.strip_suffix(')').unwrap_or(rest).into(),
                declaration: lines[index + 1..].join(" ").split([';', '{']).next().unwrap_or_default().trim().into(),
                has_comment: index > 0 && lines[index - 1].ends_with("*/"),
                is_private,
                is_conditional: conditions > 0,
            };
            match (kind, types.last_mut()) {
                ("UPROPERTY" | "UFUNCTION", Some(owner)) => owner.members.push(item()),
                ("UCLASS" | "USTRUCT" | "UENUM", _) => {
                    let opens = lines.get(index + 3) == Some(&"GENERATED_BODY()");
                    types.push(Type::new(item(), opens.then_some(index + 4)));
                    is_private = kind == "UCLASS";
                }
                _ => {}
            }
        }
        Self { path: path.into(), text: text.into(), types }
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Type {
    fn new(item: Item, body_line: Option<usize>) -> Self {
        let (head, base) = item.declaration.split_once(':').unwrap_or((&item.declaration, ""));
        let last = |text| words(text).next_back().unwrap_or_default().to_owned();
        Self { name: last(head), base: last(base), body_line, members: Vec::new(), item }
    }

    pub fn members_of(&self, kind: &'static str) -> impl Iterator<Item = &Item> {
        self.members.iter().filter(move |member| member.kind == kind)
    }
}

impl Item {
    pub fn has(&self, specifier: &str) -> bool {
        // Every other piece is within quotes.
        self.specifiers.split('"').step_by(2).flat_map(words).any(|word| word == specifier)
    }

    /// The text of `key = "text"`.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.specifiers.split_once(&format!("{key} = \""))?.1.split('"').next()
    }

    pub fn is_in_blueprints(&self) -> bool {
        let specifiers = ["ReadOnly", "ReadWrite", "Assignable", "Callable", "Pure", "NativeEvent"];
        specifiers.iter().any(|specifier| self.has(&format!("Blueprint{specifier}")))
    }

    /// A member's type and name.
    pub fn head(&self) -> &str {
        self.declaration.split(['(', '=']).next().unwrap_or_default().trim()
    }

    pub fn name(&self) -> &str {
        words(self.head()).next_back().unwrap_or_default()
    }

    /// Each parameter of a function, with its type and any default.
    pub fn parameter_declarations(&self) -> impl Iterator<Item = &str> {
        let list = self.declaration.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')')).unwrap_or_default().0;
        list.split(',').map(str::trim)
    }

    /// The names of a function's parameters.
    pub fn parameters(&self) -> Vec<&str> {
        self.parameter_declarations().filter_map(|parameter| words(parameter.split('=').next()?).next_back()).collect()
    }
}
