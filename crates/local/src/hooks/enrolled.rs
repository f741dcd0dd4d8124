//! The projects that came into the catalog because an agent worked in them.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::Home;

const KIND: &str = "enrolled";

impl Home {
    fn enrolment_file(&self, project: &Path) -> PathBuf {
        self.hook_file(KIND, project.as_os_str().as_encoded_bytes())
    }

    pub fn is_enrolled(&self, project: &Path) -> bool {
        self.enrolment_file(project).exists()
    }

    pub fn remember_enrolled(&self, project: &Path) {
        let content = json!({ "folder": project.to_string_lossy() });
        self.write_hook_file(&self.enrolment_file(project), &content);
    }
}
