use fontique::{CollectionOptions, QueryStatus};

use super::*;

#[test]
fn common_symbols_greek_and_cyrillic_need_no_system_font() {
    let mut collection = Collection::new(CollectionOptions {
        shared: false,
        system_fonts: false,
    });
    register(&mut collection);
    let mut cache = SourceCache::default();
    for family in [GenericFamily::SansSerif, GenericFamily::Monospace] {
        let mut query = collection.query(&mut cache);
        query.set_families([family]);
        let mut missing: Vec<char> = "aé♥★✓✗→▲●♪×…ЖїΩ한".chars().collect();
        query.matches_with(|font| {
            let glyphs = font.charmap().unwrap();
            missing.retain(|&character| glyphs.map(character).is_none());
            QueryStatus::Continue
        });
        assert_eq!(missing, ['한'], "only Hangul is left to the system");
    }
}
