//! Items: the declarations of namespaces and classes. They are entered in tables at once, and worked out when used.

use super::scopes::Owner;
use super::{Entity, Scope, TableId, Wanted};
use crate::cuda::compiler::Compiler;
use crate::cuda::tree::{self, Declaration, Name, TemplateParameter, Templates};
use crate::diagnostic::Result;

pub type ItemId = usize;

#[derive(Clone, Copy)]
pub enum ItemKind<'t> {
    Variable(&'t tree::Variable<'t>),
    Field,
    Function(&'t tree::Function<'t>),
    Record(&'t tree::Record<'t>),
    Enum(&'t tree::Enum<'t>),
    /// A value of this enumeration that is seen outside it.
    Enumerator(ItemId),
    Alias(&'t tree::Alias<'t>),
    Namespace(TableId),
    /// Another name for a namespace.
    NamespaceAlias(&'t Name<'t>),
    Using(&'t Name<'t>),
    Broken(&'t tree::Broken<'t>),
}

#[derive(Clone, Copy)]
pub enum State {
    Unread,
    Reading,
    Known(Entity),
}

#[derive(Clone, Copy)]
pub struct Item<'t> {
    pub name: &'t str,
    pub kind: ItemKind<'t>,
    pub table: TableId,
    /// Where the names in it are looked up.
    pub scope: Scope,
    /// Its own template parameters. An explicit specialisation has an empty list.
    pub template: Option<&'t [TemplateParameter<'t>]>,
    /// Whether it was written outside its table, under a qualified name.
    pub is_outside: bool,
    pub(super) state: State,
}

impl<'t> Item<'t> {
    /// Its name as written, with all its `template <…>`.
    pub fn heading(&self) -> Option<(&'t Name<'t>, &'t Templates<'t>)> {
        match self.kind {
            ItemKind::Variable(it) => Some((&it.name, &it.templates)),
            ItemKind::Function(it) => Some((&it.name, &it.templates)),
            ItemKind::Record(it) => Some((&it.name, &it.templates)),
            _ => None,
        }
    }

    pub fn function(&self) -> Option<&'t tree::Function<'t>> {
        if let ItemKind::Function(function) = self.kind { Some(function) } else { None }
    }

    pub fn is_specialisation(&self) -> bool {
        self.template.is_some_and(<[_]>::is_empty)
            || self
                .heading()
                .is_some_and(|(name, _)| name.last.arguments.is_some() && name.last.text != tree::CONVERSION)
    }

    /// The place from which it can be used. Types can be used anywhere.
    pub fn order(&self) -> usize {
        match self.kind {
            ItemKind::Variable(it) => it.order,
            ItemKind::Function(it) => it.order,
            _ => 0,
        }
    }
}

