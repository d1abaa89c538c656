//! For each cell of an array, a list of stamps with the newest first.

use super::order::Stamp;

#[derive(Clone, Copy)]
struct Link {
    stamp: Stamp,
    /// The place of the next older one, counted from 1.
    next: u32,
}

#[derive(Default)]
pub struct Lists {
    /// For each cell, the place of its newest link, counted from 1. Empty until a stamp is added.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// The first of the links that are not in use.
    free: u32,
}

impl Lists {
    pub fn is_unused(&self) -> bool {
        self.heads.is_empty()
    }

    /// The links that it holds, in use or not.
    pub fn size(&self) -> usize {
        self.links.len()
    }

    pub fn iter(&self, cell: usize) -> impl Iterator<Item = Stamp> {
        let link = |place: u32| self.links.get((place as usize).wrapping_sub(1));
        std::iter::successors(self.heads.get(cell).and_then(|&head| link(head)), move |it| link(it.next))
            .map(|it| it.stamp)
    }

    /// Drops a cell's newest stamps for as long as they are needless.
    pub fn drop_while(&mut self, cell: usize, mut is_needless: impl FnMut(Stamp) -> bool) {
        while let Some(&place @ 1..) = self.heads.get(cell)
            && let link = &mut self.links[place as usize - 1]
            && is_needless(link.stamp)
        {
            self.heads[cell] = std::mem::replace(&mut link.next, self.free);
            self.free = place;
        }
    }

    /// Adds a stamp to one of `cells` lists. When there is no `room` for another link, it takes the newest one's place.
    pub fn push(&mut self, cell: usize, cells: usize, stamp: Stamp, room: &mut usize) {
        if self.heads.is_empty() {
            self.heads = vec![0; cells];
        }
        if self.free == 0 && *room == 0 {
            let mut is_first = true;
            self.drop_while(cell, |_| std::mem::take(&mut is_first));
        }
        let link = Link { stamp, next: self.heads[cell] };
        if let place @ 1.. = self.free {
            self.free = std::mem::replace(&mut self.links[place as usize - 1], link).next;
            self.heads[cell] = place;
        } else if *room > 0 {
            *room -= 1;
            self.links.push(link);
            self.heads[cell] = self.links.len() as u32;
        }
    }

    /// Gives each cell's list to each of the `parts` smaller cells that it becomes.
    pub fn split(&mut self, parts: usize, room: &mut usize) {
        let old = std::mem::take(self);
        *room += old.size();
        for cell in 0..old.heads.len() * parts {
            let stamps: Vec<_> = old.iter(cell / parts).collect();
            stamps.into_iter().rev().for_each(|stamp| self.push(cell, old.heads.len() * parts, stamp, room));
        }
    }
}
