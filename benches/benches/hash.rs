//! Hashing a deal's blocks from the tape, against a general canonicalizer and against SHA-256 alone.

use std::error::Error;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use sha2::{Digest, Sha256};
use uwmd_integrity::content_hash;
use uwmd_parse::Document;

fn main() -> Result<(), Box<dyn Error>> {
    let deal = Document::parse(uwmd_benches::example_deal()?)?;
    // Both sides start from parsed blocks, and must agree before they are timed.
    let (mut values, mut canonical) = (Vec::new(), Vec::new());
    for block in deal.blocks() {
        let mut value: serde_json::Map<_, _> = serde_json::from_str(block.content().raw())?;
        value.remove("_meta");
        let bytes = serde_json_canonicalizer::to_vec(&value)?;
        assert_eq!(content_hash(block), uwmd_integrity::Digest::of_bytes(&bytes));
        values.push(value);
        canonical.push(bytes);
    }

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("hash");
    group.throughput(Throughput::Bytes(canonical.iter().map(|bytes| bytes.len() as u64).sum()));
    group.bench_function("uwmd", |b| {
        b.iter(|| black_box(&deal).blocks().map(content_hash).collect::<Vec<_>>());
    });
    group.bench_function("serde_json_canonicalizer", |b| {
        let hash = |value| serde_json_canonicalizer::to_vec(value).map(Sha256::digest);
        b.iter(|| black_box(&values).iter().map(hash).collect::<Vec<_>>());
    });
    // The floor: what hashing costs when the canonical bytes are there already.
    group.bench_function("sha256_alone", |b| {
        b.iter(|| black_box(&canonical).iter().map(Sha256::digest).collect::<Vec<_>>());
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
