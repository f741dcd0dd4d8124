use super::*;

/// As release 0.5.0 wrote it.
const FORMAT_1: &str = r#"{"hangar_conversation":1,"made_at":"2027-01-01T00:00:00Z","conversation":{
    "source":{"agent":"claude-code","id":"7","title":"Fix the cart"},"folder":"/home/dev/shop/api",
    "project":{"name":"shop","inner":["api"],"remote":null,"first_commit":null,"head":null,"has_uncommitted_work":false},
    "digest":{"goal":"Fix the cart","summary":null,"decisions":[],"files":[],"commands":["ls"],"open_items":[],
              "last_prompt":"Fix the cart","last_reply":"Done","turns":2,"tool_calls":1},
    "left_behind":{"reasoning":3},
    "steps":[{"kind":"summary","text":"So far"},{"kind":"prompt","text":"Fix the cart"},
             {"kind":"tool","name":"Bash","input":{"command":"ls"},"output":"a","failed":false},{"kind":"reply","text":"Done"}]}}"#;

fn open(desk: &Desk, text: &str) -> Result<Parcel, Error> {
    fs::write(desk.home.join("given"), text).unwrap();
    Parcel::open(&desk.home.join("given"))
}

#[test]
fn a_bundle_holds_the_whole_conversation_and_even_its_own_agent_gets_a_copy() {
    let (laptop, desktop) = (Desk::new(), Desk::new());
    laptop.record(Format::Claude, SOURCE, &WORK);
    let bundle = order(HandoffTarget::Bundle, HandoffTier::Full);
    let file = laptop.send(laptop.read(SOURCE), &bundle, Some("b.json")).unwrap().file.unwrap();
    let parcel = Parcel::open(file.as_ref()).unwrap();
    let folder = parcel.find_checkout(&desktop.shop, &[]).ok();
    let order = &order(HandoffTarget::ClaudeCode, HandoffTier::Full);
    let id = parcel
        .send(&Delivery { order, stores: &desktop.stores, folder, file: None })
        .unwrap()
        .id
        .unwrap();
    assert_eq!(desktop.read(&id).steps, laptop.read(SOURCE).steps);
    assert_eq!(desktop.finder().by_id(&id).unwrap().folder(), desktop.shop);
}

#[test]
fn format_1_opens_and_cannot_lead_out_of_the_checkout() {
    let desk = Desk::new();
    fs::create_dir(desk.shop.join("api")).unwrap();
    let parcel = open(&desk, FORMAT_1).unwrap();
    assert_eq!(told(&parcel.steps), ["= So far", "> Fix the cart", "Bash: a", "< Done"]);
    assert_eq!((parcel.left_behind.reasoning, &parcel.digest.commands[0][..]), (3, "ls"));
    assert_eq!(parcel.find_checkout(&desk.shop, &[]).unwrap(), desk.shop.join("api"));
    assert!(matches!(parcel.find_checkout(&desk.home, &[]), Err(Error::NoCheckout(_))));
    let outward = open(&desk, &FORMAT_1.replace(r#"["api"]"#, r#"[".."]"#)).unwrap();
    assert_eq!(outward.find_checkout(&desk.shop, &[]).unwrap(), desk.shop);
}

#[test]
fn a_cut_or_newer_bundle_is_refused() {
    let desk = Desk::new();
    for end in (0..FORMAT_1.len()).step_by(41) {
        assert!(matches!(open(&desk, &FORMAT_1[..end]), Err(Error::BadBundle { .. })));
    }
    assert!(matches!(open(&desk, r#"{"hangar_conversation":2}"#), Err(Error::NewerBundle(2))));
}
