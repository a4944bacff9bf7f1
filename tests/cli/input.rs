//! Files as people save them, and the messages for their mistakes.

use crate::support::{Folder, PAIR};

const MAP: &str = "type octile\nheight 3\nwidth 6\nmap\n..G...\n...@..\n.S....\n";
const ON_MAP: &str = "[map]\nfile = 'town.map'\norigin = [-50, -150]\n";

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        windows.into(),
        marked.into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n").into(),
        text.trim_end().into(),
        format!("\n{text}\n\n  \n").into(),
    ]
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[test]
fn every_encoding_and_line_end_gives_one_result() {
    let (folder, scene) = (Folder::new(), format!("{PAIR}{ON_MAP}").replace("red", "Légion 🛡"));
    folder.write("town.map", MAP);
    let clean = folder.hash(&scene);
    for (scene, map) in saved_forms(&scene).into_iter().zip(saved_forms(MAP)) {
        folder.write("town.map", map);
        assert_eq!(folder.hash(scene), clean);
    }
    folder.write("town.map", MAP.to_uppercase());
    assert_eq!(folder.hash(&scene), clean);
    folder.write("town.map", MAP.to_lowercase());
    assert_eq!(folder.hash(&scene), clean);
    folder.write("town.map", MAP.replace('@', "."));
    assert_ne!(folder.hash(&scene), clean);
}

#[test]
fn other_letter_case_and_number_forms_give_one_result() {
    let folder = Folder::new();
    let clean = folder.hash(PAIR);
    let changes = [
        ("\"move\"", "\"MOVE\""),
        ("group = \"red\"", "group = [\"Red\"]"),
        ("ticks = 30", "ticks = 30.0"),
        ("radius = 40", "radius = 4e1"),
        ("[500, 0]", "[0x1F4, 0.0, 0]"),
    ];
    for (old, new) in changes {
        assert_eq!(folder.hash(PAIR.replace(old, new)), clean, "{new}");
    }
}

#[test]
fn accented_file_names_work_and_another_spelling_is_named() {
    let folder = Folder::new();
    let scene = format!("{PAIR}{ON_MAP}");
    folder.write("town.map", MAP);
    folder.write("Orléans (2).map", MAP);
    assert_eq!(folder.hash(scene.replace("town", ".\\Orléans (2)")), folder.hash(&scene));
    // The same name to the eye, with the accent as a character of its own.
    folder.write("scene.toml", scene.replacen("red", "Légion", 1).replace("red", "Le\u{301}gion"));
    assert_mentions(&folder.refusal(&[]), &["line 9", "\"Le\\u{301}gion\"", "\"Légion\""]);
}

#[test]
fn a_foreign_encoding_is_named() {
    let folder = Folder::new();
    folder.write("scene.toml", b"ticks = 1\n# L\xE9gion\n");
    assert_mentions(&folder.refusal(&[]), &["scene.toml, line 2", "UTF-8"]);
}