impl<'t> Compiler<'t> {
    pub fn declare_all(&mut self, table: TableId, declarations: &'t [Declaration<'t>]) {
        declarations.iter().for_each(|declaration| self.declare(table, declaration));
    }

    /// Declares a type, an alias or a `using` in the present block.
    pub fn declare_in_block(&mut self, declaration: &'t Declaration<'t>) {
        let table = self.new_table("", self.scope, Owner::Other);
        self.declare(table, declaration);
        self.scope = self.known.tables[table].scope;
    }

    fn declare(&mut self, table: TableId, declaration: &'t Declaration<'t>) {
        self.work += 16;
        let is_class = self.known.tables[table].record().is_some();
        let (name, kind) = match declaration {
            Declaration::Variable(it) if is_class && !it.specifiers.is_static => (it.name.last.text, ItemKind::Field),
            Declaration::Variable(it) => (it.name.last.text, ItemKind::Variable(it)),
            Declaration::Function(it) => (it.name.last.text, ItemKind::Function(it)),
            Declaration::Record(it) => {
                if is_class && it.name.last.text.starts_with('(') {
                    self.declare_unnamed_fields(table, it);
                }
                (it.name.last.text, ItemKind::Record(it))
            }
            Declaration::Enum(it) => {
                let item = self.add_item(table, it.name, ItemKind::Enum(it));
                for (name, _) in it.enumerators.iter().filter(|_| !it.is_scoped) {
                    self.add_item(table, name, ItemKind::Enumerator(item));
                }
                return;
            }
            Declaration::Alias(it) => (it.name, ItemKind::Alias(it)),
            Declaration::Namespace { name, is_transparent, members } => {
                let inner = self.namespace_in(table, name, *is_transparent);
                return self.declare_all(inner, members);
            }
            Declaration::NamespaceAlias(name, target) => (*name, ItemKind::NamespaceAlias(target)),
            Declaration::UsingNamespace(name) => return self.known.tables[table].unread_usings.push(name),
            Declaration::Using(name) => (name.last.text, ItemKind::Using(name)),
            Declaration::Broken(it) => (it.name, ItemKind::Broken(it)),
            Declaration::StaticAssert(it) if !is_class => {
                return self.known.assertions.push((it, self.known.tables[table].scope));
            }
            Declaration::StaticAssert(_) | Declaration::Bindings(..) => return,
        };
        self.add_item(table, name, kind);
    }

    /// The fields of an unnamed union or struct may be named as the class's own.
    fn declare_unnamed_fields(&mut self, table: TableId, record: &'t tree::Record<'t>) {
        for member in record.members.iter().flatten() {
            match member {
                Declaration::Variable(field) => drop(self.add_item(table, field.name.last.text, ItemKind::Field)),
                Declaration::Record(inner) if inner.name.last.text.starts_with('(') => {
                    self.declare_unnamed_fields(table, inner)
                }
                _ => {}
            }
        }
    }

    pub fn add_item(&mut self, table: TableId, name: &'t str, kind: ItemKind<'t>) -> ItemId {
        let (id, scope) = (self.known.items.len(), self.known.tables[table].scope);
        let mut item = Item { name, kind, table, scope, template: None, is_outside: false, state: State::Unread };
        let templates =
            if let ItemKind::Alias(alias) = kind { Some(&alias.templates) } else { item.heading().map(|it| it.1) };
        item.template = templates.and_then(|lists| lists.last()).map(Vec::as_slice);
        if item.function().is_some_and(|function| function.specifiers.is_friend) {
            self.known.tables[table].friends.push(id);
        } else if item.heading().is_some_and(|(name, _)| name.is_qualified()) {
            self.known.qualified.entry(name).or_default().push(id);
        } else {
            self.known.tables[table].members.entry(name).or_default().push(id);
        }
        self.known.items.push(item);
        id
    }

    /// The namespace of this name in a table, which is made if need be.
    fn namespace_in(&mut self, table: TableId, name: &'t str, is_transparent: bool) -> TableId {
        let namespace = |&item: &ItemId| {
            if let ItemKind::Namespace(inner) = self.known.items[item].kind { Some(inner) } else { None }
        };
        if let Some(known) = self.known.tables[table].members.get(name).into_iter().flatten().find_map(namespace) {
            return known;
        }
        let inner = self.new_table(name, self.known.tables[table].scope, Owner::Namespace(Some(table)));
        self.add_item(table, name, ItemKind::Namespace(inner));
        self.known.tables[table].transparent.extend(is_transparent.then_some(inner));
        inner
    }

    /// All the items of a table that have an item's name, with those that are defined outside it.
    pub fn namesakes(&mut self, item: ItemId) -> Result<Vec<ItemId>> {
        let Item { name, table, .. } = self.known.items[item];
        if self.known.qualified.contains_key(name) && !self.known.tables[table].gathered.contains(&name) {
            self.known.tables[table].gathered.push(name);
            for outside in self.known.qualified[name].clone() {
                self.charge(8)?;
                if let Ok(Some(adopted)) = self.attempt(|c| c.adopted(table, c.known.items[outside])) {
                    self.known.tables[table].members.entry(name).or_default().push(self.known.items.len());
                    self.known.items.push(adopted);
                }
            }
        }
        let mut items = self.known.tables[table].members.get(name).cloned().unwrap_or_default();
        items.extend((!items.contains(&item)).then_some(item));
        self.charge(items.len())?;
        Ok(items)
    }

    /// An item with a qualified name as a member of a table, if that is the table which its qualifiers name.
    fn adopted(&mut self, table: TableId, item: Item<'t>) -> Result<Option<Item<'t>>> {
        let Some((name, templates)) = item.heading() else { return Ok(None) };
        let (mut lists, mut bound) = (templates.iter(), Vec::new());
        let mut inside = item.scope;
        if let Some(index) = name.qualifiers.iter().position(|segment| segment.arguments.is_some()) {
            // The parameters in `template <class T> T Stack<T>::top()` take their values from the class in hand.
            let mut owner = table;
            for _ in index + 1..name.qualifiers.len() {
                owner = self.step(self.known.tables[owner].scope).1.map_or(0, |outer| self.table_around(outer));
            }
            let record = self.known.tables[owner].record().map(|record| &self.known.records[record as usize]);
            let used = record
                .filter(|record| record.name == name.qualifiers[index].text)
                .and_then(|record| record.template.clone());
            let (Some((template, arguments)), Some(parameters)) = (used, lists.next()) else { return Ok(None) };
            let pattern = name.qualifiers[index].arguments.as_deref().unwrap_or_default();
            let Some((scope, values)) =
                self.match_specialisation(template, parameters, pattern, &arguments, item.scope)?
            else {
                return Ok(None);
            };
            (inside, bound) = (scope, parameters.iter().zip(values).collect());
        }
        if self.visit(inside, |c| c.qualifying_table(name))? != Some(table) {
            return Ok(None);
        }
        let scope = self.visit(self.known.tables[table].scope, |c| {
            bound.iter().try_for_each(|(parameter, values)| c.bind_template_parameter(parameter, values))?;
            Ok(c.scope)
        })?;
        Ok(Some(Item { table, scope, template: lists.next().map(Vec::as_slice), is_outside: true, ..item }))
    }

    /// What an item that is no function stands for.
    pub(super) fn item_entity(&mut self, id: ItemId) -> Result<Entity> {
        let item = self.known.items[id];
        match (item.state, item.kind) {
            (State::Known(entity), _) => return Ok(entity),
            (State::Reading, _) => return Err(self.error(format!("`{}` is defined in terms of itself", item.name))),
            (_, ItemKind::Broken(broken)) => return Err(broken.error.clone()),
            _ if item.template.is_some() => return self.primary_template(id).map(Entity::Template),
            _ => {}
        }
        self.known.items[id].state = State::Reading;
        let entity = self.visit(item.scope, |c| c.read_item(id));
        // A variable may have one copy on the host and another on the device, so it is looked for at each use.
        self.known.items[id].state = match entity {
            Ok(entity) if !matches!(item.kind, ItemKind::Variable(_)) => State::Known(entity),
            _ => State::Unread,
        };
        entity
    }

    fn read_item(&mut self, id: ItemId) -> Result<Entity> {
        let item = self.known.items[id];
        match item.kind {
            ItemKind::Variable(_) => self.item_variable(id).map(Entity::Value),
            ItemKind::Field => Ok(Entity::Field(self.known.tables[item.table].record().unwrap_or_default())),
            ItemKind::Record(_) => self.plain_record(id).map(Entity::Type),
            ItemKind::Enum(source) => self.enumeration(source).map(Entity::Type),
            ItemKind::Enumerator(owner) => {
                let owner = self.item_entity(owner)?;
                self.member_named(owner, item.name)?
                    .ok_or_else(|| self.error(format!("`{}` has no value yet", item.name)))
            }
            ItemKind::Alias(alias) => self.type_named(&alias.ty).map(Entity::Type),
            ItemKind::Namespace(table) => Ok(Entity::Namespace(table)),
            ItemKind::NamespaceAlias(name) => self.resolve(name, Wanted::Type),
            ItemKind::Using(name) => self.resolve(name, Wanted::Any),
            ItemKind::Function(_) | ItemKind::Broken(_) => Err(self.error(format!("`{}` is a function", item.name))),
        }
    }
}
