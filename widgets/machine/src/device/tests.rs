use super::*;

const HOST: Option<Side> = Some(Side::Host);

fn device_with(kinds: &[Kind], bytes: u64) -> (Device, Vec<u64>) {
    let mut device = Device::new(&Program::default());
    let pointers = kinds.iter().map(|&kind| device.allocate(kind, bytes, "".into(), Span::START).unwrap()).collect();
    (device, pointers)
}

#[test]
fn each_side_reaches_its_own_memory_within_its_bounds() {
    let (mut device, at) = device_with(&[Kind::Host, Kind::Device, Kind::Managed], 8);
    assert_eq!(device.store_host(at[0] + 4, Scalar::I32, -5_i64 as u64), Some(()));
    assert_eq!(device.load_host(at[0] + 4, Scalar::I32), Some(-5_i64 as u64));
    for pointer in [at[0] + 5, at[0] - 1, at[1], at[2], 0, u64::MAX] {
        assert_eq!(device.load_host(pointer, Scalar::I32), None);
    }
    assert_eq!(device.bytes(HOST, at[1], 4), Err(BadAccess::WrongSide));
    assert_eq!(device.bytes(Some(Side::Gpu), at[0], 4), Err(BadAccess::WrongSide));
    assert_eq!(device.bytes(HOST, at[2] + 1, u64::MAX), Err(BadAccess::OutOfBounds));
    assert_eq!(device.copy(None, at[1] + 1, at[0], 8), Err((at[1] + 1, BadAccess::OutOfBounds)));
    assert_eq!(device.copy(None, at[2], at[0], 8).and(device.copy(HOST, at[2], at[2] + 3, 2)), Ok(()));
    assert_eq!(device.bytes(HOST, at[2], 5), Ok(&[0, 251, 0, 0, 251][..]));
}

#[test]
fn a_stale_pointer_is_caught_long_after_it_was_freed() {
    let (mut device, at) = device_with(&[Kind::Host], 8);
    assert_eq!(device.free(at[0] + 4, Span::START), Err(BadFree::NotAtStart));
    assert_eq!(device.free(at[0], Span::START), Ok(()));
    for kind in [Kind::Stack, Kind::Host].repeat(20_000) {
        let pointer = device.allocate(kind, 8, "".into(), Span::START).unwrap();
        device.free(pointer, Span::START).unwrap();
    }
    assert_eq!(device.bytes(HOST, at[0], 1), Err(BadAccess::Freed));
    assert_eq!(device.free(at[0], Span::START), Err(BadFree::AlreadyFreed));
    assert_eq!(device.used(Side::Host), 0);
    let refused = device.allocate(Kind::Device, u64::MAX, "".into(), Span::START);
    assert_eq!(refused, Err(OutOfMemory::Bytes(limits::DEVICE_BYTES)));
}

#[test]
fn footprints_conflict_exactly_where_some_byte_does() {
    let (device, at) = device_with(&[Kind::Device], 70_000);
    let (allocation, mut conflicts) = (device.allocation(at[0]).unwrap(), 0);
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // The bytes lie around the end of a page.
        let mut touch =
            || ([Touch::Read, Touch::Write, Touch::Atomic][rng.usize(..3)], rng.u64(32_500..33_000), rng.u64(1..140));
        let (ours, theirs) = ([touch(), touch()], touch());
        let [mut one, mut other] = [Footprint::default(), Footprint::default()];
        for (touch, start, length) in ours {
            one.add(allocation, touch, at[0] + start, length, Span::START);
        }
        let (touch, start, length) = theirs;
        other.add(allocation, touch, at[0] + start, length, Span::START);
        let wanted = ours.iter().any(|it| it.0.conflicts_with(touch) && it.1 < start + length && start < it.1 + it.2);
        let found = one.conflict_at(allocation, touch, at[0] + start, length);
        assert_eq!(found.is_some(), wanted, "seed {seed}");
        assert_eq!(one.conflict_with(&other).map(|pair| pair.0), found, "seed {seed}");
        conflicts += u32::from(wanted);
    }
    assert!((100..400).contains(&conflicts));
}
