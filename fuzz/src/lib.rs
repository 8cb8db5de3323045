//! What the fuzz targets share.

use std::path::Path;

use framegrade::internal::assignment::Assignment;
use framegrade::internal::load;

/// A built-in assignment, read from the checkout.
pub fn fixture(name: &str) -> Assignment {
    load::assignment(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)).unwrap()
}
