#![no_main]

use std::io::Cursor;

use serene_core::content::exports::Importer;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut importer = Importer::for_uploads();
    if importer.read("export", Cursor::new(file)).is_err() {
        return;
    }
    let export = importer.finish();
    let items = Vec::from_iter(export.batches.iter().flat_map(|batch| batch.items()));
    assert_eq!(items.len() as u64, export.entries);
    assert!(items.iter().all(|item| item.origin < export.origins.len()));
});