#[test]
fn long_lists_read_like_short_ones_and_keep_line_numbers() {
    let folder = Folder::new();
    let list: String = (0..100).map(|index| format!("  [{index}00.25, -1e2],\n").replace("[000", "[0")).collect();
    let scene = PAIR.replace("[[0, 0], [100, 0]]", &format!("[\n{list}]"));
    // A comment sends the list through the general parser.
    assert_eq!(folder.hash(&scene), folder.hash(scene.replace("= [\n", "= [ # a comment\n")));
    folder.write("scene.toml", scene.replace("to =", "too ="));
    assert_mentions(&folder.refusal(&[]), &["line 111", "`too`"]);
    folder.write("scene.toml", scene.replace("[5000.25", "[5e9"));
    assert_mentions(&folder.refusal(&[]), &["line 56", "positions[50] is [5e9, -1e2]"]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    let mistakes: &[(&str, &str, &[&str])] = &[
        ("radius = 40", "radius = -1", &["line 4", "radius is -1"]),
        ("radius = 40", "radius = nan", &["line 4", "radius is nan"]),
        ("radius = 40", "radius = '40'", &["line 4", "radius is '40'", "number"]),
        ("radius = 40", "radius = 40 cm", &["line 4", "radius = 40 cm"]),
        ("radius = 40", "radius =\u{A0}40", &["line 4", "\\u{a0}"]),
        ("radius = 40", "raduis = 40", &["line 4", "`raduis`", "`radius`"]),
        ("radius = 40", "team = 300", &["line 4", "team is 300", "255"]),
        ("radius = 40", "return = { timeout = -1 }", &["line 4", "return.timeout is -1"]),
        ("radius = 40", "return = { enabled = true }", &["line 4", "`enabled`", "`enable`"]),
        ("radius = 40", "count = 2", &["line 4", "`positions` and `count`"]),
        ("positions = [[0, 0], [100, 0]]", "count = 4000000000", &["line 5", "count", "2000000"]),
        ("positions = [[0, 0], [100, 0]]", "", &["line 2", "needs `positions` or `count`"]),
        ("positions", "postions", &["line 5", "`postions`", "`positions`"]),
        ("[100, 0]", "[1e30, 0]", &["line 5", "positions[1] is [1e30, 0]"]),
        ("[[groups]]", "[groups]", &["line 2", "[[groups]]"]),
        ("\"move\"", "\"mvoe\"", &["line 8", "`do` is \"mvoe\"", "nearest is \"move\""]),
        ("group = \"red\"", "group = \"rde\"", &["line 9", "\"rde\"", "\"red\""]),
        ("to = [500, 0]", "goals = [[500, 0]]", &["line 10", "goals holds 1", "2 agents"]),
        ("to = [500, 0]", "to = [0, 0]\nacceptance = -5", &["line 11", "acceptance", "-5"]),
        ("tick = 0", "tick = 0.5", &["line 7", "tick is 0.5"]),
        ("ticks = 30", "", &["needs `ticks`"]),
        ("ticks = 30", "ticks = 1\n[map]\nsize = [900000, 900000]", &["line 3", "size is [900000, 900000]", "4096"]),
        ("ticks = 30", "ticks = 1\n[map]\nsize = [2, 1]\ncosts = [[1]]", &["line 4", "costs[0] is [1]", "row of 2"]),
        ("ticks = 30", "ticks = 1\n[map]\nfile = 'absent.map'", &["line 3", "absent.map"]),
    ];
    let folder = Folder::new();
    for (old, new, parts) in mistakes {
        folder.write("scene.toml", PAIR.replace(old, new));
        assert_mentions(&folder.refusal(&[]), &[&["scene.toml"], *parts].concat());
    }
}

#[test]
fn late_commands_are_checked_before_the_run() {
    let mistakes = [
        ("do = 'hold'\ngroup = 'blue'", "no group \"blue\""),
        ("do = 'spawn'\nname = 'red'\ncount = 1", "another group"),
        ("do = 'change'\ngroup = 'red'\nspeed = -1", "speed is -1"),
        ("do = 'remove_obstacle'\nname = 'hut'", "no obstacle \"hut\""),
        ("do = 'add_obstacle'\npolygon = [[0, 0], [900, 0], [100, 100], [0, 900]]", "convex"),
        ("do = 'patch_cells'\ncorner = [0, 0]\nsize = [1, 1]\ncosts = 0", "map"),
        ("do = 'damage'\ngroup = 'red'\namount = 1\ndamage_type = 2", "only 2 damage types"),
        ("do = 'spawn'\nname = 'late'\ncount = 1\narmor = { class = 1 }", "only 1 armour classes"),
        ("do = 'cancel_formation'\nname = 'line'", "no formation \"line\""),
        ("do = 'formation'\ngroup = 'red'\nmax_ticks = 0", "max_ticks is 0"),
        ("do = 'formation'\ngroup = 'red'\nspacing = 0", "spacing"),
        ("do = 'formation'\ngroup = 'red'\nranks = [0, 1, 2]", "ranks holds 3"),
        ("do = 'formation'\ngroup = 'red'\nshape = 'slots'\npoints = [[0, 0]]", "1 slots"),
    ];
    let folder = Folder::new();
    for (keys, cause) in mistakes {
        // The run ends long before this tick, so only a check beforehand can find the mistake.
        folder.write("scene.toml", format!("damage_table = [[100], [50]]\n{PAIR}[[commands]]\ntick = 900\n{keys}"));
        assert_mentions(&folder.refusal(&[]), &["scene.toml, line 1", cause]);
    }
}

#[test]
fn a_bad_map_file_is_named_with_its_line() {
    let mistakes = [
        ("height 3", "height 4000000000", "line 2: height is `4000000000`"),
        ("height 3", "height 4096", "height is 4096, but there are 3 rows"),
        ("height 3", "height 2", "line 7: height is 2"),
        ("...@..", "...@.", "line 6: width is 6"),
        ("...@..", "...é..", "line 6: column 4"),
        ("map\n", "", "line 4"),
    ];
    let folder = Folder::new();
    folder.write("scene.toml", format!("{PAIR}{ON_MAP}"));
    for (old, new, cause) in mistakes {
        folder.write("town.map", MAP.replace(old, new));
        assert_mentions(&folder.refusal(&[]), &["town.map", cause]);
    }
}

#[test]
fn no_output_overwrites_the_map() {
    let folder = Folder::new();
    folder.write("town.map", MAP);
    folder.write("scene.toml", format!("{PAIR}{ON_MAP}"));
    assert_mentions(&folder.refusal(&["--trace", "town.map"]), &["--trace would overwrite the scene's map"]);
    assert_eq!(folder.text("town.map"), MAP);
}

#[test]
fn a_see_through_patch_may_not_wipe_out_a_scenes_own_surfaces() {
    let folder = Folder::new();
    let patch = "{ tick = 2, do = 'patch_cells', corner = [0, 0], size = [1, 1], see_through = false }";
    let map = "{ do = 'set_map', size = [4, 4], surface_types = [{}, { open_to = [1] }] }";
    for commands in [[patch, map], [map, patch]] {
        folder.write("scene.toml", format!("ticks = 3\ncommands = [{}]", commands.join(", ")));
        assert_mentions(&folder.refusal(&[]), &["line 2", "`see_through`", "`surface_types`"]);
    }
}

#[test]
fn bad_arguments_are_refused_and_leave_no_file() {
    let folder = Folder::new();
    assert_mentions(&folder.refusal(&[]), &["scene.toml"]);
    folder.write("scene.toml", PAIR);
    let mistakes = [
        ("--picture", "p.jpg", ".png or .gif"),
        ("--picture-size", "100000", "8192"),
        ("--picture-view", "0,0,0,0", "opposite corners"),
        ("--events", "absent/e.jsonl", "absent/e.jsonl"),
        ("--events", "scene.toml", "overwrite the scene"),
        ("--events", "t.csv", "overwrite --trace"),
        ("--trace-every", "0", "--trace-every"),
        ("--simd", "mmx", "baseline"),
    ];
    for (flag, value, cause) in mistakes {
        assert_mentions(&folder.refusal(&["--trace", "t.csv", flag, value]), &[cause]);
        assert_eq!(folder.files(), ["scene.toml"]);
    }
}

#[test]
fn a_run_that_fails_keeps_the_old_output() {
    let folder = Folder::new();
    let cramped = "[[commands]]\ntick = 9\ndo = 'formation'\ngroup = 'red'\nregion = [1, 1]\nmay_grow = false";
    folder.write("scene.toml", format!("{PAIR}{cramped}"));
    folder.write("t.csv", "old");
    assert_mentions(&folder.refusal(&["--trace", "t.csv"]), &["line 11", "at tick 9"]);
    assert_eq!((folder.text("t.csv").as_str(), folder.files().len()), ("old", 2));
}
