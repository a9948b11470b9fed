//! `/character`

use std::sync::Arc;

use serenity::all::{Attachment, User};

use super::{Done, complete};
use crate::discord::Context;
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
pub async fn character(_: Context<'_>) -> Done {
    Ok(())
}

async fn serve(ctx: Context<'_>, request: CharacterRequest) -> Done {
    super::serve(ctx, Request::Character(request)).await
}

async fn serve_with(
    ctx: Context<'_>,
    portrait: Option<Attachment>,
    request: impl FnOnce(Option<Vec<u8>>) -> CharacterRequest + Send + 'static,
) -> Done {
    let Some(file) = portrait else { return serve(ctx, request(None)).await };
    let (web, tables) = (ctx.data().web.clone(), Arc::clone(&ctx.data().tables));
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
    super::serve_when_ready(ctx, request).await
}

/// Make a character
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "Up to 40 characters"] name: Typed,
    #[description = "Such as B2 A-1 S3, or brawn 2, agility -1"] stats: Option<Typed>,
    #[description = "The game; by default, this channel's"]
    #[autocomplete = "complete::system"]
    system: Option<Typed>,
    #[description = "An NPC, whose sheet players cannot look up"] npc: Option<bool>,
    #[description = "A picture's https:// address, or none"] avatar: Option<Typed>,

    #[description = "A picture to upload, of up to 8 MB"] portrait: Option<Attachment>,
) -> Done {
    let npc = npc.unwrap_or(false);
    let request = move |portrait| CharacterRequest::Create {
        name,
        system,
        npc,
        with: Particulars { stats, avatar, portrait },
    };
    serve_with(ctx, portrait, request).await
}

/// Look at a sheet
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "By default, your own character"]
    #[autocomplete = "complete::visible"]
    name: Option<Typed>,
    #[description = "Whose, to tell namesakes apart"] owner: Option<User>,
) -> Done {
    let owner = owner.map(|user| UserId(user.id.get()));
    serve(ctx, CharacterRequest::Show { name, owner }).await
}

/// List your characters
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Done {
    serve(ctx, CharacterRequest::List).await
}

/// Choose your active character
#[poise::command(slash_command, rename = "use")]
async fn choose(
    ctx: Context<'_>,
    #[description = "Which"]
    #[autocomplete = "complete::own"]
    name: Typed,
) -> Done {
    serve(ctx, CharacterRequest::Use { name }).await
}

/// Change a sheet
#[poise::command(slash_command)]
async fn edit(
    ctx: Context<'_>,
    #[description = "Whose"]
    #[autocomplete = "complete::editable"]
    name: Typed,
    #[description = "The statistics to change; the rest stay"] stats: Option<Typed>,
    #[description = "A new name"] rename: Option<Typed>,
    #[description = "A picture's https:// address, or none"] avatar: Option<Typed>,

    #[description = "A picture to upload, of up to 8 MB"] portrait: Option<Attachment>,
) -> Done {
    let request = move |portrait| CharacterRequest::Edit {
        name,
        rename,
        with: Particulars { stats, avatar, portrait },
    };
    serve_with(ctx, portrait, request).await
}

/// Delete one of your characters
#[poise::command(slash_command)]
async fn delete(
    ctx: Context<'_>,
    #[description = "Which"]
    #[autocomplete = "complete::own"]
    name: Typed,
) -> Done {
    serve(ctx, CharacterRequest::Delete { name }).await
}

/// Put a weapon, a piece of gear or an attack spell on a sheet
#[poise::command(slash_command)]
async fn weapon(
    ctx: Context<'_>,
    #[description = "What it is called"]
    #[autocomplete = "complete::weapon"]
    name: Typed,
    #[description = "Such as Agility, 2 Minor, Medium range; /help has each game's form"]
    stats: Option<Typed>,
    #[description = "Take it off the sheet instead"] remove: Option<bool>,
    #[description = "Whose; by default, your own character"]
    #[rename = "as"]
    #[autocomplete = "complete::editable"]
    character: Option<Typed>,
) -> Done {
    serve(
        ctx,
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
    ctx: Context<'_>,
    #[description = "What it is called"]
    #[autocomplete = "complete::ability"]
    name: Typed,
    #[description = "What it does, such as: heal 1 Minor; Social -1 for 2 rounds"] text: Option<
        Typed,
    >,
    #[description = "Such as double or passive (Crossroads SF), 2 AP (Yzyrra), or Instant or Fast (L-Con)"]
    speed: Option<Typed>,
    #[description = "Take it off the sheet instead"] remove: Option<bool>,
    #[description = "Whose; by default, your own character"]
    #[rename = "as"]
    #[autocomplete = "complete::editable"]
    character: Option<Typed>,
) -> Done {
    serve(
        ctx,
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
    ctx: Context<'_>,
    #[description = "What it is called, such as Longbow"]
    #[autocomplete = "complete::saved_roll"]
    name: Typed,
    #[description = "Such as 1d20+5, or 2d6 + Brawn"] dice: Option<Typed>,
    #[description = "Take it off the sheet instead"] remove: Option<bool>,
    #[description = "Whose; by default, your own character"]
    #[rename = "as"]
    #[autocomplete = "complete::editable"]
    character: Option<Typed>,
) -> Done {
    let (item, remove) = (Item::Roll { dice }, remove.unwrap_or(false));
    serve(ctx, CharacterRequest::Equip { character, name, item, remove }).await
}

/// Hand a party member to another player, who then accepts. The former player keeps a copy
#[poise::command(slash_command)]
async fn give(
    ctx: Context<'_>,
    #[description = "Yours; the campaign's GM can give any"]
    #[autocomplete = "complete::members"]
    name: Typed,
    #[description = "Who is to play them"] user: User,
) -> Done {
    serve(ctx, CharacterRequest::Give { name, to: UserId(user.id.get()), is_bot: user.bot }).await
}

/// Create or change characters from a file, after a preview
#[poise::command(slash_command)]
async fn import(
    ctx: Context<'_>,
    #[description = "A roster as CSV, TOML or JSON, of up to 1 MB"] file: Attachment,
    #[description = "The game, where the file names none; by default, this channel's"]
    #[autocomplete = "complete::system"]
    system: Option<Typed>,
) -> Done {
    let (web, tables) = (ctx.data().web.clone(), Arc::clone(&ctx.data().tables));
    let request = async move {
        let bytes = download(&web, &file, MOST_BYTES).await?.ok_or(RosterError::TooLarge)?;
        let read = tables.in_the_workshop(move || files::read(&file.filename, &bytes));
        let rows = read.await.map_err(|_| RosterError::NotText)??;
        Ok(Request::Character(CharacterRequest::Import { rows, system }))
    };
    super::serve_when_ready(ctx, request).await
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
    ctx: Context<'_>,
    #[description = "By default, CSV for a spreadsheet"] format: Option<FormatChoice>,
) -> Done {
    let format = match format {
        Some(FormatChoice::Csv) | None => Format::Csv,
        Some(FormatChoice::Toml) => Format::Toml,
        Some(FormatChoice::Json) => Format::Json,
    };
    serve(ctx, CharacterRequest::Export { format }).await
}
