//! The figures of the textbook's part on Hopper and Blackwell, as its chapters place them.

mod challenges;
mod extremes;

#[test]
fn the_accumulator_s_listing_shows_its_whole_life() {
    let file = include_str!("../../../../../../book/kernels/blackwell/accumulate.ptx");
    let listing = file.split("ANCHOR").nth(1).unwrap();
    let steps = ["alloc", "relinquish_alloc_permit", "mma", "commit", "ld", "dealloc"];
    let places = steps.map(|step| listing.find(&format!("tcgen05.{step}.")).expect(step));
    assert!(places.is_sorted());
}
