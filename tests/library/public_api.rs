//! Locks the list of public items. Within a release series a line may be added, and one may change
//! only to accept more than it did.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

/// Traits that every type has, or whose presence users cannot rely on.
const UNPROMISED: [&str; 6] =
    ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"];

#[test]
#[ignore = "needs rustdoc, and reads the layout of its pages"]
fn the_public_items_are_the_promised_ones() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("public-api");
    let pages = target.join("doc/csp");
    _ = std::fs::remove_dir_all(target.join("doc"));
    let mut command = Command::new(env!("CARGO"));
    command.args(["doc", "--quiet", "--lib", "--no-deps", "--target-dir"]).arg(&target);
    assert!(command.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());

    let index = std::fs::read_to_string(pages.join("all.html")).unwrap();
    let links = between(
        &index[index.find("<section id=\"main-content\"").unwrap()..],
        "<li><a href=\"",
        "\"",
    );
    let mut list = String::new();
    for link in links.collect::<BTreeSet<_>>() {
        let page = std::fs::read_to_string(pages.join(link)).unwrap();
        let own = page.split("<h2 id=\"blanket-implementations\"").next().unwrap();
        list += &format!(
            "\n{}\n",
            plain(between(own, "<pre class=\"rust item-decl\">", "</pre>").next().unwrap())
        );
        let headers = between(own, " class=\"code-header\">", "</h").map(plain);
        let is_promised = |header: &String| {
            let is_trait = |name| header.contains(&format!("{name} for "));
            header.starts_with("pub ")
                || (header.contains(" for ") && !UNPROMISED.into_iter().any(is_trait))
        };
        headers
            .filter(is_promised)
            .collect::<BTreeSet<_>>()
            .iter()
            .for_each(|line| list += &format!("    {line}\n"));
    }
    insta::assert_snapshot!(list);
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| rest.split(end).next())
}

/// The text of some HTML, on one line.
fn plain(html: &str) -> String {
    let html = html.replace("<div", " <div").replace("</div>", " ");
    let text: String =
        html.split('<').map(|piece| piece.rsplit('>').next().unwrap_or_default()).collect();
    let text =
        text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").replace("&#39;", "'");
    let words: Vec<_> = text.split_whitespace().filter(|&word| word != "ⓘ").collect();
    words.join(" ").replace("( ", "(").replace(", )", ")")
}
