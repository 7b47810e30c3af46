//! The HTML report, as a file and in a browser.

use std::env;
use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::verify::FAULTY;
use crate::{Desk, ROOT};

const MARKUP: &str = "<img src=x onerror=top.hit=1><script>top.hit=1</script>";

/// A deal with markup in its names, its labels and the lines that its findings quote.
fn hostile(desk: &Desk) {
    let deal = fs::read_to_string(format!("{ROOT}/docs/examples/value-add.uwx.md")).unwrap();
    let mut deal = deal.replace("Larkspur", MARKUP).replace("credit-analyst", MARKUP);
    for name in ["label", "id", "variant"] {
        deal = deal.replace(&format!("\"{name}\": \""), &format!("\"{name}\": \"{MARKUP}"));
    }
    desk.write(
        "hostile.uwx.md",
        &deal.replace("\"confidence\": \"", &format!("\"confidence\": \"{MARKUP}")),
    );
    desk.run("uwmd report hostile.uwx.md -o hostile.html", 1);
}

#[test]
fn every_command_of_the_pages_runs() {
    Desk::examples().follow("reports.md");
    Desk::examples().follow("guide.md");
}

#[test]
fn the_verdict_and_the_faults_come_before_the_charts() {
    let desk = Desk::examples();
    let page = desk.run(&format!("uwmd report {FAULTY}"), 1);
    let body = page.split_once("<body").unwrap().1;
    let order = [
        "Failed",
        "Key metrics",
        "METRIC-01",
        "dscr: ",
        "Sources and uses",
        "What was not checked",
    ];
    assert!(order.map(|text| body.find(text).expect(text)).is_sorted());
}

#[test]
fn markup_stays_text_and_nothing_is_fetched() {
    let desk = Desk::empty();
    hostile(&desk);
    let page = desk.read("hostile.html");
    assert!(page.matches("onerror=top.hit=1").count() > 5);
    for active in ["<script", "<img", "<link", "<iframe", "url(", "@import", "href=\"http"] {
        assert!(!page.contains(active), "{active}");
    }
}

#[test]
fn a_report_never_takes_its_deals_place() {
    let desk = Desk::with(FAULTY);
    desk.shows("uwmd report deal.uwx.md -o ./deal.uwx.md", 2, &["would replace deal.uwx.md"]);
}

/// Lays each of `PAGES` out at three sizes, and writes what is wrong as JSON.
const HARNESS: &str = r#"<!DOCTYPE html><body><script>
const faults = [];
let seen = 0;
for (const [name, html] of PAGES) {
  for (const [size, width] of [["desktop", 1280], ["phone", 360], ["print", 700]]) {
    const frame = document.createElement("iframe");
    frame.style = `width: ${width}px; height: 800px; border: 0`;
    frame.srcdoc = size !== "print" ? html
      : html.replaceAll("@media screen", "@media speech").replaceAll("@media print", "@media all");
    frame.onload = () => {
      const page = frame.contentDocument, fault = (what) => faults.push(`${name}, ${size}: ${what}`);
      if (page.documentElement.scrollWidth > width) fault("the page is too wide");
      if (page.querySelector("script, img, iframe")) fault("text became markup");
      if (!(page.querySelector(".verdict")?.getBoundingClientRect().top < 800)) fault("no verdict at first sight");
      for (const element of page.body.querySelectorAll("*")) {
        const style = frame.contentWindow.getComputedStyle(element), box = element.getBoundingClientRect();
        const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
        if (hasText && box.width && parseFloat(style.fontSize) < 9) fault(`tiny text: ${element.textContent}`);
        // Paper cannot be scrolled.
        const isCut = style.overflowX !== "visible" && element.scrollWidth > element.clientWidth + 1;
        if (size === "print" && hasText && (isCut || box.right > width + 1)) fault(`cut off: ${element.textContent}`);
      }
      seen += 1;
    };
    document.body.append(frame);
  }
}
onload = () => { document.body.textContent = JSON.stringify({ seen, faults, hit: window.hit ?? null }); };
</script>"#;

fn browser(desk: &Desk, arguments: &str) -> String {
    let program = env::var("UWMD_BROWSER").unwrap_or("chromium".to_owned());
    // Chromium will not start as root with its sandbox on.
    let sandbox = if desk.run("id -u", 0).trim() == "0" { "--no-sandbox" } else { "" };
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                 --disable-background-networking --disable-component-update --user-data-dir=profile";
    let run = desk.shell(&format!("'{program}' {sandbox} {quiet} {arguments}"));
    assert_eq!(run.code, Some(0), "{}", run.err);
    run.out
}

#[test]
#[ignore = "needs Chromium on PATH, or in UWMD_BROWSER"]
fn every_report_fits_a_desktop_a_phone_and_paper() {
    let desk = Desk::examples();
    hostile(&desk);
    let mut pages = vec![("hostile".to_owned(), desk.read("hostile.html"))];
    let public = Path::new(ROOT).join("../shared/corpus-3.0/examples");
    let public = if public.is_dir() { format!("'{}'", public.display()) } else { String::new() };
    for deal in desk.run(&format!("find docs/examples {public} -name '*.uwx.md'"), 0).lines() {
        let grid = "--grid docs/examples/exit-value-grid.json";
        let grid = if deal.ends_with("/multifamily.uwx.md") { grid } else { "" };
        pages.push((deal.to_owned(), desk.shell(&format!("uwmd report '{deal}' {grid}")).out));
    }
    let listed = json!(pages).to_string().replace('<', "\\u003c");
    desk.write("harness.html", &HARNESS.replace("PAGES", &listed));
    let dom = browser(&desk, "--dump-dom harness.html");
    let answer = dom.split_once("<body>").and_then(|it| it.1.split_once("</body>")).unwrap().0;
    let expected = json!({ "seen": 3 * pages.len(), "faults": [], "hit": null });
    assert_eq!(serde_json::from_str::<Json>(answer).unwrap(), expected);

    browser(&desk, "--print-to-pdf=report.pdf hostile.html");
    assert!(fs::read(desk.path("report.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_long_name_is_not_copied_for_each_field_below_it() {
    let (desk, name) = (Desk::empty(), "k".repeat(50_000));
    let fields: Json = (0..50_000).map(|at| (format!("a{at}"), json!({ "b": 1 }))).collect();
    let block = json!({ &name: fields, "render_hint": { "include_in_output": true } });
    let head = format!("uw_version: \"3.0\"\n{name}:\n{}", "  - 1\n".repeat(50_000));
    desk.write(
        "deal.uwx.md",
        &format!("---\n{head}---\n```json uw:section=x_wide\n{block}\n```\n"),
    );
    // The paths together would take 2.5 GB.
    let within = |line: &str| desk.shell(&format!("ulimit -v 500000; uwmd {line}"));
    assert!(within("render deal.uwx.md --format chat").out.contains("- and 49975 more\n"));
    assert!(within("report deal.uwx.md").out.contains("Not shown: 49880 more fields."));
    let slip = within("calc deal.uwx.md --expr valuation.b").err;
    assert!(slip.contains(&format!("did you mean `x_wide.{name}.a0.b`?")));
}
