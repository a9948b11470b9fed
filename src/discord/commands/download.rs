//! Fetching a file that a user has attached. serenity's own download has no timeout and no limit.

use serenity::all::Attachment;

use crate::files::RosterError;

/// `None` if the file has more than `most_bytes`.
pub async fn download(
    client: &reqwest::Client,
    file: &Attachment,
    most_bytes: u32,
) -> Result<Option<Vec<u8>>, RosterError> {
    if file.size > most_bytes {
        return Ok(None);
    }
    fetch(client, file, most_bytes).await.map_err(|_| RosterError::Unfetched)
}

/// Counts the bytes as they come, in case there are more than Discord said.
async fn fetch(
    client: &reqwest::Client,
    file: &Attachment,
    most_bytes: u32,
) -> reqwest::Result<Option<Vec<u8>>> {
    let mut response = client.get(&file.url).send().await?.error_for_status()?;
    let mut bytes = Vec::with_capacity(file.size as usize);
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        if bytes.len() > most_bytes as usize {
            return Ok(None);
        }
    }
    Ok(Some(bytes))
}
