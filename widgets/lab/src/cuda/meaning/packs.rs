//! Parameter packs, and the patterns that `...` repeats for each of their elements.

use super::Entity;
use crate::cuda::compiler::Compiler;
use crate::cuda::preprocess::lexer::Class;
use crate::cuda::tree::Words;
use crate::diagnostic::Result;

impl<'t> Compiler<'t> {
    pub fn pack(&mut self, elements: Vec<Entity>) -> Entity {
        self.work += 8 * elements.len() as u64;
        self.known.packs.push(elements);
        Entity::Pack(self.known.packs.len() as u32 - 1)
    }

    pub fn pack_elements(&self, pack: u32) -> &[Entity] {
        &self.known.packs[pack as usize]
    }

    /// The pack of this name, even where one of its elements has taken the name.
    pub fn pack_named(&self, name: &str) -> Option<u32> {
        self.locals(name).find_map(|entity| if let Entity::Pack(pack) = entity { Some(pack) } else { None })
    }

    /// The packs that a pattern names, apart from those that it only measures.
    pub fn packs_in(&mut self, pattern: Words<'t>) -> Result<Vec<(&'t str, u32)>> {
        let mut packs = Vec::new();
        for (at, token) in pattern.iter().enumerate().filter(|(_, token)| token.class == Class::Word) {
            let is_measured = at >= 3 && pattern[at - 3].text == "sizeof" && pattern[at - 2].text == "...";
            if let Some(Entity::Pack(pack)) = self.local(&token.text).filter(|_| !is_measured) {
                packs.push((&*token.text, pack));
            }
            self.charge(1)?;
        }
        Ok(packs)
    }

    /// Calls `each` once for every element of the packs in a pattern, or just once if there is no pattern.
    pub fn expand(&mut self, pattern: Option<Words<'t>>, each: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let Some(pattern) = pattern else { return each(self) };
        let packs = self.packs_in(pattern)?;
        let mut lengths = packs.iter().map(|&(_, pack)| self.pack_elements(pack).len());
        let length = lengths.next().ok_or_else(|| self.error("there is no pack before this `...`"))?;
        if lengths.any(|other| other != length) {
            return Err(self.error("the packs before this `...` have different lengths"));
        }
        (0..length).try_for_each(|index| {
            self.visit(self.scope, |c| {
                packs.iter().for_each(|&(name, pack)| c.bind(name, c.pack_elements(pack)[index]));
                each(c)
            })
        })
    }
}
