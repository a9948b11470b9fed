//! `/character`, which keeps a user's sheets.

use serenity::all::{Attachment, User};

use super::download::download;
use super::{CommandContext, CommandResult, autocomplete, serve, serve_when_ready, user_id};
use crate::discord::Services;
use crate::discord::picture::portrait;
use crate::files::{self, Format, MOST_BYTES, RosterError};
use crate::report::messages::denial::Denial;
use crate::report::messages::limit::Limit;
use crate::table::{CharacterRequest, ItemToEquip, Request, SheetDetails, TableError};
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

async fn serve_character(context: CommandContext<'_>, request: CharacterRequest) -> CommandResult {
    serve(context, Request::Character(request)).await
}

/// Serves the request that `make_request` builds around the JPEG of an uploaded portrait, if any.
async fn serve_with_portrait(
    context: CommandContext<'_>,
    upload: Option<Attachment>,
    make_request: impl FnOnce(Option<Vec<u8>>) -> CharacterRequest + Send + 'static,
) -> CommandResult {
    let Some(file) = upload else {
        return serve_character(context, make_request(None)).await;
    };
    let services = context.data().clone();
    let request = async move {
        let jpeg = fetch_portrait(&services, &file).await?;
        Ok(Request::Character(make_request(Some(jpeg))))
    };
    serve_when_ready(context, request).await
}

async fn fetch_portrait(services: &Services, file: &Attachment) -> Result<Vec<u8>, TableError> {
    let bytes = download(&services.download_client, file, portrait::MOST_UPLOADED_BYTES).await?;
    let bytes = bytes.ok_or(Limit::LargePortrait)?;

    let _one_at_a_time = services.tables.much_memory.lock().await;
    let shrunk = services.tables.run_long_work(move || portrait::shrink(&bytes)).await;
    // The work itself fails only if a decoder panics.
    shrunk.unwrap_or(Err(Denial::NoPicture.into()))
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
    let make_request = move |portrait| CharacterRequest::Create {
        name,
        system,
        npc,
        with: SheetDetails { stats, avatar, portrait },
    };
    serve_with_portrait(context, portrait, make_request).await
}

/// Look at a sheet
#[poise::command(slash_command)]
async fn show(
    context: CommandContext<'_>,
    #[description = "By default, your own character"]
    #[autocomplete = "autocomplete::visible_character"]
    name: Option<Typed>,
    #[description = "Whose, to tell namesakes apart"] owner: Option<User>,
) -> CommandResult {
    let owner = owner.as_ref().map(user_id);
    serve_character(context, CharacterRequest::Show { name, owner }).await
}

/// List your characters
#[poise::command(slash_command)]
async fn list(context: CommandContext<'_>) -> CommandResult {
    serve_character(context, CharacterRequest::List).await
}

/// Choose your active character
#[poise::command(slash_command, rename = "use")]
async fn choose(
    context: CommandContext<'_>,
    #[description = "Which"]
    #[autocomplete = "autocomplete::own_character"]
    name: Typed,
) -> CommandResult {
    serve_character(context, CharacterRequest::Use { name }).await
}

/// Change a sheet
#[poise::command(slash_command)]
async fn edit(
    context: CommandContext<'_>,
    #[description = "Whose"]
    #[autocomplete = "autocomplete::editable_character"]
    name: Typed,
    #[description = "The statistics to change; the rest stay"] stats: Option<Typed>,
    #[description = "A new name"] rename: Option<Typed>,
    #[description = "A picture's https:// address, or none"] avatar: Option<Typed>,
    #[description = "A picture to upload, of up to 8 MB"] portrait: Option<Attachment>,
) -> CommandResult {
    let make_request = move |portrait| CharacterRequest::Edit {
        name,
        rename,
        with: SheetDetails { stats, avatar, portrait },
    };
    serve_with_portrait(context, portrait, make_request).await
}

/// Delete one of your characters
#[poise::command(slash_command)]
async fn delete(
    context: CommandContext<'_>,
    #[description = "Which"]
    #[autocomplete = "autocomplete::own_character"]
    name: Typed,
) -> CommandResult {
    serve_character(context, CharacterRequest::Delete { name }).await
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
    #[autocomplete = "autocomplete::editable_character"]
    character: Option<Typed>,
) -> CommandResult {
    let item = ItemToEquip::Weapon { stats };
    let remove = remove.unwrap_or(false);
    serve_character(context, CharacterRequest::Equip { character, name, item, remove }).await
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
    #[autocomplete = "autocomplete::editable_character"]
    character: Option<Typed>,
) -> CommandResult {
    let item = ItemToEquip::Ability { text, speed };
    let remove = remove.unwrap_or(false);
    serve_character(context, CharacterRequest::Equip { character, name, item, remove }).await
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
    #[autocomplete = "autocomplete::editable_character"]
    character: Option<Typed>,
) -> CommandResult {
    let item = ItemToEquip::Roll { dice };
    let remove = remove.unwrap_or(false);
    serve_character(context, CharacterRequest::Equip { character, name, item, remove }).await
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
    let request = CharacterRequest::Give { name, to: user_id(&user), is_bot: user.bot };
    serve_character(context, request).await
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
    let services = context.data().clone();
    serve_when_ready(context, import_request(services, file, system)).await
}

async fn import_request(
    services: Services,
    file: Attachment,
    system: Option<Typed>,
) -> Result<Request, TableError> {
    let bytes = download(&services.download_client, &file, MOST_BYTES).await?;
    let bytes = bytes.ok_or(RosterError::TooLarge)?;

    let read = services.tables.run_long_work(move || files::read(&file.filename, &bytes)).await;
    // The work itself fails only if a parser panics.
    let rows = read.unwrap_or(Err(RosterError::NotText))?;
    Ok(Request::Character(CharacterRequest::Import { rows, system }))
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
    serve_character(context, CharacterRequest::Export { format }).await
}
