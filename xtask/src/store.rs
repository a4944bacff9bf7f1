//! What Fab asks of a plugin beyond what a project does.

use std::fs;
use std::path::Path;

use crate::package::THIRD_PARTY;
use crate::shell::{Result, files};

/// Each upload is for one version of the engine.
#[derive(clap::Args, Default)]
pub struct Listing {
    /// Prepare the plugin for an upload to Fab, for this version of Unreal
    #[arg(long, value_name = "VERSION", value_parser = ["5.6", "5.7", "5.8"])]
    pub fab: Option<String>,
    /// The product's id in Fab's publisher portal
    #[arg(long, value_name = "ID", requires = "fab")]
    pub fab_product: Option<String>,
}

impl Listing {
    /// Changes a packaged plugin, if it is for Fab.
    pub fn apply(&self, plugin: &Path) -> Result {
        let Some(engine) = &self.fab else { return Ok(()) };
        let path = plugin.join("Phalanx.uplugin");
        let mut descriptor: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
        descriptor["EngineVersion"] = format!("{engine}.0").into();
        if let Some(product) = &self.fab_product {
            descriptor["FabURL"] = format!("com.epicgames.launcher://ue/Fab/product/{product}").into();
        }
        fs::write(path, serde_json::to_string_pretty(&descriptor)?)?;

        // Fab's own licence covers the plugin, so it wants none at the top. The terms still go with the library.
        let licence = plugin.join(THIRD_PARTY).join("LICENSE");
        fs::rename(plugin.join("LICENSE"), &licence)?;
        add_copyright(&plugin.join("Source"), &fs::read_to_string(licence)?)
    }
}

fn add_copyright(sources: &Path, licence: &str) -> Result {
    let notice = licence.lines().find(|line| line.starts_with("Copyright")).ok_or("LICENSE has no copyright line")?;
    for extension in ["h", "hpp", "cpp", "cs"] {
        for path in files(sources, extension)? {
            fs::write(&path, format!("// {notice}\n\n{}", fs::read_to_string(&path)?))?;
        }
    }
    Ok(())
}
