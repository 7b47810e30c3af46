//! The peak is the whole process's, so this test has a program to itself.
#![cfg(test)]
#![cfg(target_os = "linux")]

use uwmd_parse::lite::Summary;

#[test]
fn a_mebibyte_of_long_paths_compiles_within_128_megabytes() {
    let head = "---\nuw_lite_version: 1.0\nuw_version: \"3.0\"\ndeal_id: d\ndeal_name: n\n\
                created: 2026-11-02T09:00:00Z\n---\n";
    let steps = ".a".repeat(30);
    let lines = (0..12_000).map(|n| format!("- a: {n} <!-- uw:dcf.k{n}{steps} -->\n"));
    let summary = Summary::parse(head.to_owned() + &lines.collect::<String>()).unwrap();
    let deal = summary.compile().unwrap();
    assert_eq!(deal.lookup(&format!("dcf.k11999{steps}")).unwrap().raw(), "11999");

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let kilobytes: u32 = peak.unwrap().trim().parse().unwrap();
    assert!(kilobytes < 128_000, "{kilobytes} kB");
}
