//! What the parser knows of names: only whether each is a type, a template or a value.
//!
//! Namespaces all share the outermost scope here, where the latest declaration wins. That is enough to choose between
//! two readings of the tokens. What a name really refers to is settled later, by C++'s own rules.

use std::collections::{HashMap, HashSet};

use crate::tree::Segment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Type,
    /// A template of classes or aliases.
    TypeTemplate,
    /// A template of functions or variables.
    ValueTemplate,
    Value,
}

impl Sort {
    pub fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::TypeTemplate)
    }

    pub fn is_template(self) -> bool {
        matches!(self, Self::TypeTemplate | Self::ValueTemplate)
    }
}

type Names<'t> = HashMap<&'t str, Sort>;

struct Scope<'t> {
    names: Names<'t>,
    /// Whether it holds a template's parameters, so that what is declared in it belongs to the scope outside.
    is_template: bool,
    is_function: bool,
    /// The class or namespace whose members it holds.
    owner: Option<&'t str>,
}

pub struct Known<'t> {
    scopes: Vec<Scope<'t>>,
    /// The members of each class and namespace, by its own name.
    members: HashMap<&'t str, Names<'t>>,
    /// The names of types and templates among all those members.
    any_member: Names<'t>,
    /// The names of the templates that are members of classes.
    member_templates: HashSet<&'t str>,
}

impl Default for Known<'_> {
    fn default() -> Self {
        let global = Scope {
            names: Names::from([("warpSize", Sort::Value)]),
            is_template: false,
            is_function: false,
            owner: Some(""),
        };
        Self {
            scopes: vec![global],
            members: HashMap::new(),
            any_member: Names::new(),
            member_templates: HashSet::new(),
        }
    }
}

impl<'t> Known<'t> {
    /// Starts a scope, and gives what [`leave`](Self::leave) needs.
    pub fn enter(&mut self) -> usize {
        self.scopes.push(Scope { names: Names::new(), is_template: false, is_function: false, owner: None });
        self.scopes.len() - 1
    }

    pub fn leave(&mut self, scopes: usize) {
        self.scopes.truncate(scopes);
    }

    /// Says that the innermost scope holds the parameters of a template, which have now all been declared.
    pub fn close_template(&mut self) {
        self.innermost().is_template = true;
    }

    /// Makes the innermost scope that of a class or namespace, and gives the owner that it had.
    pub fn set_owner(&mut self, owner: Option<&'t str>) -> Option<&'t str> {
        std::mem::replace(&mut self.innermost().owner, owner)
    }

    /// Brings the members of a class or namespace into the innermost scope.
    pub fn bring_in(&mut self, owner: &str) {
        for (name, sort) in self.members.get(owner).cloned().unwrap_or_default() {
            self.declare(name, sort);
        }
    }

    pub fn is_in_function(&self) -> bool {
        self.scopes.iter().any(|scope| scope.is_function)
    }

    /// Says that the innermost scope is that of a function's body.
    pub fn mark_function(&mut self) {
        self.innermost().is_function = true;
    }

    fn innermost(&mut self) -> &mut Scope<'t> {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    pub fn declare(&mut self, name: &'t str, sort: Sort) {
        let Some(depth) = self.scopes.iter().rposition(|scope| !scope.is_template) else { return };
        let scope = &mut self.scopes[depth];
        // Namespaces all share the outermost scope.
        if depth > 0 && scope.owner.is_some() && sort.is_template() {
            self.member_templates.insert(name);
        }
        scope.names.insert(name, sort);
        if let Some(owner) = scope.owner {
            self.add_member(owner, name, sort);
        }
    }

    pub fn add_member(&mut self, owner: &'t str, name: &'t str, sort: Sort) {
        self.members.entry(owner).or_default().insert(name, sort);
        if sort != Sort::Value && self.any_member.get(name).is_none_or(|known| !known.is_template()) {
            self.any_member.insert(name, sort);
        }
    }

    /// Declares a function. One that is no template does not hide the templates that it overloads.
    pub fn declare_function(&mut self, name: &'t str, is_template: bool) {
        let scope = self.scopes.iter().rfind(|scope| !scope.is_template);
        let is_template = is_template || scope.and_then(|scope| scope.names.get(name)) == Some(&Sort::ValueTemplate);
        self.declare(name, if is_template { Sort::ValueTemplate } else { Sort::Value });
    }

    pub fn sort(&self, name: &str) -> Option<Sort> {
        self.scopes.iter().rev().find_map(|scope| scope.names.get(name).copied())
    }

    /// The sort of a name that follows some qualifiers.
    pub fn qualified_sort(&self, qualifiers: &[Segment], name: &str) -> Option<Sort> {
        let Some(owner) = qualifiers.last() else { return self.sort(name) };
        let exact = self.members.get(owner.text).and_then(|members| members.get(name));
        exact.copied().or_else(|| self.any_member.get(name).copied())
    }

    /// The sort of a name after `.` or `->`, which is a template only if some class has one of that name.
    pub fn member_sort(&self, name: &str) -> Sort {
        if self.member_templates.contains(name) { Sort::ValueTemplate } else { Sort::Value }
    }
}
