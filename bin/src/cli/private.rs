//! Output that holds secrets.

use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;

use crate::cli::terminal;

/// Closes the file of `> file`, which a shell makes readable by everyone, to all but its owner.
pub fn restrict_output(secrets: &str) {
    // The file may be another user's, as under sudo, and the output is still wanted.
    if let Err(error) = restrict() {
        terminal::note(&format!(
            "warning: others may read this file, and {secrets} in it ({error}); run chmod 600 on it"
        ));
    }
}

fn restrict() -> io::Result<()> {
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let metadata = output.metadata()?;
    if metadata.is_file() && metadata.permissions().mode() & 0o077 != 0 {
        output.set_permissions(Permissions::from_mode(0o600))?;
    }
    Ok(())
}
