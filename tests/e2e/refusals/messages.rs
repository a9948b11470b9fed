//! What a message may hold, by every route that carries one.

use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use super::{
    COMMAND, FakeBot, MakeValue, PRESS, Verdict, letters, list_of, messages_path, replaced,
};

/// The ways in which a bot can send a message.
#[derive(Clone, Copy)]
enum Way {
    Post,
    Edit,
    Reply,
    Replacement,
    FollowUp,
    EditOfAReply,
}

const WAYS: [Way; 6] =
    [Way::Post, Way::Edit, Way::Reply, Way::Replacement, Way::FollowUp, Way::EditOfAReply];

async fn send(bot: &FakeBot, way: Way, message: &Value, files: &[(&str, &str)]) -> Verdict {
    let posted = bot.post().await;
    let interaction = bot.interaction(PRESS);
    if matches!(way, Way::FollowUp | Way::EditOfAReply) {
        let reply = json!({ "type": 4, "data": { "content": "First" } });
        bot.json(Method::POST, &interaction.callback, &reply).await.accepted();
    }
    let (method, path) = match way {
        Way::Post => (Method::POST, messages_path()),
        Way::Edit => (Method::PATCH, posted),
        Way::Reply | Way::Replacement => (Method::POST, interaction.callback),
        Way::FollowUp => (Method::POST, interaction.webhook),
        Way::EditOfAReply => (Method::PATCH, interaction.webhook + "/messages/@original"),
    };
    let body = match way {
        Way::Reply => json!({ "type": 4, "data": message }),
        Way::Replacement => json!({ "type": 7, "data": message }),
        _ => message.clone(),
    };
    if files.is_empty() {
        bot.json(method, &path, &body).await
    } else {
        bot.form(method, &path, &body, files).await
    }
}

fn button(id: usize) -> Value {
    json!({ "type": 2, "style": 1, "label": "Go", "custom_id": format!("button-{id}") })
}

fn row(controls: Value) -> Value {
    json!({ "type": 1, "components": controls })
}

fn entry(id: usize) -> Value {
    json!({ "label": "One", "value": id.to_string() })
}

fn field(_: usize) -> Value {
    json!({ "name": "Team", "value": "Elf" })
}

fn sound_message() -> Value {
    let menu = json!({ "type": 3, "custom_id": "menu", "options": list_of(2, entry) });
    json!({
        "content": "Hello",
        "allowed_mentions": { "parse": [], "users": ["1", "2"] },
        "embeds": [{ "description": "Words", "fields": list_of(1, field) }],
        "components": [row(list_of(2, button)), row(json!([menu]))],
    })
}

#[tokio::test]
async fn each_length_and_count_is_taken_at_its_limit_and_refused_past_it() {
    let ids: MakeValue = |count| list_of(count, |id| id.to_string().into());
    let limits: [(&str, usize, MakeValue); 21] = [
        ("content", 2000, letters),
        ("nonce", 25, letters),
        ("allowed_mentions.users", 100, ids),
        ("allowed_mentions.roles", 100, ids),
        ("embeds", 10, |count| list_of(count, |_| json!({ "title": "One" }))),
        ("embeds.0.title", 256, letters),
        ("embeds.0.description", 4096, letters),
        ("embeds.0.author.name", 256, letters),
        ("embeds.0.footer.text", 2048, letters),
        ("embeds.0.thumbnail.url", 2048, |count| format!("{:a<count$}", "https://a.org/").into()),
        ("embeds.0.fields", 25, |count| list_of(count, field)),
        ("embeds.0.fields.0.name", 256, letters),
        ("embeds.0.fields.0.value", 1024, letters),
        ("components", 5, |count| list_of(count, |id| row(json!([button(id)])))),
        ("components.0.components", 5, |count| list_of(count, button)),
        ("components.0.components.0.label", 80, letters),
        ("components.0.components.0.custom_id", 100, letters),
        ("components.1.components.0.placeholder", 150, letters),
        ("components.1.components.0.options", 25, |count| list_of(count, entry)),
        ("components.1.components.0.options.0.label", 100, letters),
        ("components.1.components.0.options.0.description", 100, letters),
    ];
    let bot = FakeBot::start().await;
    for way in WAYS {
        for (path, most, make) in limits {
            send(&bot, way, &replaced(&sound_message(), path, make(most)), &[]).await.accepted();
            let too_much = replaced(&sound_message(), path, make(most + 1));
            let name = path.rsplit('.').next().unwrap();
            send(&bot, way, &too_much, &[]).await.invalid(&format!("{name} has {}", most + 1));
        }
    }
}

