//! Looks names up as C++ does: outwards through scopes, inside namespaces and classes, and by a call's arguments.

use super::scopes::{Link, Owner};
use super::{Argument, Entity, ItemId, ItemKind, Kind, Overloads, RecordId, TableId, Type};
use crate::cuda::compiler::Compiler;
use crate::cuda::tree::{CONSTRUCTOR, DESTRUCTOR, Name, Root, Segment};
use crate::diagnostic::Result;

/// Before `::` and after `struct`, names of variables and functions are passed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Any,
    Type,
}

/// A name that is being looked for.
#[derive(Clone, Copy)]
struct Search<'t> {
    name: &'t str,
    wanted: Wanted,
    /// Only what a namespace declares before this place is seen.
    order: usize,
    skips_classes: bool,
}

impl<'t> Search<'t> {
    fn anywhere(name: &'t str) -> Self {
        Self { name, wanted: Wanted::Any, order: usize::MAX, skips_classes: false }
    }
}

impl<'t> Compiler<'t> {
    /// What a name stands for, with any template arguments applied.
    pub fn resolve(&mut self, name: &'t Name<'t>, wanted: Wanted) -> Result<Entity> {
        match self.find(name, wanted)? {
            Some(entity) => Ok(entity),
            None => self.find_out_of_sight(name, wanted)?.ok_or_else(|| self.undeclared(name)),
        }
    }

    /// Like [`resolve`](Self::resolve), but a last segment that is not found is no error.
    pub fn find(&mut self, name: &'t Name<'t>, wanted: Wanted) -> Result<Option<Entity>> {
        let found = self.find_unapplied(name, wanted)?;
        found.map(|entity| self.apply_arguments(entity, &name.last)).transpose()
    }

    /// Like [`find`](Self::find), leaving out the last segment's template arguments.
    pub(super) fn find_unapplied(&mut self, name: &'t Name<'t>, wanted: Wanted) -> Result<Option<Entity>> {
        let owner = self.qualifier(name)?;
        self.find_segment(owner, &name.last, wanted)
    }

    /// The namespace or type that a name's qualifiers lead to, if it has any.
    pub fn qualifier(&mut self, name: &'t Name<'t>) -> Result<Option<Entity>> {
        let mut owner = match &name.root {
            Root::Here => None,
            Root::Global => Some(Entity::Namespace(0)),
            Root::Decltype(expression) => {
                Some(Entity::Type(self.declared_type_of(expression).map(|ty| self.without_reference(ty))?))
            }
        };
        for segment in &name.qualifiers {
            let found = match self.find_segment(owner, segment, Wanted::Type)? {
                Some(found) => found,
                None => self.unknown_qualifier(name, segment)?,
            };
            owner = Some(self.apply_arguments(found, segment)?);
        }
        Ok(owner)
    }

    pub(super) fn qualifying_table(&mut self, name: &'t Name<'t>) -> Result<Option<TableId>> {
        self.qualifier(name)?.map_or(Ok(None), |owner| self.table_of(owner))
    }

    fn table_of(&mut self, owner: Entity) -> Result<Option<TableId>> {
        Ok(match owner {
            Entity::Namespace(table) => Some(table),
            Entity::Type(Type { kind: Kind::Record(record), .. }) => Some(self.members_of(record)?),
            Entity::Type(Type { kind: Kind::Enum(index, _), .. }) => Some(self.known.enums[index as usize].table),
            _ => None,
        })
    }

    fn find_segment(&mut self, owner: Option<Entity>, segment: &Segment<'t>, wanted: Wanted) -> Result<Option<Entity>> {
        self.point_at(segment.span);
        self.find_from(owner, Search { wanted, order: segment.order, ..Search::anywhere(segment.text) })
    }

    /// Looks inside an owner, or with none, outwards from the present scope.
    fn find_from(&mut self, owner: Option<Entity>, search: Search<'t>) -> Result<Option<Entity>> {
        match owner {
            Some(owner) => self.find_inside(owner, search),
            None => self.find_outwards(search),
        }
    }

    /// What an unqualified name stands for here, wherever it is declared.
    pub fn find_word(&mut self, name: &'t str) -> Result<Option<Entity>> {
        self.find_outwards(Search::anywhere(name))
    }

    /// The operators of a sign that are not members, which a class's own operators do not hide.
    pub fn find_free_operator(&mut self, sign: &'t str) -> Result<Option<Entity>> {
        self.find_outwards(Search { skips_classes: true, ..Search::anywhere(sign) })
    }

    /// A member of a namespace or a type.
    pub fn member_named(&mut self, owner: Entity, name: &'t str) -> Result<Option<Entity>> {
        self.find_inside(owner, Search::anywhere(name))
    }

