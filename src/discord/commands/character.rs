//! `/character`

use std::sync::Arc;

use serenity::all::{Attachment, User};

use super::{CommandResult, autocomplete};
use crate::discord::CommandContext;
use crate::discord::picture::portrait;
use crate::files::{self, Format, MOST_BYTES, RosterError};
use crate::ids::UserId;
use crate::table::{CharacterRequest, Denial, Item, Limit, Particulars, Request};
use crate::text::Typed;

/// Your characters on this server
#[poise::command(
    slash_command,
    subcommands(
        "create", "show", "list", "choose", "edit", "weapon", "ability", "roll", "delete",
        "import", "export", "give"
    )
)]
pub async fn character(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve(context: CommandContext<'_>, request: CharacterRequest) -> CommandResult {
    super::serve(context, Request::Character(request)).await
}

async fn serve_with(
    context: CommandContext<'_>,
    portrait: Option<Attachment>,
    request: impl FnOnce(Option<Vec<u8>>) -> CharacterRequest + Send + 'static,
) -> CommandResult {
    let Some(file) = portrait else { return serve(context, request(None)).await };
    let (web, tables) = (context.data().web.clone(), Arc::clone(&context.data().tables));
    let request = async move {
        let bytes =
            download(&web, &file, portrait::MOST_UPLOADED).await?.ok_or(Limit::LargePortrait)?;
        let _one_at_a_time = tables.much_memory.lock().await;
        let jpeg = tables
            .in_the_workshop(move || portrait::shrink(&bytes))
            .await
            .map_err(|_| Denial::NoPicture)??;
        Ok(Request::Character(request(Some(jpeg))))
    };
    super::serve_when_ready(context, request).await
}

/// Make a character
#[poise::command(slash_command)]
async fn create(
    context: CommandContext<'_>,
    #[description = "Up to 40 characters"] name: Typed,
    #[description = "Such as B2 A-1 S3, or brawn 2, agility -1"] stats: Option<Typed>,
    #[description = "The game; by default, this channel's"]
    #[autocomplete = "autocomplete::system"]
    system: Option<Typed>,
    #[description = "An NPC, whose sheet players cannot look up"] npc: Option<bool>,
    #[description = "A picture's https:// address, or none"] avatar: Option<Typed>,

    #[description = "A picture to upload, of up to 8 MB"] portrait: Option<Attachment>,
) -> CommandResult {
    let npc = npc.unwrap_or(false);
    let request = move |portrait| CharacterRequest::Create {
        name,
        system,
        npc,
        with: Particulars { stats, avatar, portrait },
    };
    serve_with(context, portrait, request).await
}

/// Look at a sheet
#[poise::command(slash_command)]
async fn show(
    context: CommandContext<'_>,
    #[description = "By default, your own character"]
    #[autocomplete = "autocomplete::visible"]
    name: Option<Typed>,
    #[description = "Whose, to tell namesakes apart"] owner: Option<User>,
) -> CommandResult {
    let owner = owner.map(|user| UserId(user.id.get()));
    serve(context, CharacterRequest::Show { name, owner }).await
}

/// List your characters
#[poise::command(slash_command)]
async fn list(context: CommandContext<'_>) -> CommandResult {
    serve(context, CharacterRequest::List).await
}

/// Choose your active character
#[poise::command(slash_command, rename = "use")]
async fn choose(
    context: CommandContext<'_>,
    #[description = "Which"]
    #[autocomplete = "autocomplete::own"]
    name: Typed,
) -> CommandResult {
    serve(context, CharacterRequest::Use { name }).await
}

/// Change a sheet
#[poise::command(slash_command)]
async fn edit(
    context: CommandContext<'_>,
    #[description = "Whose"]
    #[autocomplete = "autocomplete::editable"]
    name: Typed,
    #[description = "The statistics to change; the rest stay"] stats: Option<Typed>,
    #[description = "A new name"] rename: Option<Typed>,
    #[description = "A picture's https:// address, or none"] avatar: Option<Typed>,

    #[description = "A picture to upload, of up to 8 MB"] portrait: Option<Attachment>,
) -> CommandResult {
    let request = move |portrait| CharacterRequest::Edit {
        name,
        rename,
        with: Particulars { stats, avatar, portrait },
    };
    serve_with(context, portrait, request).await
}

/// Delete one of your characters
#[poise::command(slash_command)]
async fn delete(
    context: CommandContext<'_>,
    #[description = "Which"]
    #[autocomplete = "autocomplete::own"]
    name: Typed,
) -> CommandResult {
    serve(context, CharacterRequest::Delete { name }).await
}

/// Put a weapon, a piece of gear or an attack spell on a sheet
#[poise::command(slash_command)]
async fn weapon(
    context: CommandContext<'_>,
    #[description = "What it is called"]
    #[autocomplete = "autocomplete::weapon"]
    name: Typed,
    #[description = "Such as Agility, 2 Minor, Medium range; /help has each game's form"]
    stats: Option<Typed>,
    #[description = "Take it off the sheet instead"] remove: Option<bool>,
    #[description = "Whose; by default, your own character"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::editable"]
    character: Option<Typed>,
) -> CommandResult {
    serve(
        context,
        CharacterRequest::Equip {
            character,
            name,
            item: Item::Weapon { stats },
            remove: remove.unwrap_or(false),
        },
    )
    .await
}

/// Put an ability on a sheet
#[poise::command(slash_command)]
async fn ability(
    context: CommandContext<'_>,
    #[description = "What it is called"]
    #[autocomplete = "autocomplete::ability"]
    name: Typed,
    #[description = "What it does, such as: heal 1 Minor; Social -1 for 2 rounds"] text: Option<
        Typed,
    >,
    #[description = "Such as double or passive (Crossroads SF), 2 AP (Yzyrra), or Instant or Fast (L-Con)"]
    speed: Option<Typed>,
    #[description = "Take it off the sheet instead"] remove: Option<bool>,
    #[description = "Whose; by default, your own character"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::editable"]
    character: Option<Typed>,
) -> CommandResult {
    serve(
        context,
        CharacterRequest::Equip {
            character,
            name,
            item: Item::Ability { text, speed },
            remove: remove.unwrap_or(false),
        },
    )
    .await
}

/// Save dice under a name, for /roll and for [[inline rolls]]
#[poise::command(slash_command)]
async fn roll(
    context: CommandContext<'_>,
    #[description = "What it is called, such as Longbow"]
    #[autocomplete = "autocomplete::saved_roll"]
    name: Typed,
    #[description = "Such as 1d20+5, or 2d6 + Brawn"] dice: Option<Typed>,
    #[description = "Take it off the sheet instead"] remove: Option<bool>,
    #[description = "Whose; by default, your own character"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::editable"]
    character: Option<Typed>,
) -> CommandResult {
    let (item, remove) = (Item::Roll { dice }, remove.unwrap_or(false));
    serve(context, CharacterRequest::Equip { character, name, item, remove }).await
}

/// Hand a party member to another player, who then accepts. The former player keeps a copy
#[poise::command(slash_command)]
async fn give(
    context: CommandContext<'_>,
    #[description = "Yours; the campaign's GM can give any"]
    #[autocomplete = "autocomplete::members"]
    name: Typed,
    #[description = "Who is to play them"] user: User,
) -> CommandResult {
    serve(context, CharacterRequest::Give { name, to: UserId(user.id.get()), is_bot: user.bot })
        .await
}

/// Create or change characters from a file, after a preview
#[poise::command(slash_command)]
async fn import(
    context: CommandContext<'_>,
    #[description = "A roster as CSV, TOML or JSON, of up to 1 MB"] file: Attachment,
    #[description = "The game, where the file names none; by default, this channel's"]
    #[autocomplete = "autocomplete::system"]
    system: Option<Typed>,
) -> CommandResult {
    let (web, tables) = (context.data().web.clone(), Arc::clone(&context.data().tables));
    let request = async move {
        let bytes = download(&web, &file, MOST_BYTES).await?.ok_or(RosterError::TooLarge)?;
        let read = tables.in_the_workshop(move || files::read(&file.filename, &bytes));
        let rows = read.await.map_err(|_| RosterError::NotText)??;
        Ok(Request::Character(CharacterRequest::Import { rows, system }))
    };
    super::serve_when_ready(context, request).await
}

/// serenity's own download has no timeout and no limit. `None` is a file of more than `most` bytes.
pub async fn download(
    web: &reqwest::Client,
    file: &Attachment,
    most: u32,
) -> Result<Option<Vec<u8>>, RosterError> {
    if file.size > most {
        return Ok(None);
    }
    let response = web.get(&file.url).send().await.and_then(reqwest::Response::error_for_status);
    let mut response = response.map_err(|_| RosterError::Unfetched)?;
    let mut bytes = Vec::with_capacity(file.size as usize);
    while let Some(chunk) = response.chunk().await.map_err(|_| RosterError::Unfetched)? {
        bytes.extend(chunk);
        if bytes.len() > most as usize {
            return Ok(None);
        }
    }
    Ok(Some(bytes))
}

#[derive(poise::ChoiceParameter)]
enum FormatChoice {
    #[name = "CSV"]
    Csv,
    #[name = "TOML"]
    Toml,
    #[name = "JSON"]
    Json,
}

/// All your characters, as a file
#[poise::command(slash_command)]
async fn export(
    context: CommandContext<'_>,
    #[description = "By default, CSV for a spreadsheet"] format: Option<FormatChoice>,
) -> CommandResult {
    let format = match format {
        Some(FormatChoice::Csv) | None => Format::Csv,
        Some(FormatChoice::Toml) => Format::Toml,
        Some(FormatChoice::Json) => Format::Json,
    };
    serve(context, CharacterRequest::Export { format }).await
}
