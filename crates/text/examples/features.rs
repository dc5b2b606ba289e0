//! For `training/train.py`: each line's features and its vector from the named model, as JSON.

use std::error::Error;

use memvouch_text::features::{spelling, wording};

fn main() -> Result<(), Box<dyn Error>> {
    let model = std::env::args().nth(1).map(|name| memvouch_models::embedder(&name)).transpose()?;
    for line in std::io::stdin().lines() {
        let line = line?;
        let vector = model.as_ref().map(|model| model.embed(&line)).transpose()?;
        let (wording, spelling) = (wording(&line), spelling(&line));
        println!(
            r#"{{"wording": {wording:?}, "spelling": {spelling:?}, "vector": {:?}}}"#,
            vector.unwrap_or_default()
        );
    }
    Ok(())
}
