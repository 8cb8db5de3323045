//! What the fuzz targets share.

use std::path::Path;

use framegrade::assignment::Assignment;

/// A built-in assignment, read from the checkout.
pub fn fixture(name: &str) -> Assignment {
    Assignment::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)).unwrap()
}