    fn find_outwards(&mut self, search: Search<'t>) -> Result<Option<Entity>> {
        let (mut next, mut used) = (Some(self.scope), Vec::new());
        while let Some(scope) = next {
            let link;
            (link, next) = self.step(scope);
            self.work += 1;
            let table = match link {
                Link::Name(name, entity, body) if name == search.name => match entity {
                    Entity::Value(_) | Entity::Constexpr(..) | Entity::Uncaptured(_)
                        if search.wanted == Wanted::Type =>
                    {
                        continue;
                    }
                    _ => return self.reachable_local(name, entity, body).map(Some),
                },
                Link::Name(..) => continue,
                Link::Table(table) => table,
            };
            if let Some(record) = self.known.tables[table].record() {
                if !search.skips_classes
                    && let Some(found) = self.find_in_record(record, search)?
                {
                    return Ok(Some(found));
                }
                continue;
            }
            // What `using namespace` brings in is seen as if it stood in the nearest namespace that holds both.
            self.add_usings(table, &mut used)?;
            let reached = used.clone().into_iter().filter(|&namespace| self.lies_in(namespace, table));
            let tables: Vec<_> = [table].into_iter().chain(reached).collect();
            if let Some(found) = self.find_in_tables(&tables, search)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn lies_in(&self, namespace: TableId, outer: TableId) -> bool {
        let around =
            |&table: &TableId| if let Owner::Namespace(outer) = self.known.tables[table].owner { outer } else { None };
        std::iter::successors(Some(namespace), around).any(|table| table == outer)
    }

    /// Adds the namespaces that a table uses, and those that they use.
    fn add_usings(&mut self, table: TableId, used: &mut Vec<TableId>) -> Result<()> {
        let mut pending = vec![table];
        while let Some(table) = pending.pop() {
            for name in std::mem::take(&mut self.known.tables[table].unread_usings) {
                // A namespace from a header that the lab lacks brings nothing in.
                let found = self.attempt(|c| c.visit(c.known.tables[table].scope, |c| c.find(name, Wanted::Type)));
                if let Ok(Some(Entity::Namespace(namespace))) = found {
                    self.known.tables[table].usings.push(namespace);
                }
            }
            let table = &self.known.tables[table];
            for &namespace in table.usings.iter().chain(&table.transparent) {
                self.work += used.len() as u64;
                if !used.contains(&namespace) {
                    used.push(namespace);
                    pending.push(namespace);
                }
            }
        }
        self.charge(used.len())
    }

    fn find_inside(&mut self, owner: Entity, search: Search<'t>) -> Result<Option<Entity>> {
        let Some(table) = self.table_of(owner)? else {
            return Err(self.error(format!("what stands before `::{}` has no members", search.name)));
        };
        if let Some(record) = self.known.tables[table].record() {
            return self.find_in_record(record, search);
        }
        if let Owner::Other = self.known.tables[table].owner {
            return Ok(self.enumerator_named(table, search.name));
        }
        let mut own = [&[table], &self.known.tables[table].transparent[..]].concat();
        // C's library is declared once, in the global namespace, and is part of `std` too.
        own.extend(self.is_standard(table).then_some(0));
        if let Some(found) = self.find_in_tables(&own, search)? {
            return Ok(Some(found));
        }
        let mut used = Vec::new();
        self.add_usings(table, &mut used)?;
        let holds_library = used.iter().any(|&namespace| self.is_standard(namespace));
        used.extend(holds_library.then_some(0));
        self.find_in_tables(&used, search)
    }

    pub fn is_standard(&self, table: TableId) -> bool {
        self.known.tables[table].name == "std"
    }

    fn find_in_record(&mut self, record: RecordId, search: Search<'t>) -> Result<Option<Entity>> {
        let table = self.members_of(record)?;
        if let Some(found) = self.find_in_tables(&[table], Search { order: usize::MAX, ..search })? {
            return Ok(Some(found));
        }
        if self.known.records[record as usize].name == search.name {
            return Ok(Some(Entity::Type(Kind::Record(record).into())));
        }
        if matches!(search.name, CONSTRUCTOR | DESTRUCTOR | "=") {
            return Ok(None);
        }
        for base in self.known.records[record as usize].bases.clone() {
            if let Some(found) = self.nested(|c| c.find_in_record(base, search))? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Functions of all the tables overload one another. For anything else the first table wins.
    fn find_in_tables(&mut self, tables: &[TableId], search: Search<'t>) -> Result<Option<Entity>> {
        let mut functions = Vec::new();
        for &table in tables {
            let items = self.known.tables[table].members.get(search.name).cloned().unwrap_or_default();
            self.charge(4 + items.len())?;
            // The last declaration comes first, so that the reader's hides the library's.
            for id in items.into_iter().rev() {
                let item = self.known.items[id];
                let is_value = matches!(
                    item.kind,
                    ItemKind::Variable(_) | ItemKind::Field | ItemKind::Function(_) | ItemKind::Enumerator(_)
                );
                if item.is_outside || item.order() > search.order || (is_value && search.wanted == Wanted::Type) {
                    continue;
                }
                match item.kind {
                    ItemKind::Function(_) => functions.push(id),
                    ItemKind::Broken(broken) if broken.is_function => functions.push(id),
                    ItemKind::Using(_) => match self.attempt(|c| c.item_entity(id)) {
                        Ok(Entity::Functions(set)) => functions.extend(&self.known.overloads[set as usize].items),
                        Ok(entity) if functions.is_empty() => return Ok(Some(entity)),
                        // `using std::sqrt;` names a builtin, which needs no declaration.
                        _ => {}
                    },
                    _ if functions.is_empty() => return self.item_entity(id).map(Some),
                    _ => {}
                }
            }
        }
        if functions.is_empty() {
            return Ok(None);
        }
        // Builtins stand in the global namespace, so a function of any other hides them.
        let is_outermost =
            |&id: &ItemId| self.known.items[id].table == 0 || self.is_standard(self.known.items[id].table);
        let sees_builtins = functions.iter().any(is_outermost);
        Ok(Some(self.functions(Overloads { name: search.name, items: functions, explicit: None, sees_builtins })))
    }

    pub fn functions(&mut self, overloads: Overloads<'t>) -> Entity {
        self.work += 8 + overloads.items.len() as u64;
        self.known.overloads.push(overloads);
        Entity::Functions(self.known.overloads.len() as u32 - 1)
    }

    /// The functions of a name in the namespaces and among the friends of some types.
    pub fn associated_functions(&mut self, name: &str, types: impl Iterator<Item = Type>) -> Result<Vec<ItemId>> {
        let (mut pending, mut seen, mut functions) = (types.collect::<Vec<_>>(), Vec::new(), Vec::new());
        while let Some(ty) = pending.pop() {
            self.charge(4 + seen.len())?;
            pending.extend(self.pointee(ty));
            let scope = match ty.kind {
                _ if seen.contains(&ty.kind) => continue,
                Kind::Enum(index, _) => self.known.tables[self.known.enums[index as usize].table].scope,
                Kind::Record(record) => {
                    let members = self.attempt(|c| c.members_of(record)).ok();
                    functions.extend(members.iter().flat_map(|&table| &self.known.tables[table].friends));
                    let record = &self.known.records[record as usize];
                    let arguments = record.template.iter().flat_map(|used| &used.1);
                    pending.extend(
                        arguments
                            .filter_map(|argument| if let Argument::Type(ty) = argument { Some(*ty) } else { None }),
                    );
                    pending.extend(record.bases.iter().map(|&base| Type::from(Kind::Record(base))));
                    record.outer
                }
                _ => continue,
            };
            seen.push(ty.kind);
            functions.extend(self.known.tables[self.namespace_around(scope)].members.get(name).into_iter().flatten());
        }
        functions.retain(|&id: &ItemId| self.known.items[id].name == name && self.known.items[id].function().is_some());
        Ok(functions)
    }

    /// Finds a name that C++ would not see from here, with a warning: one that is declared further down, or in a
    /// namespace that is not named.
    pub fn find_out_of_sight(&mut self, name: &'t Name<'t>, wanted: Wanted) -> Result<Option<Entity>> {
        let (text, owner) = (name.last.text, self.qualifier(name)?);
        self.point_at(name.last.span);
        if !name.last.span.is_readers() || matches!(owner, Some(Entity::Type(_))) {
            return Ok(None);
        }
        let search = Search { wanted, ..Search::anywhere(text) };
        if let Some(found) = self.find_from(owner, search)? {
            self.warn(&format!("`{text}` is used before it is declared"), "move its declaration up");
            return self.apply_arguments(found, &name.last).map(Some);
        }
        self.charge(self.known.tables.len())?;
        let holds =
            |table: &super::Table| matches!(table.owner, Owner::Namespace(_)) && table.members.contains_key(text);
        let Some(table) =
            self.known.tables.iter().rposition(holds).filter(|_| self.unsupported_feature(name).is_none())
        else {
            return Ok(None);
        };
        let Some(found) = self.find_in_tables(&[table], search)? else { return Ok(None) };
        let hint = format!("write `{}::{text}`", self.known.tables[table].name);
        self.warn(&format!("`{text}` is in another namespace"), &hint);
        self.apply_arguments(found, &name.last).map(Some)
    }
}
