mod claims;
mod writing;

use std::fs;
use std::path::PathBuf;

use hangar_api::instructions::{InstructionAction, Plan, ProjectInstructions};
use hangar_scanner::Options;
use tempfile::TempDir;

use crate::Error;

const MANIFEST: &str = r#"{
    "scripts": { "dev": "vite", "build": "vite build", "test:unit": "vitest", "type-check": "tsc" },
    "dependencies": { "react": "^19.1.0", "next": "15.2.1", "zod": "^4.0.0", "redis": "^5.0.0" }
}"#;

/// A small web app in a folder of its own.
struct Shop {
    folder: PathBuf,
    options: Options,
    _scratch: TempDir,
}

impl Shop {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(scratch.path()).unwrap();
        let options = Options { home: Some(top.join("home")), ..Options::default() };
        let shop = Self { folder: top.join("code/shop"), options, _scratch: scratch };
        for (file, text) in [
            ("package.json", MANIFEST),
            (".gitignore", "uploads/\n*.local.json\n.python-version\n"),
            (".env.example", "DATABASE_URL=\n# SMTP_HOST=\n"),
            (
                "src/app.ts",
                "const MAX_RETRIES = 3; save('report.json'); env(`SHOP_BUCKET_${name}_SIZE`);",
            ),
            ("src/lib/prices.ts", ""),
            ("src/lib/index.ts", ""),
            ("src/cart/totals.ts", ""),
            ("src/orders/totals.ts", ""),
            ("docs/user guide.md", ""),
            ("docs/setup.md", ""),
            ("Makefile", "CC := cc\n.PHONY: lint\nlint release: dep\n\techo a: b\n"),
        ] {
            shop.write(file, text);
        }
        shop
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn bytes(&self, file: &str) -> Vec<u8> {
        fs::read(self.folder.join(file)).unwrap()
    }

    fn text(&self, file: &str) -> String {
        String::from_utf8(self.bytes(file)).unwrap()
    }

    fn check(&self) -> ProjectInstructions {
        crate::check(&self.folder, &self.options)
    }

    fn apply(&self, action: InstructionAction) -> Result<Plan, Error> {
        crate::apply(&self.folder, action, None, &self.options)
    }

    /// Each as `line kind claim`, and then `> fix` if it has one.
    fn findings(&self) -> Vec<String> {
        let describe = |it: hangar_api::instructions::InstructionFinding| {
            let fix = it.fix.map(|fix| format!(" > {fix}")).unwrap_or_default();
            format!("{} {} {}{fix}", it.line, it.kind, it.claim)
        };
        self.check().findings.into_iter().map(describe).collect()
    }
}
