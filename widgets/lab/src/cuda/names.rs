//! Scopes, and what a name means where it is used.
//!
//! Namespaces do not hide names. They only decide between declarations of the same name.

use super::compiler::Compiler;
use super::index::{Declaration, Sort};
use super::operand::Operand;
use super::templates::TemplateArgument;
use super::types::{Kind, Type};
use crate::diagnostic::Result;

/// A chain of bindings, named by its innermost. Scopes share their outer parts, so one is free to copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(usize);

impl Scope {
    pub const FILE: Self = Self(usize::MAX);
}

#[derive(Clone, Copy)]
pub struct Binding<'t> {
    name: &'t str,
    entity: Entity,
    outer: Scope,
}

#[derive(Clone, Copy, Debug)]
pub enum Entity {
    Operand(Operand),
    Type(Type),
    /// Brings all the members of a struct into scope.
    Members(u32),
    /// Says that the code stands in the namespace that the binding names.
    Namespace,
}

/// A declaration outside any function that has been parsed, or is being parsed.
pub struct Resolved {
    key: (usize, Scope, Vec<TemplateArgument>),
    entity: Option<Entity>,
}

/// Functions of one name, each with the scope that holds it.
#[derive(Clone, Default)]
pub struct Overloads<'t> {
    pub name: &'t str,
    /// Those of the nearest namespace first.
    pub candidates: Vec<(Declaration<'t>, Scope)>,
    pub explicit: Vec<TemplateArgument>,
    pub this: Option<Operand>,
}

/// What a name was found to be. One that is not declared is a set of no functions.
pub enum Named<'t> {
    Operand(Operand),
    Type(Type),
    Functions(Overloads<'t>),
}

impl<'t> Compiler<'t> {
    pub fn bind(&mut self, name: &'t str, entity: Entity) {
        self.bindings.push(Binding { name, entity, outer: self.scope });
        self.scope = Scope(self.bindings.len() - 1);
    }

    /// Binds a name that the present block must not have bound already.
    pub fn bind_new(&mut self, name: &'t str, entity: Entity) -> Result<()> {
        let (mut scope, block) = (self.scope, self.frame.block);
        while let Some(binding) = self.bindings.get(scope.0).filter(|_| scope != block) {
            if binding.name == name {
                return Err(self.error(format!("`{name}` is declared twice in this block")));
            }
            (scope, self.work) = (binding.outer, self.work + 1);
        }
        self.bind(name, entity);
        Ok(())
    }

    /// The innermost binding of a name, or of a struct that has a member of that name.
    pub fn local(&mut self, name: &str) -> Option<Entity> {
        let mut scope = self.scope;
        while let Some(&Binding { name: bound, entity, outer }) = self.bindings.get(scope.0) {
            self.work += 1;
            match entity {
                Entity::Members(record) if !self.members_named(record, name).is_empty() => return Some(entity),
                Entity::Operand(_) | Entity::Type(_) if bound == name => return Some(entity),
                _ => scope = outer,
            }
        }
        None
    }

    /// The variable that was declared last.
    pub fn innermost_variable(&self) -> Option<Operand> {
        if let Entity::Operand(operand) = self.bindings.get(self.scope.0)?.entity { Some(operand) } else { None }
    }

