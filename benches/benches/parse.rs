//! Reading a whole deal, against general JSON libraries reading only its blocks.

use std::error::Error;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use uwmd_parse::Document;

fn main() -> Result<(), Box<dyn Error>> {
    let text = uwmd_benches::example_deal()?;
    let deal = Document::parse(text.as_str())?;
    let blocks: Vec<_> = deal.blocks().map(|block| block.content().raw()).collect();

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("parse");
    group.throughput(Throughput::Bytes(blocks.iter().map(|block| block.len() as u64).sum()));
    // Ours also copies the text, reads the frontmatter, finds the fences and routes the blocks.
    group.bench_function("uwmd", |b| b.iter(|| Document::parse(black_box(text.as_str()))));
    group.bench_function("serde_json", |b| {
        let parse = |block: &&str| serde_json::from_str::<serde_json::Value>(black_box(block));
        b.iter(|| blocks.iter().map(parse).collect::<Vec<_>>());
    });
    // The fastest peer. It keeps neither places nor spellings, and allows repeated names.
    group.bench_function("sonic_rs", |b| {
        let parse = |block: &&str| sonic_rs::from_str::<sonic_rs::Value>(black_box(block));
        b.iter(|| blocks.iter().map(parse).collect::<Vec<_>>());
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