#[tokio::test]
async fn each_malformed_part_is_refused() {
    let long = json!({ "description": letters(3001) });
    let chosen = |id| replaced(&entry(id), "default", json!(true));
    let flaws = [
        ("content", json!(7), "is not a string"),
        ("flags", json!(2), "cannot be set here"),
        ("allowed_mentions.users", json!(["1", "2", "1"]), "users[2] repeats"),
        ("allowed_mentions.roles", json!(["1", 1]), "roles[1] repeats"),
        ("allowed_mentions.users", json!(["ann"]), "is not an id"),
        ("allowed_mentions.parse", json!(["users"]), "parse has the same kind"),
        ("allowed_mentions.parse", json!(["roles", "roles"]), "parse[1] repeats"),
        ("allowed_mentions.parse", json!(["here"]), "no kind of mention"),
        ("embeds", json!([long, long]), "6002 characters in all"),
        ("embeds.0", json!({ "description": " " }), "is empty"),
        ("embeds.0.color", json!(0x100_0000), "color is 16777216"),
        ("embeds.0.timestamp", json!("Monday"), "is not a time"),
        ("embeds.0.author", json!({}), "name is missing"),
        ("embeds.0.fields.0.value", json!(" "), "value has 0"),
        ("embeds.0.image.url", json!("ftp://a.org/a.png"), "not a web address"),
        ("embeds.0.image.url", json!("attachment://map.png"), "not attached"),
        ("embeds.0.thumbnail.url", json!("attachment://elf.jpg"), "not attached"),
        ("components.0", button(0), "type is 2"),
        ("components.0.components", json!([]), "has 0 items"),
        ("components.0.components.0.type", json!(4), "type is 4"),
        ("components.0.components.0.style", json!(null), "style is missing"),
        ("components.0.components.0.style", json!(5), "not allowed on a link"),
        ("components.0.components.0.url", json!("https://a.org"), "that is no link"),
        ("components.0.components.0.label", json!(null), "label is missing"),
        ("components.0.components.0.custom_id", json!("menu"), "custom_id repeats"),
        ("components.0.components.0.type", json!(3), "shares its row"),
        ("components.1.components.0.options", json!([]), "options has 0"),
        ("components.1.components.0.options", list_of(2, chosen), "more defaults"),
        ("components.1.components.0.options.0.value", json!("1"), "value repeats"),
        ("components.1.components.0.options.0.value", letters(101), "value has 101"),
        ("components.1.components.0.max_values", json!(3), "max_values is 3"),
        ("components.1.components.0.min_values", json!(2), "min_values is 2"),
        ("attachments", json!([{ "id": 0 }]), "there is no files[0]"),
    ];
    let bot = FakeBot::start().await;
    for way in WAYS {
        for (path, value, problem) in &flaws {
            let message = replaced(&sound_message(), path, value.clone());
            send(&bot, way, &message, &[]).await.invalid(problem);
        }
        send(&bot, way, &json!({ "content": " " }), &[]).await.refused_with(50006);
    }
}

#[tokio::test]
async fn each_file_needs_a_number_of_its_own_in_its_part_and_in_the_list() {
    let message = json!({
        "embeds": [{ "image": { "url": "attachment://map.png" } }],
        "attachments": [{ "id": 0, "description": letters(1024) }, { "id": 1 }],
    });
    let map = ("files[0]", "map.png");
    let files = [map, ("files[1]", "my notes.txt")];
    let bot = FakeBot::start().await;
    for way in WAYS {
        send(&bot, way, &message, &files).await.accepted();
        for (part, problem) in [
            ("files[0]", "two parts called files[0]"),
            ("files[2]", "leaves out files[2]"),
            ("file", "not files[n]"),
        ] {
            send(&bot, way, &message, &[map, (part, "elf.jpg")]).await.invalid(problem);
        }
        for (path, value, problem) in [
            ("attachments.1.id", json!(0), "id repeats"),
            ("attachments.1.id", json!(null), "id is missing"),
            ("attachments.1.filename", letters(1025), "filename has 1025"),
            ("attachments.1.description", letters(1025), "description has 1025"),
            ("embeds.0.image.url", json!("attachment://my notes.txt"), "is no picture"),
            ("embeds.0.image.url", json!("attachment://my notes.txt"), "would change"),
        ] {
            send(&bot, way, &replaced(&message, path, value), &files).await.invalid(problem);
        }
        let parts: Vec<_> = (0..11).map(|number| format!("files[{number}]")).collect();
        let eleven: Vec<_> = parts.iter().map(|part| (part.as_str(), "map.png")).collect();
        send(&bot, way, &json!({}), &eleven[..10]).await.accepted();
        send(&bot, way, &json!({}), &eleven).await.invalid("11 files");
    }
}

#[tokio::test]
async fn a_file_and_a_request_each_have_a_greatest_size() {
    let bot = FakeBot::start().await;
    let post = async |sizes: &[usize]| {
        let mut form = Form::new().text("payload_json", "{}");
        for (number, size) in sizes.iter().enumerate() {
            form =
                form.part(format!("files[{number}]"), Part::bytes(vec![0; *size]).file_name("a"));
        }
        bot.send(bot.request(Method::POST, &messages_path()).multipart(form)).await
    };
    post(&[10 << 20]).await.accepted();
    post(&[(10 << 20) + 1]).await.invalid("bytes in a file");
    post(&[9 << 20; 3]).await.invalid("over 25 MiB");
}

#[tokio::test]
async fn only_an_answer_can_be_private() {
    let bot = FakeBot::start().await;
    let private = json!({ "content": "Psst", "flags": 64 });
    bot.respond(COMMAND, &json!({ "type": 4, "data": private })).await.accepted();
    send(&bot, Way::Post, &private, &[]).await.invalid("flags has 64");
    send(&bot, Way::EditOfAReply, &private, &[]).await.invalid("flags has 64");
}

#[tokio::test]
async fn an_edit_keeps_the_files_unless_it_lists_them() {
    let bot = FakeBot::start().await;
    let posted = bot.post().await;
    let shown = json!({ "embeds": [{ "image": { "url": "attachment://map.png" } }] });
    bot.form(Method::PATCH, &posted, &shown, &[("files[0]", "map.png")]).await.accepted();
    bot.json(Method::PATCH, &posted, &shown).await.accepted();
    let unlisted = replaced(&shown, "attachments", json!([]));
    bot.json(Method::PATCH, &posted, &unlisted).await.invalid("not attached");
}