    fn namespace(&self) -> &'t str {
        let mut chain = std::iter::successors(self.bindings.get(self.scope.0), |it| self.bindings.get(it.outer.0));
        chain.find(|binding| matches!(binding.entity, Entity::Namespace)).map_or("", |binding| binding.name)
    }

    /// Parses a name, with its qualifiers and template arguments.
    pub fn name(&mut self) -> Result<Named<'t>> {
        let mut namespace = self.eat("::").then_some("");
        let mut owner = None;
        loop {
            self.eat("template");
            let name = self.word()?;
            let named = match owner {
                Some(record) => self.member(record, name, None)?,
                None => self.look_up(name, namespace)?,
            };
            if !self.eat("::") {
                return Ok(named);
            }
            self.work += self.unit.aliases.len() as u64;
            (owner, namespace) = match named {
                Named::Type(Type { kind: Kind::Record(record), .. }) => (Some(record), None),
                Named::Type(Type { kind: Kind::Unknown(_), .. }) => {
                    return Err(self.error("this type is not known yet"));
                }
                // Enumerators are in scope wherever their enumeration is.
                Named::Type(_) if self.unit.named(name).is_empty() => (owner, None),
                _ => (None, Some(self.unit.aliases.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1))),
            };
        }
    }

    fn look_up(&mut self, name: &'t str, namespace: Option<&'t str>) -> Result<Named<'t>> {
        match namespace.is_none().then(|| self.local(name)).flatten() {
            Some(Entity::Members(record)) => return self.member(record, name, None),
            Some(Entity::Type(ty)) if ty.is_record() && self.peek() == "<" && !self.unit.named(name).is_empty() => {}
            Some(entity) => return Ok(self.named(entity)),
            None => {}
        }
        let declarations = self.visible(name, namespace);
        if declarations.is_empty()
            && let Some(ty) = self.built_in_type(name)
        {
            return Ok(Named::Type(ty));
        }
        self.choose(name, declarations, Scope::FILE, None)
    }

    /// The file's declarations of a name: first those of the namespace, then the reader's, then built-in ones.
    pub fn visible(&mut self, name: &str, namespace: Option<&'t str>) -> Vec<Declaration<'t>> {
        let (all, wanted) = (self.unit.named(name), namespace.unwrap_or_else(|| self.namespace()));
        self.work += 4 * all.len() as u64;
        let rank = |it: &Declaration| match self.unit.is_built_in(it) {
            _ if it.namespace == wanted && !wanted.is_empty() => 0,
            false => 1 + u8::from(!it.namespace.is_empty()),
            true => 3,
        };
        (0..4).flat_map(|place| all.iter().filter(move |it| rank(it) == place)).copied().collect()
    }

    /// What declarations of one name stand for. Parses the template arguments that follow, if they take any.
    pub fn choose(
        &mut self,
        name: &'t str,
        found: Vec<Declaration<'t>>,
        scope: Scope,
        this: Option<Operand>,
    ) -> Result<Named<'t>> {
        let is_function = |it: &Declaration| matches!(it.sort, Sort::Function(_));
        let first = found.first().filter(|first| !is_function(first));
        let is_template = first.map_or(found.iter().any(|it| it.template.is_some()), |first| first.template.is_some());
        let explicit = if is_template && self.peek() == "<" { self.template_arguments()? } else { Vec::new() };
        let entity = match first {
            Some(first) if is_template => self.instantiate(&found, first.namespace, scope, explicit)?,
            Some(first) => self.resolve(first, scope, Vec::new())?,
            None => {
                let candidates = found.into_iter().filter(is_function).map(|it| (it, scope)).collect();
                return Ok(Named::Functions(Overloads { name, candidates, explicit, this }));
            }
        };
        Ok(self.named(entity))
    }

    fn named(&self, entity: Entity) -> Named<'t> {
        match entity {
            Entity::Operand(operand) => Named::Operand(self.operand(operand.ty, operand.place)),
            Entity::Type(ty) => Named::Type(ty),
            Entity::Members(_) | Entity::Namespace => Named::Functions(Overloads::default()),
        }
    }

    /// Parses a declaration that is not a function's, the first time that it is needed.
    pub fn resolve(
        &mut self,
        declaration: &Declaration<'t>,
        scope: Scope,
        arguments: Vec<TemplateArgument>,
    ) -> Result<Entity> {
        let key = (declaration.at, scope, arguments.clone());
        self.work += self.resolved.len() as u64;
        if let Some(known) = self.resolved.iter().find(|known| known.key == key) {
            return known
                .entity
                .ok_or_else(|| self.error(format!("`{}` is defined in terms of itself", declaration.name)));
        }
        let index = self.resolved.len();
        self.resolved.push(Resolved { key, entity: None });
        let was = std::mem::replace(&mut self.is_unevaluated, false);
        let entity = self.visit(declaration.start, scope, |c| {
            c.enter_declaration(declaration, &arguments.into_iter().map(Some).collect::<Vec<_>>(), false)?;
            c.parse_declaration(declaration, scope)
        });
        self.is_unevaluated = was;
        match entity {
            Ok(entity) => self.resolved[index].entity = Some(entity),
            Err(_) => self.resolved[index].key.0 = usize::MAX,
        }
        entity
    }

    fn parse_declaration(&mut self, declaration: &Declaration<'t>, outer: Scope) -> Result<Entity> {
        if declaration.sort == Sort::Alias {
            self.at = declaration.at + 2;
            return Ok(Entity::Type(self.type_name()?));
        }
        let specifiers = self.specifiers_in(declaration.template.is_none().then_some(outer))?;
        match declaration.sort {
            Sort::Variable(declarator) => {
                self.at = declarator.unwrap_or(self.at);
                self.file_variable(&specifiers)
            }
            Sort::Enumerator => self.local(declaration.name).ok_or_else(|| self.expected("a name")),
            _ => Ok(Entity::Type(specifiers.ty)),
        }
    }
}
