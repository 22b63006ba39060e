use super::*;

#[test]
fn blocks_never_overlap_and_all_comes_back() {
    let mut arena = Arena::reserve().unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    let mut blocks = [(std::ptr::null_mut::<u8>(), 0); 64];
    for round in 0..20_000 + blocks.len() {
        let (which, size) = if round < 20_000 {
            (rng.usize(..64), rng.usize(..5000) * rng.usize(..2))
        } else {
            (round - 20_000, 0)
        };
        let (old, old_size) = blocks[which];
        // SAFETY: each block is used within the size that it was given.
        unsafe {
            let block = arena.reallocate(old, old_size, size);
            if size > 0 {
                let bytes = std::slice::from_raw_parts_mut(block, size);
                assert!(
                    bytes[..size.min(old_size)]
                        .iter()
                        .all(|&byte| byte == which as u8)
                );
                bytes.fill(which as u8);
            }
            blocks[which] = (block, size);
        }
    }
    assert_eq!(
        (arena.used(), arena.blocks.top, arena.blocks.gaps.len()),
        (0, 0, 0)
    );
}
