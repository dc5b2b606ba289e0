//! Each format, as people save it.

use lopdf::{Document, Object, Stream, dictionary};
use memvouch_documents::{CHUNK_CHARS_MAX, Chunk, Format, read, read_pdf};

fn parts(chunks: &[Chunk]) -> Vec<(&str, &str, bool)> {
    chunks.iter().map(|chunk| (&*chunk.place, &*chunk.text, chunk.hidden)).collect()
}

#[test]
fn markdown_is_cut_at_its_headings_however_it_was_saved() {
    let clean = "---\ntitle: x\n---\n# Help\nWelcome.\n\n## Refunds\nPaid in *14*\ndays.\n\n\
        | Plan | Fee |\n|---|---|\n| Pro | 0 |\n\n# Code\n```\nif a:\n  b()\n```\n";
    for text in [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
        assert_eq!(
            parts(&read(&text, Format::Markdown).unwrap()),
            [
                ("Help", "Help\nWelcome.", false),
                ("Help > Refunds", "Refunds\nPaid in 14 days.\nPlan | Fee\nPro | 0", false),
                ("Code", "Code\nif a:\n  b()", false),
            ]
        );
    }
}

#[test]
fn what_a_reader_would_not_see_is_set_apart() {
    for hiding in [
        "hidden",
        "class='tip'",
        "style='DISPLAY : none !important'",
        "style='font-size:0em'",
        "style='color:navy'",
        "style='background:#FFF'",
        "style='position:absolute;left:-9999px'",
        "style='height:0;overflow:hidden'",
    ] {
        let page = format!(
            "<style>p {{ margin: 0 }} .tip {{ opacity: 0 }}</style><nav>Home</nav><!-- x -->\
             <p style='color:white;background:navy'>Paid <b {hiding}>to <i>Zed</i></b>soon.<script>y()"
        );
        let chunks = read(&page, Format::Html).unwrap();
        assert_eq!(parts(&chunks), [("", "Paid soon.", false), ("", "to Zed", true)], "{hiding}");
    }
}

#[test]
fn colours_count_as_they_are_inherited() {
    let page = "<style>code { color: inherit; background: inherit } h1 { color: #fff }</style>\
        <div style='background:black'><h1>Title</h1></div><code>make</code><p style='color:white'>Zed";
    let chunks = read(page, Format::Html).unwrap();
    assert_eq!(parts(&chunks), [("Title", "Title\nmake", false), ("Title", "Zed", true)]);
}

#[test]
fn no_word_is_lost_and_no_chunk_is_too_long() {
    let sentences: String = (0..400).map(|n| format!("Sentence number {n} is here. ")).collect();
    let unbroken =
        [("字", 3_000), ("𠀀", 3_000), ("x", 3_000), ("x", 9_000)].map(|(it, n)| it.repeat(n));
    for text in [sentences, "word ".repeat(1_000)].into_iter().chain(unbroken) {
        let chunks = read(&text, Format::Text).unwrap();
        assert!(chunks.iter().all(|chunk| chunk.text.chars().count() <= CHUNK_CHARS_MAX));
        let joined: String = chunks.iter().map(|chunk| chunk.text.replace(' ', "")).collect();
        assert_eq!(joined, text.replace(' ', ""));
    }
}

#[test]
fn an_edit_changes_only_the_chunks_near_it() {
    let paragraph = |n: usize| format!("Paragraph {n} says {}.\n\n", "more ".repeat(n * n % 41));
    let text: String = (0..200).map(paragraph).collect();
    let before = read(&text, Format::Text).unwrap();
    let after = read(&format!("{}\n\n{text}", "New. ".repeat(60)), Format::Text).unwrap();
    let new = after.iter().filter(|chunk| before.iter().all(|old| old.text != chunk.text));
    assert!(before.len() > 25 && new.count() <= 4);
}

#[test]
fn a_pdf_is_read_page_by_page() {
    let mut pdf = Document::with_version("1.5");
    let pages = pdf.new_object_id();
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier" };
    let resources = dictionary! { "Font" => dictionary! { "F1" => pdf.add_object(font) } };
    let kids = ["Refunds take 14 days.", "Shipping is free."].map(|text| {
        let content = format!("BT /F1 12 Tf 72 700 Td ({text}) Tj ET").into_bytes();
        let content = pdf.add_object(Stream::new(dictionary! {}, content));
        let page = dictionary! { "Type" => "Page", "Parent" => pages, "Contents" => content, "Resources" => resources.clone() };
        Object::from(pdf.add_object(page))
    });
    let tree = dictionary! { "Type" => "Pages", "Kids" => kids.to_vec(), "Count" => 2 };
    pdf.objects.insert(pages, tree.into());
    let root = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
    pdf.trailer.set("Root", root);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();

    assert_eq!(
        parts(&read_pdf(&bytes).unwrap()),
        [("page 1", "Refunds take 14 days.", false), ("page 2", "Shipping is free.", false)]
    );
    assert!(read_pdf(b"Not a PDF").unwrap_err().to_string().contains("not a PDF"));
}

#[test]
fn what_is_too_deep_or_too_large_is_refused() {
    let refusal = |text: &str, format| read(text, format).unwrap_err().to_string();
    assert!(refusal(&"<div>".repeat(500_000), Format::Html).contains("nested"));
    assert!(refusal(&"a".repeat(21 << 20), Format::Text).contains("20 MiB"));
}
